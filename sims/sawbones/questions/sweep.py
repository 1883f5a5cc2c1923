"""How do the odds go with some parameters?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sawbones.questions.asking.basis import Basis
from sawbones.results.estimate import Estimate
from sawbones.results.plain import plain
from sawbones.results.result import Result
from sawbones.results.showable import Showable
from sawbones.running.scenario import Scenario

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Cell:
    settings: Mapping[str, Any]
    """Each swept parameter's value, as in `Sweep.over`."""
    result: Result | None
    problem: str = ""
    """Why there is no result: the combination is illegal, or the rule fails there."""

    def metric(self, metric: str) -> Estimate:
        """Not `known` where there is no result."""
        return self.result.metric(metric) if self.result else Estimate()


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Showable):
    scenario: Scenario
    """What the cells share."""
    over: Mapping[str, tuple[Any, ...]]
    """Each swept parameter's values in order, as numbers, bools or text."""
    metrics: tuple[str, ...]
    """The headline first."""
    cells: Sequence[Cell]
    """Every combination. The last parameter changes fastest."""
    basis: Basis

    @property
    def frame(self) -> "DataFrame":
        """A column for each parameter, then metric, value, low, high, and `problem` if any cell has one."""
        from pandas import DataFrame

        return DataFrame(self._rows()).astype(dict.fromkeys(("value", "low", "high"), float))

    def to_dict(self) -> dict[str, Any]:
        shared = {name: value for name, value in self.scenario.parameters.items() if name not in self.over}
        summary = {"procedure": self.scenario.name, "parameters": shared, **self.basis.to_dict()}
        return dict(plain(summary | {"over": self.over, "metrics": self.metrics, "rows": self._rows()}))

    def __repr__(self) -> str:
        return f"<Sweep of {self.scenario.name} over {', '.join(self.over)}: {len(self.cells):,} cells>"

    def _rows(self) -> list[dict[str, Any]]:
        marked = any(cell.problem for cell in self.cells)
        mark = "problem_" if "problem" in self.over else "problem"
        return [
            {**cell.settings, "metric": metric, **cell.metric(metric).to_dict()}
            | ({mark: cell.problem or None} if marked else {})
            for cell in self.cells
            for metric in self.metrics
        ]
