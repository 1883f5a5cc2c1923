"""A handful of like dice, such as 4d6ro1kh3: what its suffixes mean."""

import operator
import re
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sawbones.language import spread
from sawbones.language.spread import Spread, TooLarge

MAX_DICE = 10_000
MAX_SIDES = 1_000_000

_COMPARISONS: dict[str, Callable[[Any, int], NDArray[np.bool_]]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
    "": operator.eq,
}
_COMPARED = r"(?:[<>=!]=|[<>=])-?\d+"
_FACES = rf"(?:{_COMPARED}|\d+)"
# "!=" is always the comparison: a die that explodes on one face is written d6!5.
_SUFFIX = re.compile(
    rf"(?P<reroll>r[or]{_FACES})|(?P<keep>(?:k[hl]?|d[hl])\d*)|(?P<count>{_COMPARED})|(?P<explode>!{_FACES}?)"
    r"|(?P<open>oe\d+)"
)
POOL = re.compile(rf"(\d*)d(\d+|%|f)((?:{re.sub(r'[?]P<[a-z]+>', '?:', _SUFFIX.pattern)})*)")


class BadDice(Exception):
    """Says what is wrong with the notation."""


def pool(number: str, sides: str, suffixes: str) -> Spread:
    """The spread of a pool, from the three groups of `POOL`."""
    count = int(number or 1)
    if count > MAX_DICE:
        raise TooLarge(f"a pool may hold at most {MAX_DICE:,} dice")
    die = spread.even(-1, 1) if sides == "f" else faces(1, 100 if sides == "%" else int(sides))
    if not suffixes:
        return spread.summed(die, count)

    asked: dict[str | None, str] = {}
    for suffix in _SUFFIX.finditer(suffixes):
        if suffix.lastgroup in asked:
            raise BadDice(f"a pool can {suffix.lastgroup} only once")
        asked[suffix.lastgroup] = suffix[0]
    top = die.high
    if "reroll" in asked:
        die = _rerolled(die, asked["reroll"])
    if "open" in asked:
        if len(asked) > 1:
            raise BadDice("an open-ended die takes no other suffix")
        return spread.summed(_open_ended(die, int(asked["open"][2:])), count)
    if "explode" not in asked:
        return _total(die, count, asked.get("keep"), asked.get("count"))
    if "keep" in asked and "count" in asked:
        raise BadDice("a pool can't explode, keep and count all at once")
    die = _exploded(die, asked["explode"][1:] or str(top), asked.get("count"))
    return spread.without_tail(_total(die, count, asked.get("keep"), None))


def faces(low: int, high: int) -> Spread:
    if high < low:
        raise BadDice("a die needs at least one side")
    if high - low >= MAX_SIDES:
        raise TooLarge(f"a die may have at most {MAX_SIDES:,} sides")
    return spread.even(low, high)


def _meeting(die: Spread, condition: str) -> NDArray[np.bool_]:
    number = condition.lstrip("<>=!")
    return _COMPARISONS[condition.removesuffix(number)](die.values, int(number))


def _scores(die: Spread, counted: str | None) -> NDArray[np.int64]:
    """What each face adds to the total: its number, or 1 and 0 where the pool counts."""
    return _meeting(die, counted).astype(np.int64) if counted else die.values


def _rerolled(die: Spread, suffix: str) -> Spread:
    again = _meeting(die, suffix[2:])
    if suffix.startswith("ro"):
        return spread.rerolled_once(die, again)
    if again.all():
        raise BadDice("every face is rerolled, so the roll would never end")
    return spread.rerolled_always(die, again)


def _exploded(die: Spread, condition: str, counted: str | None) -> Spread:
    again, scores = _meeting(die, condition), _scores(die, counted)
    if again.all():
        raise BadDice("every face explodes, so the roll would never end")
    if not again.any():
        return spread.gathered(scores, die.chances)
    return spread.exploded(*(spread.gathered(scores[part], die.chances[part]) for part in (~again, again)))


def _open_ended(die: Spread, ends: int) -> Spread:
    """The top faces add a roll that explodes on those faces, and as many bottom faces subtract one."""
    if not 0 < 2 * ends <= len(die.values):
        raise BadDice("oe takes the number of faces at each end, as in d100oe5")
    high, low = die.values > die.high - ends, die.values < die.low + ends
    further = spread.without_tail(_exploded(die, f">{die.high - ends}", None))
    return spread.merged(
        die.only(~(high | low)),
        spread.added(die.only(high), further),
        spread.added(die.only(low), spread.negated(further)),
    )


def _total(die: Spread, count: int, keeping: str | None, counted: str | None) -> Spread:
    scores = _scores(die, counted)
    keep, highest = count, True
    if keeping:
        word = keeping.rstrip("0123456789")
        number = min(int(keeping.removeprefix(word) or 1), count)
        keep, highest = count - number if word[0] == "d" else number, word in ("k", "kh", "dl")
    if keep in (0, count):
        return spread.summed(spread.gathered(scores, die.chances), keep)
    order = slice(None, None, -1 if highest else 1)
    return spread.best_of(die.chances[order], scores[order], count, keep)
