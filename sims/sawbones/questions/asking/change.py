"""The difference between two figures, with its 95% interval."""

import math
from dataclasses import dataclass
from typing import Any

from sawbones.results.estimate import Estimate
from sawbones.results.metrics import NAMED_METRICS
from sawbones.results.plain import plain

CHANCE_ROUNDING = 1e-10
MEAN_ROUNDING = 1e-6
"""Relative. A mean feels the cut tails more than a chance does."""
SURE = 2.6
"""Widens a 95% interval to five standard errors, for a search that looks at many figures."""


@dataclass(frozen=True)
class Change:
    """`after` minus `before`. It is NaN, and not `known`, if either figure is over nobody."""

    before: Estimate
    after: Estimate
    value: float
    low: float
    high: float

    @property
    def known(self) -> bool:
        return not math.isnan(self.value)

    @property
    def tie(self) -> bool:
        """Whether the interval holds 0, or neither figure exists."""
        return self.low <= 0 <= self.high or not (self.before.known or self.after.known)

    @property
    def sure(self) -> bool:
        """Whether it is too large for noise to give, even once among thousands of changes."""
        wider = 1 if self.before.patients is None and self.after.patients is None else SURE
        return self.value > wider * (self.value - self.low) or -self.value > wider * (self.high - self.value)

    @property
    def points(self) -> bool:
        """Whether it is between two chances, and so is shown in percentage points."""
        return self.before.kind == "chance"

    @property
    def size(self) -> float:
        """What to rank by: 0 for a tie, since noise is no effect."""
        return abs(self.value) if self.known and not self.tie else 0.0

    def to_dict(self) -> dict[str, Any]:
        change = {"change": self.value, "change_low": self.low, "change_high": self.high, "tie": self.tie}
        return self.after.to_dict() | dict(plain(change))


def change_between(before: Estimate, after: Estimate) -> Change:
    """For independent runs. Sampling errors add in quadrature (Newcombe's interval); exact bounds simply add."""
    if before.value == after.value and math.isinf(before):
        return no_change(before)
    value = after.value - before.value
    below, above = (after - after.low, before.high - before), (after.high - after, before - before.low)
    exact = before.patients is None and after.patients is None
    down, up = (sum(sides) if exact else math.hypot(*sides) for sides in (below, above))
    slack = max(rounding(before), rounding(after))
    return Change(before, after, value, value - down - slack, value + up + slack)


def no_change(figure: Estimate) -> Change:
    """A figure against its very self."""
    nothing = 0.0 if figure.known else math.nan
    return Change(figure, figure, nothing, nothing, nothing)


def rounding(figure: Estimate) -> float:
    """How far a figure can be out for no reason but arithmetic. One that is over few patients is out by more."""
    if not math.isfinite(figure):
        return 0.0
    if figure.patients is not None:
        return CHANCE_ROUNDING * max(1.0, abs(figure))
    rarity = max(1.0, 1e-4 / figure.among) if figure.among else 1.0
    return rarity * (CHANCE_ROUNDING if figure.kind == "chance" else MEAN_ROUNDING * max(1.0, abs(figure)))


def better_way(metric: str) -> int:
    """1 if more of it is better, and -1 if less is. Of an expression, more is taken to be wanted."""
    return -1 if metric in NAMED_METRICS and not NAMED_METRICS[metric].higher_is_better else 1
