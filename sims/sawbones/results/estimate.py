"""A figure with its 95% interval."""

import math
from typing import Any, Literal, Self

from sawbones.results.plain import plain

Z_95 = 1.959963984540054
Kind = Literal["chance", "mean", "quantile"]


class Estimate(float):
    """A figure, and the interval that holds the true one 95% of the time. It also works as a plain number.

    `patients` is how many it rests on (None from `exact`), and `among` is their share of all patients.
    A figure over nobody, such as the recovery time when all die, is NaN and not `known`.
    """

    low: float
    high: float
    kind: Kind
    patients: int | None
    among: float

    def __new__(
        cls,
        value: float = math.nan,
        low: float = math.nan,
        high: float = math.nan,
        kind: Kind = "mean",
        patients: int | None = None,
        among: float = 1.0,
    ) -> Self:
        estimate = super().__new__(cls, value)
        vars(estimate).update(low=float(low), high=float(high), kind=kind, patients=patients, among=float(among))
        return estimate

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("an Estimate cannot be changed")

    @property
    def value(self) -> float:
        return float(self)

    @property
    def known(self) -> bool:
        return not math.isnan(self)

    @property
    def margin(self) -> float:
        """The longer side of the interval."""
        return max(self.high - self, self - self.low)

    def to_dict(self) -> dict[str, Any]:
        return {"value": plain(self.value), "low": plain(self.low), "high": plain(self.high)}

    def __repr__(self) -> str:
        return f"Estimate(value={self.value:.6g}, low={self.low:.6g}, high={self.high:.6g})"


def wilson(share: float, patients: float) -> tuple[float, float]:
    """Wilson's interval for a chance, which stays honest near 0 and 1."""
    prior = Z_95**2 / patients
    centre = (share + prior / 2) / (1 + prior)
    half = math.sqrt(prior * share * (1 - share) + prior**2 / 4) / (1 + prior)
    return (centre - half if share > 0 else 0.0), (centre + half if share < 1 else 1.0)


def student_95(freedom: float) -> float:
    """How many standard errors make a 95% interval for a mean. The series is within 0.1% from 3 degrees up."""
    if freedom < 3:
        return 12.7062 if freedom < 2 else 4.3027
    return Z_95 + 2.372271 / freedom + 2.822499 / freedom**2 + 2.555850 / freedom**3 + 1.589534 / freedom**4
