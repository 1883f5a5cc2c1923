"""Runs a job on an engine."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sawbones.engine import streams
from sawbones.engine.job import Engine, Job, Outline, Progress, Tally
from sawbones.engine.machine.columns import Array, Column, Pool
from sawbones.engine.machine.rows import Rows, concatenated
from sawbones.engine.machine.sources import Cohort, Exact, OwnDice, Source, TooManyRows
from sawbones.engine.machine.state import Constants, OverBudget, Run
from sawbones.engine.machine.tables import numbering
from sawbones.engine.plan import CASE, Plan, lowered, plan_for
from sawbones.engine.program import ABSENT, Apply, Choose, Const, Expr, Roll, parameter_variable, walk
from sawbones.engine.tally import outcomes
from sawbones.language.errors import LimitError, Place, SawbonesError
from sawbones.language.procedure import Procedure

MOST_OUTCOMES = 4_000_000
MOST_STATES = 6_000_000
"""For `exact`, at any one point of a rule."""
MOST_WORK = 5e9
MOST_SINGLE_PATIENTS = 10**10
_NEGLIGIBLE = 1e-15
_MOST_COHORT_ROWS = 2_500_000
_CHUNK = 1 << 19
_LARGE_POOL = 200_000


class Ledger:
    """Adds up the runs that make one job."""

    def __init__(self, job: Job, plan: Plan) -> None:
        self.job, self.plan = job, plan
        self.constants = Constants({parameter_variable(name): value for name, value in job.values.items()})
        self.pool = Pool()
        self.finished: Rows | None = None
        self.unfinished: Counter[Place] = Counter()
        self.reached: set[Place] = set()

    def new_run(self, source: Source) -> Run:
        run = Run(source, self.constants, self.job.horizon)
        run.reached = self.reached
        if isinstance(source, Exact):
            run.budget = self.job.effort or MOST_WORK
        return run

    def start(self, run: Run, weight: Array, values: Mapping[str, Any] | None = None) -> Rows | None:
        run.unfinished = []
        given = {name: (values or {}).get(name, ABSENT) for name in sorted(self.plan.needs)}
        return self.plan.step(Rows(given, weight), run)

    def treat(self, run: Run, weight: Array) -> None:
        rows = self.start(run, weight)
        for place, stuck in run.unfinished:
            self.unfinished[place] += run.source.mass(stuck)  # type: ignore[assignment]
        if rows:
            counted = rows if run.source.merges else Rows(rows.values, np.ones(rows.size, np.int64))
            self.add(run.source.merged(rows, run.pool) if run.source.floor else counted.merged(run.pool), run.pool)

    def add(self, rows: Rows, pool: Pool) -> None:
        moved = Rows({name: self.pool.adopt(value, pool) for name, value in rows.values.items()}, rows.weight)
        self.finished = concatenated([self.finished, moved], self.pool).merged(self.pool) if self.finished else moved
        if self.finished.size > MOST_OUTCOMES:
            raise LimitError(
                f"{self.job.procedure.name} has over {MOST_OUTCOMES:,} distinct outcomes. Keep only the fields that "
                f"you need, with fields=[...] or --fields: it has {', '.join(self.plan.fields)}."
            )

    def tally(self, exact: bool = False) -> Tally:
        fields, weights = outcomes(self.finished, self.plan.fields, self.pool, np.float64 if exact else np.int64)
        missing = 1 - float(weights.sum()) - sum(self.unfinished.values()) if exact else 0.0
        read = frozenset(name[1:] for name in self.constants)
        branches = {place: place in self.reached for place in sorted(self.plan.branches)}
        return Tally(fields, weights, dict(self.unfinished), missing if missing > 4e-15 else 0.0, read, branches)


def run(
    job: Job,
    engine: Engine,
    *,
    patients: int = 0,
    seed: int = 0,
    progress: Progress | None = None,
    chunk: int | None = None,
) -> Tally:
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
    ledger = Ledger(job, plan_for(job, own_dice=True))
    if engine != "scalar":
        for batch, first, count in _batches(ledger, OwnDice(), patients, chunk or _CHUNK, report):
            ledger.treat(batch, streams.first_states(seed, first, count))
        return ledger.tally()
    from sawbones.engine.scalar import treat_all  # the default engine starts quicker without it

    pool = Pool()
    finished, ledger.unfinished = treat_all(job, patients, seed, pool, report)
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
            ledger.unfinished[ledger.unfinished.most_common(1)[0][0]] += patients - first
            return
        report(first / patients)
        if len(batch.pool.objects) > _LARGE_POOL:
            batch = ledger.new_run(source)
        yield batch, first, min(size, patients - first)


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


def outline(procedure: Procedure) -> Outline:
    program = lowered(procedure, printing=True)
    rolls = [op for op in walk(program.ops) if isinstance(op, Roll)]
    rolls.sort(key=lambda roll: int(roll.target.rpartition("#t")[2]))  # as they were lowered
    labels = [label for roll in rolls for label in _labels(roll.label) if label]
    return Outline(program.fields, tuple(dict.fromkeys(labels)), program.deaths)


def _labels(label: Expr) -> list[str]:
    if isinstance(label, Const):
        return [str(label.value)]
    if isinstance(label, Choose):
        return _labels(label.then) + _labels(label.otherwise)
    template = getattr(label.function, "__self__", None) if isinstance(label, Apply) else None
    return [template if isinstance(template, str) else "{}"]
