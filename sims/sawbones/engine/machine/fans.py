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
    def ladder(self) -> Array:
        """Cumulative chances, die n's running from n to n + 1, for drawing patient by patient."""
        steps = np.minimum(self.whole.cumsum(axis=1), 1.0)
        steps[:, -1] = 1.0
        ladder: Array = (steps + np.arange(len(steps))[:, None]).ravel()
        return ladder

    @cached_property
    def rarity(self) -> Array:
        """Minus the log of each chance, die n's running up from 1000 n, for finding where chances get negligible."""
        rarity: Array = 1000.0 * np.arange(len(self.chances))[:, None] - np.log(np.maximum(self.chances, 1e-300))
        return rarity.ravel()


def fan_of(dice: Sequence[Dice]) -> tuple[Fan, Array]:
    """The dice as a fan, and the total that each cell stands for."""
    owners = np.repeat(np.arange(len(dice)), [len(die.values) for die in dice])
    fan = Fan(owners, np.concatenate([die.chances for die in dice]))
    return fan, np.concatenate([die.values for die in dice])[fan.faces]


@lru_cache(maxsize=256)
def fan_of_one(die: Dice) -> tuple[Fan, Array]:
    return fan_of([die])
