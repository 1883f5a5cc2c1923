"""Runs a job on an engine."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sawbones.engine import streams
from sawbones.engine.job import MOST_SINGLE_PATIENTS, Engine, Job, Progress, Tally
from sawbones.engine.ledger import Ledger
from sawbones.engine.machine.columns import Column, Pool, TooManyRows
from sawbones.engine.machine.sources import Cohort, Exact, OwnDice, Source
from sawbones.engine.machine.state import OverBudget, Run
from sawbones.engine.machine.tables import numbering
from sawbones.engine.plan import CASE, plan_for
from sawbones.engine.program import parameter_variable
from sawbones.language.errors import LimitError, SawbonesError

MOST_STATES = 6_000_000
"""For `exact`, at any one point of a rule."""
_NEGLIGIBLE = 1e-15
_MOST_COHORT_ROWS = 2_500_000
_CHUNK = 1 << 19
_LARGE_POOL = 200_000


def run(
    job: Job,
    engine: Engine,
    *,
    patients: int = 0,
    seed: int = 0,
    progress: Progress | None = None,
    chunk: int | None = None,
    first: int = 0,
) -> Tally:
    """For `rows`, `chunk` is how many patients go at once, and `first` is the number of the first."""
    report = progress or (lambda done: None)
    if engine == "exact":
        ledger = Ledger(job, plan_for(job, own_dice=False))
        try:
            ledger.treat(ledger.new_run(Exact(_NEGLIGIBLE, MOST_STATES)), np.ones(1))
        except (TooManyRows, OverBudget):
            raise _too_many_states(job) from None
        return ledger.tally(exact=True)
    if engine == "cohort" and (merged := _run_cohort(job, patients, seed, report)):
        return merged.tally()
    if patients > MOST_SINGLE_PATIENTS:
        raise LimitError(
            f"The patients of {job.procedure.name} hardly ever share a state, so at most {MOST_SINGLE_PATIENTS:,} "
            "can be run. Ask for fewer patients, or keep fewer fields with fields=[...] or --fields."
        )
    if engine != "scalar":
        return _run_rows(job, range(first, first + patients), seed, chunk or _CHUNK, report).tally()
    from sawbones.engine.scalar import treat_all  # the default engine starts quicker without it

    ledger, pool = Ledger(job, plan_for(job, own_dice=True)), Pool()
    finished, unfinished = treat_all(job, patients, seed, pool, report)
    ledger.unfinished.update(unfinished)
    if finished:
        ledger.add(finished, pool)
    return replace(ledger.tally(), **_trace(job, min(patients, _CHUNK), seed, bool(ledger.unfinished)))


def _trace(job: Job, patients: int, seed: int, stuck: bool) -> dict[str, Any]:
    """CPython doesn't say which parameters it read, but `rows` takes the same patients the same way."""
    try:
        same = run(replace(job, horizon=min(job.horizon, 100)) if stuck else job, "rows", patients=patients, seed=seed)
    except SawbonesError:
        return {"read": frozenset(job.values)}
    return {"read": same.read, "branches": same.branches}


def _batches(
    ledger: Ledger, source: Source, patients: int, size: int, report: Progress
) -> Iterator[tuple[Run, int, int]]:
    batch = ledger.new_run(source)
    for first in range(0, patients, size):
        if first >= 1000 and ledger.finished is None:  # nobody finishes
            ledger.unfinished[max(ledger.unfinished, key=ledger.unfinished.__getitem__)] += patients - first
            return
        report(first / patients)
        if len(batch.pool.objects) > _LARGE_POOL:
            batch = ledger.new_run(source)
        yield batch, first, min(size, patients - first)


def _run_rows(job: Job, patients: range, seed: int, chunk: int, report: Progress) -> Ledger:
    while chunk:
        ledger = Ledger(job, plan_for(job, own_dice=True))
        try:
            for batch, done, count in _batches(ledger, OwnDice(), len(patients), chunk, report):
                ledger.treat(batch, streams.first_states(seed, patients[done], count))
        except TooManyRows:  # too many different lists or strings at once
            chunk = min(chunk, len(patients)) // 16
        else:
            return ledger
    raise LimitError(f"{job.procedure.name} makes lists or text too large to hold. Keep a count or a total instead.")


def _run_cohort(job: Job, patients: int, seed: int, report: Progress) -> Ledger | None:
    """All patients at once if their states fit, or else in batches. None if they hardly merge: `rows` is quicker."""
    size = patients
    while True:
        ledger = Ledger(job, plan_for(job, own_dice=False))
        most_rows = _MOST_COHORT_ROWS if size > 10 * _MOST_COHORT_ROWS else min(max(size // 2, 200_000), 900_000)
        source = Cohort(np.random.Generator(np.random.SFC64(seed)), patients, most_rows)
        try:
            for batch, _, count in _batches(ledger, source, patients, size, report):
                ledger.treat(batch, np.array([count]))
        except TooManyRows:
            if size <= 10 * _MOST_COHORT_ROWS:
                return None
            size = max(size // 16, 4 * _MOST_COHORT_ROWS)
        else:
            return ledger


def _too_many_states(job: Job) -> LimitError:
    return LimitError(
        f"{job.procedure.name} has too many states for exact. Use simulation (leave out --exact, "
        'or engine="cohort"), or keep fewer fields with fields=[...] or --fields.'
    )


def solve_together(job: Job, cases: Sequence[Mapping[str, object]]) -> list[Tally]:
    """Exact tallies for cases that each set the same few parameters. They share all the work that they can."""
    riding = tuple(sorted(cases[0]))
    if not riding or len(cases) == 1:
        return [run(replace(job, values={**job.values, **case}), "exact") for case in cases]
    whole = Ledger(job, plan_for(job, own_dice=False, riding=riding))
    together = whole.new_run(Exact(_NEGLIGIBLE, MOST_STATES))
    values = {parameter_variable(name): together.pool.column([case[name] for case in cases]) for name in riding}
    try:
        rows = whole.start(together, np.ones(len(cases)), values | {CASE: numbering(0, len(cases))})
    except (TooManyRows, OverBudget):
        raise _too_many_states(job) from None
    if together.unfinished or rows is None or type(rows.values[CASE]) is not Column:
        return [solve_together(job, [case])[0] for case in cases]
    whole.constants.update(dict.fromkeys(values.keys() & whole.plan.needs))
    rows = rows.merged(together.pool)
    owner = rows.values.pop(CASE).data
    whole.pool, tallies = together.pool, []
    for members in np.split(owner.argsort(kind="stable"), np.bincount(owner).cumsum()[:-1]):
        whole.finished = rows.take(members, together.pool)
        tallies.append(whole.tally(exact=True))
    return tallies
