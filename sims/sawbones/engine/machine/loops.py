"""Runs a loop until everyone has left it, or will clearly never leave."""

import numpy as np

from sawbones.engine import streams
from sawbones.engine.machine.rows import Rows
from sawbones.engine.machine.shortcuts import shortcut_for
from sawbones.engine.machine.sources import OnePatient, OwnDice
from sawbones.engine.machine.state import STEP_COST, OverBudget, Run, Step
from sawbones.engine.machine.tables import NoTable
from sawbones.engine.program import Loop, Region
from sawbones.language.errors import SawbonesError

_FIRST_LOOK = 32
_PATIENCE = 20_000_000
"""The work after which a loop that nobody is leaving is put to the test."""
_PARTY = 128
_PARTY_WORK = 40_000 * STEP_COST
_LONE_WORK = 300_000 * STEP_COST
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
            stalled = abs(mass - mass_before) <= 1e-9 * mass and not run.scouting
            mass_before, next_look = mass, 2 * turns
            if stalled and not loop.counted and (loop.place in run.notes or run.work - work_before > _PATIENCE):
                more = _scout(turn, rows, horizon - turns, run, thorough=loop.place not in run.notes)
                if more is None:
                    run.notes[loop.place] = "some never leave"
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


def _scout(turn: Step, rows: Rows, turns_left: int, run: Run, thorough: bool) -> int | None:
    """Sends patients ahead: a party some of the way, then one to the horizon. Gives the turns until one leaves."""
    if run.is_trial:
        raise OverBudget
    members = np.random.default_rng(0).permutation(max(rows.size, _PARTY))[:_PARTY] % rows.size
    party = rows.take(members, run.pool, weight=streams.first_states(0, 0, _PARTY))
    turns = _until_one_leaves(turn, party, turns_left, run.trial(OwnDice(), _PARTY_WORK * (1 if thorough else 0.1)))
    if turns is None and thorough:
        alone = rows.take(members[:1], run.pool)
        turns = _until_one_leaves(turn, alone, turns_left, run.trial(OnePatient(), _LONE_WORK))
    return turns


def _until_one_leaves(turn: Step, scouts: Rows, turns_left: int, trial: Run) -> int | None:
    trial.scouting = True
    for turns in range(turns_left):
        try:
            trial.spend(0)
            through = turn(scouts, trial)
        except OverBudget:
            break
        except SawbonesError:
            return turns
        if through is None or through.size < scouts.size:
            return turns
        scouts = through
    return None
