"""Hand batches of scenarios to other processes."""

import multiprocessing
import os
import pickle
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack

from sawbones.engine.job import Tally
from sawbones.language.errors import InputError, SawbonesError
from sawbones.running.batches import Batch


def run_on_workers(
    batches: Sequence[Batch], jobs: int, executor: Executor | None, cleanup: ExitStack
) -> Iterator[list[Tally | SawbonesError]]:
    """Each batch's answers, in order. `cleanup` cancels what is left, and closes a pool of our own."""
    here = [False] * len(batches)
    if executor is None or isinstance(executor, ProcessPoolExecutor):
        here = [not _can_travel(batch) for batch in batches]
    if executor is None:
        workers = min(jobs, len(batches), 2 * (os.cpu_count() or 1))
        # With the default handler, Ctrl-C ends a worker without a traceback.
        executor = ProcessPoolExecutor(workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_DFL))
        cleanup.callback(executor.shutdown, cancel_futures=True)
    try:
        futures = [
            None if stay else executor.submit(Batch.run, batch) for batch, stay in zip(batches, here, strict=True)
        ]
        cleanup.callback(lambda: [future.cancel() for future in futures if future])
        for batch, future in zip(batches, futures, strict=True):
            yield future.result() if future else batch.run()
    except BrokenProcessPool:
        raise InputError(
            "A worker process stopped, for lack of memory or because it could not start. Use fewer jobs. "
            'In a script, put the call under `if __name__ == "__main__":`.'
        ) from None


def _can_travel(batch: Batch) -> bool:
    """Another process cannot find a rule that was defined inside a function, or, unless forked, in a notebook."""
    scenario = batch.scenarios[0]
    if scenario.procedure.function.__module__ == "__main__" and multiprocessing.get_start_method() != "fork":
        return False
    try:
        pickle.dumps(scenario)
    except (pickle.PicklingError, AttributeError, TypeError):
        return False
    return True
