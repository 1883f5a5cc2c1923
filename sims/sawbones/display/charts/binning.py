"""Choosing what part of a spread of numbers to draw, and in what bins."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
MOST_BINS = 64
TAIL = 0.005
_FENCE = 12
"""A tail is drawn for this many widths of the densest half, and the rest of it is one bar."""


class Bins(NamedTuple):
    first: float
    """The lowest value of the first bin."""
    width: float
    bars: int
    step: float
    """The distance between neighbouring values, or 0 if they lie on no grid."""

    @property
    def edges(self) -> Floats:
        return self.first - self.step / 2 + self.width * np.arange(self.bars + 1, dtype=float)

    def shares(self, values: Floats, chances: Floats) -> Floats:
        """The chance of falling below the bins, in each of them, and above them."""
        places = np.searchsorted(self.edges, values, side="right")
        return np.bincount(places, chances, self.bars + 2).astype(float)


def quantile(values: Floats, chances: Floats, share: float) -> float:
    """`values` are in ascending order."""
    totals = np.cumsum(chances)
    return float(values[min(len(values) - 1, int(np.searchsorted(totals, share * totals[-1] * (1 - 1e-12))))])


def bins_for(values: Floats, chances: Floats, most: int = MOST_BINS) -> Bins:
    """Bins over the bulk of the values. Each holds as many of the possible ones, so that none looks fuller."""
    finite = np.isfinite(values)
    values, chances = values[finite], chances[finite]
    low, high = _bulk(values, chances)
    step = _step(values[(values >= low) & (values <= high)] if high > low else values)
    spare = max(0.15 * (high - low), 3 * step)  # a short tail is drawn whole
    low = values[0] if low - values[0] <= spare else values[values >= low][0]
    high = values[-1] if values[-1] - high <= spare else values[values <= high][-1]
    if step:
        width = step * math.ceil(_round_up((high - low + step) / step / most))
        return Bins(float(low), width, int((high - low) / width + 1e-9) + 1, step)
    width = _round_up((high - low or abs(high) or 1) / (most / 2))
    first = math.floor(low / width) * width
    return Bins(first, width, int((high - first) / width + 1e-9) + 1, 0)


def _bulk(values: Floats, chances: Floats) -> tuple[float, float]:
    """Nearly all the values, less any tail so long that it would squash the rest."""
    totals = np.cumsum(chances)
    ends = np.searchsorted(totals, totals - chances + totals[-1] / 2 * (1 - 1e-12))
    starts = np.flatnonzero(ends < len(values))
    start = starts[np.argmin(values[ends[starts]] - values[starts])]
    first, last = values[start], values[ends[start]]
    reach = _FENCE * max(last - first, 4 * _step(values))
    near = (values >= first - reach) & (values <= last + reach)
    if near.sum() > 2 and chances[~near].sum() > TAIL * totals[-1]:
        return quantile(values[near], chances[near], TAIL), quantile(values[near], chances[near], 1 - 2 * TAIL)
    return quantile(values, chances, TAIL), quantile(values, chances, 1 - TAIL)


def _step(values: Any) -> float:
    """The spacing of the grid that the values lie on, such as 1, 7 or 0.25."""
    for parts in (1, 1200):
        scaled = (values - values[0]) * parts
        if scaled[-1] < 2**50 and np.allclose(scaled, scaled.round(), rtol=0, atol=1e-6):
            return float(np.gcd.reduce(scaled.round().astype(np.int64)) / parts or (len(values) == 1))
    return 0.0


def _round_up(width: float) -> float:
    power = 10.0 ** math.floor(math.log10(width))
    return next(each * power for each in (1, 2, 3, 5, 10) if each * power >= width * (1 - 1e-9))
