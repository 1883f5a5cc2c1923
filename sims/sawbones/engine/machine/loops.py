"""Runs a loop until everyone has left it, or will clearly never leave."""

import numpy as np

from sawbones.engine import streams
from sawbones.engine.machine.columns import TooManyRows
from sawbones.engine.machine.rows import Rows
from sawbones.engine.machine.shortcuts import shortcut_for
from sawbones.engine.machine.sources import OnePatient, OwnDice
from sawbones.engine.machine.state import STEP_COST, OverBudget, Run, Step
from sawbones.engine.machine.tables import NoTable
from sawbones.engine.program import Loop, Region
from sawbones.language.errors import SawbonesError

_FIRST_LOOK = 64
_PATIENCE = 20_000_000
"""The work after which a loop that nobody is leaving is put to the test."""
_PARTY = 128
_PARTY_WORK = 40_000 * STEP_COST
_LONE_WORK = 300_000 * STEP_COST
_SLOW_GOING = 1000
_FEW_ROWS = 24


def loop_step(loop: Loop, turn: Step, region: Region | None) -> Step:
    def step(rows: Rows, run: Run) -> None:
        outside = run.in_while
        run.depth, run.in_while = run.depth + 1, outside or not loop.counted
        run.long_loops += not loop.counted
        try:
            _repeat(loop, turn, region, rows, run)
        finally:
            run.depth, run.in_while = run.depth - 1, outside

    return step


def _repeat(loop: Loop, turn: Step, region: Region | None, entering: Rows, run: Run) -> None:
    source, rows = run.source, entering
    horizon = run.horizon + loop.counted  # a `for` takes one more turn to find that it is over
    turns, next_look = 0, _FIRST_LOOK
    work_before = work_at_look = run.work
    mass_before = source.mass(rows)
    cleared_until = 0
    while turns < horizon:
        through, taken = _turns(turn, region, rows, turns, min(next_look, horizon) - turns, run)
        if through is None:
            return
        rows, turns = through, turns + taken
        if turns < next_look and run.work - work_at_look < _PATIENCE:
            continue
        mass = source.mass(rows)
        stalled = abs(mass - mass_before) <= 1e-9 * mass and turns >= cleared_until
        mass_before, next_look, work_at_look = mass, max(next_look, 2 * turns), run.work
        if stalled and (loop.place in run.notes or run.work - work_before > _PATIENCE):
            if run.is_trial:
                if source.merges and not loop.counted and turns > _FIRST_LOOK:
                    raise OverBudget  # a table can't hold patients who never leave
                continue
            more = _scout(loop, turn, rows, horizon - turns, run)
            if more is None:
                run.notes[loop.place] = "some never leave"
                break
            cleared_until = 2 * turns + more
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


def _scout(loop: Loop, turn: Step, rows: Rows, turns_left: int, run: Run) -> int | None:
    """Sends patients ahead: a party some of the way, then one to the horizon. Gives the turns until one leaves."""
    first_time = loop.place not in run.notes
    members = np.random.default_rng(0).permutation(max(rows.size, _PARTY))[:_PARTY] % rows.size
    party = rows.take(members, run.pool, weight=streams.first_states(0, 0, _PARTY))
    turns, left = _march(turn, party, turns_left, run.trial(OwnDice(), _PARTY_WORK * (1 if first_time else 0.1)))
    if not left and first_time and _SLOW_GOING < turns < turns_left:
        turns, left = _march(turn, rows.take(members[:1], run.pool), turns_left, run.trial(OnePatient(), _LONE_WORK))
    if left:
        return turns
    may_yet_end = loop.counted and first_time and turns < turns_left
    return turns_left if may_yet_end else None


def _march(turn: Step, scouts: Rows, turns_left: int, trial: Run) -> tuple[int, bool]:
    """The turns taken, and whether anyone left."""
    for turns in range(turns_left):
        try:
            trial.spend(0)
            through = turn(scouts, trial)
        except (OverBudget, TooManyRows):
            return turns, False
        except SawbonesError:
            return turns, True
        if through is None or through.size < scouts.size:
            return turns, True
        scouts = through
    return turns_left, False
