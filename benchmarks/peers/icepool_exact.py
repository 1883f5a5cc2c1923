"""victorian.amputation worked out with icepool: survival and the distribution of recovery days.

One chain over the whole patient, a step a day, is the obvious way and takes over twice as long. Here each stage is
solved once, over the least state it needs, and the stages are combined as dice. icepool's weights are whole numbers
that grow with every step, so they are rounded to `PRECISION` between stages; the figures are good to about 1e-9.
`map(repeat="inf")` is avoided: in icepool 2.1.3 it loses outcomes that are already final at the start.
Needs icepool. Run this file to time it and to check it against expected.json.
"""

from collections import Counter
from functools import cache

from checking import cases, timed
from icepool import Die, coin, d

PRECISION = 10**12
REMOVAL_DIE = {"finger": 1, "toe": 1, "hand": 4, "foot": 4, "flesh": 4, "arm": 6, "leg": 6}
DEAD, CLEAR = -1, 0
NONE, MINOR, MAJOR = range(3)


def _check(score):
    return coin(min(19, max(1, score)), 20)


def _rounded(die):
    whole = die.denominator()
    return Die({x: n for x, q in die.items() if (n := (q * PRECISION + whole // 2) // whole)})


def _operation(removal, con, hp, skill, anesthetic, sterile, leave_open, dead_at):
    """DEAD, or the infection that recovery starts with."""
    start = _check(skill + 4).if_else(hp, hp - d(6)) if anesthetic else Die([hp])
    if removal > 1:
        rounds = 1 + (1 - _check(skill)).explode([1], depth=hp - dead_at)
        closing = Die([25]) if leave_open else _check(skill).if_else(2, 25)
    else:
        rounds = closing = Die([0])
    cut = start.map(
        lambda h, cut, steady: (h - cut - (0 if steady else max(0, h - cut) // 2), cut),
        d(removal),
        _check(con + 2 * anesthetic),
    )
    bled = cut.map(lambda state, n: DEAD if state[0] - n <= dead_at else 5 * state[1] + 7 * n, rounds, star=False)

    def risk(percent, extra):
        if percent == DEAD:
            return DEAD
        return min(100, (percent + extra + 1) // 2 if sterile else percent + extra + 25)

    return bled.map(risk, closing).map(lambda n: DEAD if n == DEAD else Die({NONE: 200 - 2 * n, MINOR: n, MAJOR: n}))


def _infection_lengths(con, bonus):
    """For each kind of infection, a die of its length in days, or DEAD."""

    # A state is DEAD, CLEAR, or 2 + 2 x (current Con if major, else 0) + (last check passed).
    @cache
    def day(state):
        now, streak = divmod(state - 2, 2)
        if state <= CLEAR:
            return state
        if now == 0:
            return d(20).map(
                lambda roll: 2 + 2 * con if roll == 20 else 2 if roll > max(1, con + bonus) else CLEAR if streak else 3
            )
        return _check(now + bonus).if_else(
            Die([CLEAR if streak else 3 + 2 * min(con, now + n) for n in (1, 2, 3)]),
            Die([2 + 2 * (now - n) if now > n else DEAD for n in (1, 2, 3)]),
        )

    def length(start):
        state, left, days, out = Die([start]), PRECISION, 0, Counter()
        while left:
            state, days = state.map(day, star=False), days + 1
            whole = state.denominator()
            out[DEAD] += left * state.quantity(DEAD) // whole
            out[days] += left * state.quantity(CLEAR) // whole
            state = Die({s: q * left // whole for s, q in state.items() if s > CLEAR})
            left = state.denominator()
        return Die(out)

    return {DEAD: Die([DEAD]), NONE: Die([0]), MINOR: length(2), MAJOR: length(2 + 2 * con)}


def _alive(die):
    """The chance of not being DEAD, and the die given that."""
    return 1 - die.quantity(DEAD) / die.denominator(), _rounded(die.reroll([DEAD], depth="inf"))


def victorian_amputation(
    part="leg", con=10, hp=10, skill=12, anesthetic=True, sterile=False, medication=False, leave_open=False, dead_at=-10
):
    lengths, target = _infection_lengths(con, 2 * medication), con + 4 * medication
    operation = _operation(REMOVAL_DIE[part], con, hp, skill, anesthetic, sterile, leave_open, dead_at)
    reaches_check, first = _alive(operation.map(lengths).map(lambda n: n if n == DEAD else max(28, n)))

    passes = min(19, max(1, target))
    setback = Die([(roll - target >= 5) + (roll - target >= 10) for roll in range(passes + 1, 21)])
    lives, delay = _alive(setback.map(lengths).map(lambda n: n if n == DEAD else max(7, n)))
    again = (1 - passes / 20) * lives

    # A survivor fails the healing check a geometric number of times; each pass here adds one more possible failure.
    extra, retry = Die([0]), round(again * PRECISION)
    depth = 1
    while again**depth * PRECISION > 1:
        extra, depth = _rounded(Die([0, extra + delay], times=[PRECISION - retry, retry])), depth + 1
    days = first + extra
    return {
        "survived": reaches_check * passes / 20 / (1 - again),
        "mean_days": float(days.mean()),
        "days": {day: q / days.denominator() for day, q in days.items()},
    }


def main():
    gap = 0.0
    for case in cases("victorian.amputation"):
        result = victorian_amputation(**case["parameters"])
        gap = max(gap, *(abs(result[key] / case[key] - 1) for key in ("survived", "mean_days")))
    if gap > 1e-8:
        raise SystemExit(f"victorian.amputation: off by {gap:.0e}")
    print(
        f"victorian.amputation: {timed(victorian_amputation) * 1000:.0f} ms of CPU; "
        f"within a relative {gap:.0e} of expected.json"
    )


if __name__ == "__main__":
    main()
