"""Is one choice, or one rule, better than another?"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sawbones.questions.asking.basis import Basis
from sawbones.questions.asking.change import Change, change_between, no_change
from sawbones.results.plain import plain
from sawbones.results.result import Result
from sawbones.results.showable import Showable

if TYPE_CHECKING:
    from pandas import DataFrame

_COLUMNS = ["scenario", "metric", "value", "low", "high", "change", "change_low", "change_high", "tie"]


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Showable):
    names: tuple[str, ...]
    """What sets each scenario apart, such as "sterile=yes". No two are alike."""
    results: tuple[Result, ...]
    metrics: tuple[str, ...]
    """The headline first."""
    unshared: tuple[str, ...]
    """The named metrics that only some of the procedures give."""
    basis: Basis

    def change(self, metric: str, position: int = 1) -> Change:
        """From the first scenario to the one at `position`."""
        first = self.results[0].metric(metric)
        return change_between(first, self.results[position].metric(metric)) if position else no_change(first)

    @property
    def frame(self) -> "DataFrame":
        """scenario, metric, value, low, high, change, change_low, change_high, tie."""
        from pandas import DataFrame

        return DataFrame(self._rows(), columns=_COLUMNS).astype(dict.fromkeys(_COLUMNS[2:-1], float))

    def to_dict(self) -> dict[str, Any]:
        scenarios = [
            {"name": name, **result.provenance, "unfinished": result.unfinished}
            for name, result in zip(self.names, self.results, strict=True)
        ]
        summary = {"scenarios": scenarios, "metrics": self.metrics, "unshared": self.unshared, "rows": self._rows()}
        return dict(plain(self.basis.to_dict() | summary))

    def __repr__(self) -> str:
        return f"<Comparison of {' vs '.join(self.names)}>"

    def _rows(self) -> list[dict[str, Any]]:
        return [
            {"scenario": name, "metric": metric, **self.change(metric, position).to_dict()}
            for position, name in enumerate(self.names)
            for metric in self.metrics
        ]
