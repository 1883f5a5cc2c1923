"""Dice: a notation, and the exact chance of each total."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sawbones.language.errors import InputError
from sawbones.language.notation import read


class Dice:
    """Dice such as `Dice("2d6+30")`. Two are equal if they are spelt alike, apart from letter case and spaces."""

    __slots__ = ("_text", "chances", "high", "low", "uniform", "values")

    _text: str
    values: NDArray[np.int64]
    """Every total, ascending."""
    chances: NDArray[np.float64]
    low: int
    high: int
    uniform: bool
    """Whether every number from `low` to `high` is equally likely."""

    def __init__(self, text: "Dice | str | int") -> None:
        notation, spread = read(_spelling(text))
        values, chances = spread if spread.chances.all() else spread.only(spread.chances > 0)
        chances = chances / chances.sum()
        values.flags.writeable = chances.flags.writeable = False
        low, high = int(values[0]), int(values[-1])
        uniform = high - low + 1 == len(values) and bool((chances == chances[0]).all())
        settled = {"_text": notation, "values": values, "chances": chances, "low": low, "high": high}
        for name, value in (*settled.items(), ("uniform", uniform)):
            object.__setattr__(self, name, value)

    @property
    def mean(self) -> float:
        return float(self.values @ self.chances)

    def can_roll(self, total: int) -> bool:
        return self.low <= total <= self.high and bool(self.values[np.searchsorted(self.values, total)] == total)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("Dice can't be changed: make new ones")

    def __reduce__(self) -> tuple[Any, ...]:
        return as_dice, (self._text,)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dice) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Dice({self._text!r})"


def as_dice(dice: Dice | str | int) -> Dice:
    if isinstance(dice, Dice):
        return dice
    return _remembered(dice if type(dice) is str else _spelling(dice))


_remembered = lru_cache(maxsize=4096)(Dice)


def _spelling(dice: object) -> str:
    if isinstance(dice, bool) or not isinstance(dice, Dice | str | int | np.integer):
        raise InputError(f'Can\'t roll {dice!r}: dice are text such as "2d6+3", or a whole number.')
    return str(dice)
