"""What value of a parameter meets a goal?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sawbones.questions.asking.basis import Basis
from sawbones.questions.solving.goal import Goal
from sawbones.questions.sweep import Sweep
from sawbones.results.estimate import Estimate
from sawbones.results.plain import plain
from sawbones.results.showable import Showable
from sawbones.running.scenario import Scenario

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class Solution(Showable):
    parameter: str
    goal: Goal
    value: Any
    """The least value that meets the goal, or the nearest for `==`. None if it is out of reach."""
    best_at: Any
    """The least of the values tried at which the goal's metric is best."""
    tied: Sequence[Any]
    """The values that noise leaves undecided, and that could be the answer."""
    meeting: Sequence[Any]
    """Every value tried that meets the goal."""
    whole_range: bool
    """Whether every value that could have been the answer was tried."""
    curve: Sweep
    """Every value that was tried, in order."""

    @property
    def scenario(self) -> Scenario:
        return self.curve.scenario

    @property
    def basis(self) -> Basis:
        return self.curve.basis

    @property
    def figures(self) -> Mapping[Any, Estimate]:
        """The goal's metric at each value that was tried."""
        return {cell.settings[self.parameter]: cell.metric(self.goal.metric) for cell in self.curve.cells}

    @property
    def reached(self) -> Estimate | None:
        """The goal's metric at `value`."""
        return self.figures[self.value] if self.meeting else None

    @property
    def best(self) -> Estimate:
        """The goal's metric at `best_at`."""
        return self.figures[self.best_at]

    @property
    def tie(self) -> bool:
        return bool(self.tied)

    @property
    def frame(self) -> "DataFrame":
        """The parameter, metric, value, low, high: every value that was tried."""
        return self.curve.frame

    def to_dict(self) -> dict[str, Any]:
        names = ("parameter", "goal", "value", "reached", "best", "best_at", "tie", "tied", "meeting", "whole_range")
        return {name: plain(getattr(self, name)) for name in names} | self.curve.to_dict()

    def __repr__(self) -> str:
        found = f"{self.parameter}={self.value!r}" if self.meeting else "a tie" if self.tie else "out of reach"
        return f"<Solution of {self.goal.text}: {found}>"
