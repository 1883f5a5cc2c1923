"""Starts the runs that make one job, and adds up what they find."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from sawbones.engine.job import Job, Tally
from sawbones.engine.machine.columns import Array, Pool, TooManyRows
from sawbones.engine.machine.rows import Rows, concatenated
from sawbones.engine.machine.sources import Exact, Source
from sawbones.engine.machine.state import Constants, Run
from sawbones.engine.plan import Plan
from sawbones.engine.program import ABSENT, parameter_variable
from sawbones.engine.tally import outcomes
from sawbones.language.errors import LimitError, Place

MOST_OUTCOMES = 4_000_000
MOST_WORK = 5e9
"""For `exact`: about a minute."""


class Ledger:
    """Adds up the runs that make one job."""

    def __init__(self, job: Job, plan: Plan) -> None:
        self.job, self.plan = job, plan
        self.constants = Constants({parameter_variable(name): value for name, value in job.values.items()})
        self.pool = Pool()
        self.finished: Rows | None = None
        self.unfinished: dict[Place, float] = {}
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
            self.unfinished[place] = self.unfinished.get(place, 0) + run.source.mass(stuck)
        if rows:
            self.add(run.source.counted(rows, run.pool), run.pool)

    def add(self, rows: Rows, pool: Pool) -> None:
        with suppress(TooManyRows):
            rows = Rows({name: self.pool.adopt(value, pool) for name, value in rows.values.items()}, rows.weight)
            self.finished = concatenated([self.finished, rows], self.pool).merged(self.pool) if self.finished else rows
            if self.finished.size <= MOST_OUTCOMES:
                return
        raise LimitError(
            f"{self.job.procedure.name} has too many distinct outcomes. Keep only the fields that you need, "
            f"with fields=[...] or --fields: it has {', '.join(self.plan.fields)}."
        )

    def tally(self, exact: bool = False) -> Tally:
        fields, weights = outcomes(self.finished, self.plan.fields, self.pool, np.float64 if exact else np.int64)
        missing = 1 - float(weights.sum()) - sum(self.unfinished.values()) if exact else 0.0
        read = frozenset(name[1:] for name in self.constants)
        branches = {place: place in self.reached for place in sorted(self.plan.branches)}
        return Tally(fields, weights, dict(self.unfinished), missing if missing > 4e-15 else 0.0, read, branches)
