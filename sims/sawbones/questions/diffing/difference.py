"""How one field differs between two runs."""

from dataclasses import dataclass
from typing import Any

from sawbones.questions.asking.change import Change, change_between
from sawbones.questions.asking.spreads import Lack, gaps_between, moved, tolerance
from sawbones.results.estimate import Estimate
from sawbones.results.result import Result


@dataclass(frozen=True)
class Difference:
    procedure: str
    parameter: str
    """Empty where both versions are as they stand."""
    setting: Any
    field: str
    moved: float
    """The least share of patients who must end with another value of the field (the total variation distance)."""
    metric: str
    """The figure that shows it best, such as survival, days or "infection == 'major'"."""
    change: Change

    def to_dict(self) -> dict[str, Any]:
        where = {
            name: getattr(self, name) for name in ("procedure", "parameter", "setting", "field", "moved", "metric")
        }
        change = self.change
        figures = {"before": change.before.value, "after": change.after.value, "change": change.value}
        return where | figures | {"change_low": change.low, "change_high": change.high}


def difference_in(old: Result, new: Result, field: str) -> tuple[float, str, Change] | None:
    """The share that moved, and the figure that shows it. None if it is within rounding, or within noise."""
    gaps = gaps_between(old, new, field)
    exact = old.exact and new.exact
    if moved(gaps) <= tolerance(old, new):
        return None
    value = max(gaps, key=lambda each: (each is not Lack.UNFINISHED, round(abs(gaps[each]), 12), each is True))
    if abs(gaps[value]) <= tolerance(old, new) < abs(gaps[Lack.UNFINISHED]):
        return moved(gaps), "unfinished", change_between(_unfinished(old), _unfinished(new))
    condition = f"{field} is None" if value is Lack.MISSING else f"{field} == {value!r}"
    if value is not Lack.MISSING and (old[field].share < 1 or new[field].share < 1):
        condition = f"{field} is not None and {condition}"
    numbers = old[field].is_numeric and new[field].is_numeric and len(old[field]) and len(new[field])
    metrics = ["survival" if field == "survived" else field] * bool(numbers) + [condition]
    changes = {metric: change_between(old.metric(metric), new.metric(metric)) for metric in metrics}
    shown = next((metric for metric in metrics if changes[metric].sure), metrics[-1] if exact else None)
    return None if shown is None else (moved(gaps), shown, changes[shown])


def _unfinished(result: Result) -> Estimate:
    return Estimate(result.unfinished, result.unfinished, result.unfinished, "chance", result.patients)
