"""Runs a loop until everyone has left it, or will clearly never leave."""

import numpy as np

from sawbones.engine.machine.rows import Rows
from sawbones.engine.machine.shortcuts import shortcut_for
from sawbones.engine.machine.sources import OnePatient
from sawbones.engine.machine.state import STEP_COST, OverBudget, Run, Step
from sawbones.engine.machine.tables import NoTable
from sawbones.engine.program import Loop, Region
from sawbones.language.errors import SawbonesError

_FIRST_LOOK = 32
_PATIENCE = 20_000_000
"""The work after which a loop that nobody is leaving is put to the test."""
_SCOUTS = 3
_SCOUTING_TURNS = 200_000
_FEW_ROWS = 24


def loop_step(loop: Loop, turn: Step, region: Region | None) -> Step:
    def step(rows: Rows, run: Run) -> None:
        run.depth += 1
        run.long_loops += not loop.counted
        try:
            _repeat(loop, turn, region, rows, run)
        finally:
            run.depth -= 1

    return step


def _repeat(loop: Loop, turn: Step, region: Region | None, entering: Rows, run: Run) -> None:
    source, rows = run.source, entering
    horizon = run.horizon + loop.counted  # a `for` takes one more turn to find that it is over
    turns, next_look, work_before = 0, _FIRST_LOOK, run.work
    mass_before = -1.0
    while turns < horizon:
        through, taken = _turns(turn, region, rows, turns, min(next_look, horizon) - turns, run)
        if through is None:
            return
        rows, turns = through, turns + taken
        if turns >= next_look:
            mass = source.mass(rows)
            stalled = abs(mass - mass_before) <= 1e-9 * mass and not isinstance(source, OnePatient)
            mass_before, next_look = mass, 2 * turns
            if stalled and not loop.counted and (loop.place in run.notes or run.work - work_before > _PATIENCE):
                more = None if loop.place in run.notes else _scout(turn, rows, horizon - turns, run)
                if more is None:
                    run.notes[loop.place] = "endless"
                    break
                next_look += more
    run.unfinished.append((loop.place, rows))


def _turns(turn: Step, region: Region | None, rows: Rows, done: int, most: int, run: Run) -> tuple[Rows | None, int]:
    source = run.source
    shortcut = shortcut_for(region, turn, run, repeats=True) if region else None
    if shortcut and shortcut.suits(rows, done, run):
        try:
            return shortcut.repeatedly(rows, most, run)
        except NoTable:
            pass
    run.spend(rows.size)
    through = shortcut.run_plainly(rows, run) if shortcut else turn(rows, run)
    if through and source.merges:
        if through.size > _FEW_ROWS:
            through = source.merged(through, run.pool)
        if source.floor:
            kept = (through.weight > source.floor).nonzero()[0]
            if len(kept) < through.size:
                through = through.take(kept, run.pool) if len(kept) else None
    return through, 1


def _scout(turn: Step, rows: Rows, turns_left: int, run: Run) -> int | None:
    """Sends a few patients ahead, one at a time. Gives the turns that the first to leave took, or None."""
    if run.budget < np.inf:
        raise OverBudget
    budget = _SCOUTING_TURNS * 2 * STEP_COST
    for number, row in enumerate(np.linspace(0, rows.size - 1, _SCOUTS).astype(np.intp)):
        trial = run.trial(OnePatient(number), budget)
        scout: Rows | None = rows.take(np.array([row]), run.pool)
        for turns in range(turns_left):
            try:
                trial.spend(0)
                scout = scout and turn(scout, trial)
            except OverBudget:
                return None
            except SawbonesError:
                return turns
            if scout is None:
                return turns
        budget -= trial.work
    return None
