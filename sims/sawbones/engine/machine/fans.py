"""Several dice side by side, so that each row can roll its own."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from sawbones.engine.machine.columns import Array, Index
from sawbones.language.dice import Dice


class Fan:
    """A row of `chances` for each die, likeliest face first, and filled out with zeros."""

    def __init__(self, die_of_face: Index, chances: Array) -> None:
        order = np.lexsort((-chances, die_of_face))
        self.lengths = np.bincount(die_of_face)
        self.width = int(self.lengths.max())
        starts = (self.lengths.cumsum() - self.lengths)[:, None]
        across = np.arange(self.width)
        real = across < self.lengths[:, None]
        self.faces = order[starts + across * real]
        """Which of the given faces each cell stands for. Spare cells repeat the likeliest."""
        self.chances = chances[self.faces] * real

    @cached_property
    def whole(self) -> Array:
        """The chances, with any mass that was cut shared out."""
        whole: Array = self.chances / self.chances.sum(axis=1, keepdims=True)
        return whole

    @cached_property
    def _ladder(self) -> Array:
        """Where each cell starts, die n's cells running from n up to n + 1."""
        before = np.minimum(self.whole.cumsum(axis=1) - self.whole, 1.0)
        before[self.chances == 0] = 1.0
        ladder: Array = np.maximum.accumulate((before + np.arange(len(before))[:, None]).ravel())
        return ladder

    def draw(self, dice: Index, first: int, uniform: Array) -> Index:
        """A cell of each die, from those at or after the first."""
        low = self._ladder.take(dice * self.width + first)
        cells = self._ladder.searchsorted(low + uniform * (dice + 1 - low), side="right") - 1
        last: Index = np.minimum(cells, dice * self.width + self.lengths.take(dice) - 1)  # rounding can overshoot
        return last

    @cached_property
    def _rarity(self) -> Array:
        """Minus the log of each chance, die n's running up from 1000 n."""
        rarity: Array = 1000.0 * np.arange(len(self.chances))[:, None] - np.log(np.maximum(self.chances, 1e-300))
        return rarity.ravel()

    def cells_above(self, dice: Index, chance: Array) -> Index:
        """How many of each die's cells are likelier than its given chance."""
        found: Index = self._rarity.searchsorted(1000.0 * dice - np.log(chance)) - dice * self.width
        return found


def fan_of(dice: Sequence[Dice]) -> tuple[Fan, Array]:
    """The dice as a fan, and the total that each cell stands for."""
    owners = np.repeat(np.arange(len(dice)), [len(die.values) for die in dice])
    fan = Fan(owners, np.concatenate([die.chances for die in dice]))
    return fan, np.concatenate([die.values for die in dice])[fan.faces]


@lru_cache(maxsize=256)
def fan_of_one(die: Dice) -> tuple[Fan, Array]:
    return fan_of([die])
