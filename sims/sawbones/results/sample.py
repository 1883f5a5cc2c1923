"""The patients behind a figure, and the intervals that their number allows."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sawbones.results.estimate import Estimate, student_95, wilson


class Sample(NamedTuple):
    """Weights are patients, or probabilities if `exact`."""

    finished: float
    unresolved: float
    """Unfinished or cut: they might have ended any way."""
    exact: bool
    selected: bool = False
    """Picked by a condition, which the unresolved are not known to meet."""

    def out_of(self, having: float) -> float:
        """What a chance divides by, when a weight of `having` has the fields that it reads."""
        return having if self.selected else having + self.unresolved

    def chance(self, hits: float, having: float) -> Estimate:
        base, most = self.out_of(having), having + self.unresolved
        if not base:
            return Estimate(kind="chance", patients=self._count(0), among=0)
        hits = min(hits, having)  # sums of probabilities differ in their last digit
        low, high = hits / most, (hits + self.unresolved) / most
        if not self.exact:
            low, high = wilson(low, most)[0], wilson(high, most)[1]
        return Estimate(hits / base, low, high, "chance", self._count(base), self._among(having))

    def mean(self, values: NDArray[Any], weights: NDArray[Any]) -> Estimate:
        having = float(weights.sum())
        if not having:
            return Estimate(patients=self._count(0), among=0)
        with np.errstate(invalid="ignore", over="ignore"):  # a field may hold infinity
            mean = float(values[0] if len(values) == 1 else values @ weights / having)
            squares = float((values - mean) ** 2 @ weights)
        if self.exact:
            half = 0.0
        elif having < 2:
            half = math.inf
        else:
            half = student_95(having - 1) * math.sqrt(squares / (having - 1) / having)
        return Estimate(mean, mean - half, mean + half, "mean", self._count(having), self._among(having))

    def quantile(self, values: NDArray[Any], weights: NDArray[Any], share: float) -> Estimate:
        """The least of the ascending `values` that this share of the weight does not exceed."""
        having = float(weights.sum())
        if not having:
            return Estimate(kind="quantile", patients=self._count(0), among=0)
        shares = np.array([share, *((share, share) if self.exact else wilson(share, having))])
        rounding = 1 - 1e-12  # ten tenths add up to just under 1
        places = np.searchsorted(np.cumsum(weights), shares * having * rounding) if share < 1 else [-1] * 3
        value, low, high = values[np.minimum(places, len(values) - 1)]
        return Estimate(value, low, high, "quantile", self._count(having), self._among(having))

    def _count(self, weight: float) -> int | None:
        return None if self.exact else round(weight)

    def _among(self, having: float) -> float:
        share = having / self.finished if self.finished else 1.0
        return 1.0 if share > 1 - 1e-12 else share
