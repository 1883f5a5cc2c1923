"""Which reading of the text matters?"""

from dataclasses import dataclass
from typing import Any

from sawbones.questions.asking.effects import Effects
from sawbones.results.estimate import Estimate


@dataclass(frozen=True, eq=False, repr=False)
class Rulings(Effects):
    """An effect for each other option of a ruling and each end of a stand-in's range, the largest first."""

    @property
    def span(self) -> tuple[Estimate, Estimate]:
        """The lowest and the highest that the first metric goes, with one reading changed at a time."""
        figures = [self.baseline, *(effect.change.after for effect in self.effects if effect.change.size)]
        return min(figures), max(figures)

    def to_dict(self) -> dict[str, Any]:
        low, high = self.span
        return super().to_dict() | {"span": {"metric": self.metrics[0], "low": low.to_dict(), "high": high.to_dict()}}
