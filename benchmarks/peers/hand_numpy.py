"""victorian.amputation in hand-written numpy: one array element a patient, finished patients dropped as it goes.

It computes survival, infection shares and the histogram of recovery days, and skips whatever those do not need.
Run this file to time it and to check it against expected.json.
"""

import numpy as np
from checking import cases, check_sample, summary, timed

BATCH = 1 << 18  # small enough to stay in the processor's cache
LAST_DAY = 2047  # later recoveries are counted on this day
REMOVAL_DIE = {"finger": 1, "toe": 1, "hand": 4, "foot": 4, "flesh": 4, "arm": 6, "leg": 6}


def _die(rng, sides, n):
    return rng.integers(1, sides + 1, n, dtype=np.int16)


def _target(score):
    return min(19, max(1, score))


def _operate(rng, n, removal, con, hp, skill, anesthetic, sterile, leave_open, dead_at):
    """The infection percent of each patient who leaves the table alive."""
    hp = np.full(n, hp, np.int16)
    if anesthetic:
        hp -= _die(rng, 6, n) * (_die(rng, 20, n) > _target(skill + 4))
    cut = _die(rng, removal, n)
    hp -= cut
    hp -= (np.maximum(hp, 0) >> 1) * (_die(rng, 20, n) > _target(con + 2 * anesthetic))
    percent = 5 * cut
    if removal > 1:
        rounds, bleeding = np.ones(n, np.int16), np.flatnonzero(_die(rng, 20, n) > _target(skill))
        while bleeding.size:
            rounds[bleeding] += 1
            bleeding = bleeding.compress(_die(rng, 20, bleeding.size) > _target(skill))
        hp -= rounds
        percent += 7 * rounds + 25
        if not leave_open:
            percent -= np.int16(23) * (_die(rng, 20, n) <= _target(skill))
    percent = percent.compress(hp > dead_at)
    return np.minimum(100, (percent + 1) >> 1 if sterile else percent + 25)


def _infection_table(con, bonus):
    """Next state by state x 60 + roll, a d20 and a d3 in one. States: 0 cleared while minor, 1 cleared while major,
    2 dead, then 4 + 2 x (current Con if major, else 0) + (last check passed)."""
    table = np.zeros((6 + 2 * con, 20, 3), np.int16)
    face, step = np.arange(1, 21)[:, None], np.arange(1, 4)
    for streak in (0, 1):
        table[4 + streak] = np.where(
            face <= _target(con + bonus), 0 if streak else 5, np.where(face == 20, 4 + 2 * con, 4)
        )
        for now in range(1, con + 1):
            table[4 + 2 * now + streak] = np.where(
                face <= _target(now + bonus),
                1 if streak else 5 + 2 * np.minimum(con, now + step),
                np.where(now > step, 4 + 2 * (now - step), 2),
            )
    return table.ravel()


def _infections(rng, table, con, kind):
    """Runs each patient's infection, if any, to its end. Returns their lengths and ends (-1 for no infection)."""
    length, end = np.zeros(kind.size, np.int16), np.full(kind.size, -1, np.int16)
    who = np.flatnonzero(kind > 0)
    state, day = 4 + 2 * con * (kind.take(who) - 1), 0
    while who.size:
        day += 1
        state = table.take(state * 60 + rng.integers(0, 60, who.size, dtype=np.int16))
        over = state < 4
        done, going = np.flatnonzero(over), np.flatnonzero(~over)
        finished = who.take(done)
        length[finished], end[finished] = day, state.take(done)
        who, state = who.take(going), state.take(going)
    return length, end


def victorian_amputation(
    patients,
    seed,
    part="leg",
    con=10,
    hp=10,
    skill=12,
    anesthetic=True,
    sterile=False,
    medication=False,
    leave_open=False,
    dead_at=-10,
):
    rng = np.random.Generator(np.random.SFC64(seed))
    days, infection = np.zeros(LAST_DAY + 1, np.int64), np.zeros(3, np.int64)
    table, mend = _infection_table(con, 2 * medication), con + 4 * medication
    for first in range(0, patients, BATCH):
        n = min(BATCH, patients - first)
        percent = _operate(rng, n, REMOVAL_DIE[part], con, hp, skill, anesthetic, sterile, leave_open, dead_at)
        infection[0] += n - percent.size
        roll = _die(rng, 200, percent.size)  # the d100 and the even choice of minor or major in one roll
        kind = (roll <= 2 * percent).astype(np.int16) + (roll <= percent)
        day, worst, wait = np.zeros_like(kind), np.zeros_like(kind), 28
        while kind.size:
            length, end = _infections(rng, table, con, kind)
            day += np.maximum(length, wait)
            worst = np.maximum(worst, np.minimum(end + 1, 2))
            roll, alive = _die(rng, 20, kind.size), end != 2
            passed = roll <= _target(mend)
            again = alive & ~passed
            days += np.bincount(np.minimum(day.compress(alive & passed), LAST_DAY), minlength=days.size)
            infection += np.bincount(worst.compress(~again), minlength=3)
            again = np.flatnonzero(again)
            day, worst, roll, wait = day.take(again), worst.take(again), roll.take(again), 7
            kind = (roll >= mend + 5).astype(np.int16) + (roll >= mend + 10)
    return summary(days, patients, infection)


def main(patients=1_000_000):
    gap = max(
        check_sample(victorian_amputation(patients, 1, **case["parameters"]), case, patients)
        for case in cases("victorian.amputation")
    )
    print(
        f"victorian.amputation: {timed(victorian_amputation, patients, 2) * 1000:.0f} ms of CPU for "
        f"{patients:,} patients; within {gap:.1f} standard errors of expected.json"
    )


if __name__ == "__main__":
    main()
