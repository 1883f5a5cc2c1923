"""What changing one parameter at a time does: the shape that `levers` and `rulings` share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sawbones.questions.asking.basis import Basis, Skipped
from sawbones.questions.asking.change import Change
from sawbones.results.estimate import Estimate
from sawbones.results.plain import plain
from sawbones.results.result import Result
from sawbones.results.showable import Showable
from sawbones.running.scenario import Scenario
from sawbones.running.values import spelt

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Effect:
    parameter: str
    setting: Any
    """The value that was tried, as a number, a bool or text. A whole table is "mildest" or "harshest"."""
    scenario: Scenario
    changes: Mapping[str, Change]
    """For each metric."""

    @property
    def change(self) -> Change:
        """In the first metric, which effects are ranked by."""
        return next(iter(self.changes.values()))

    @property
    def label(self) -> str:
        return f"{self.parameter}={spelt(self.setting)}"


@dataclass(frozen=True, eq=False, repr=False)
class Effects(Showable):
    result: Result
    """The scenario as it stands."""
    metrics: tuple[str, ...]
    effects: Sequence[Effect]
    """Ranked."""
    skipped: Sequence[Skipped]
    guessed: tuple[str, ...]
    """The parameters that declare no step or range, so that steps around their value were tried."""
    basis: Basis

    @property
    def scenario(self) -> Scenario:
        return self.result.scenario  # type: ignore[no-any-return]

    @property
    def baseline(self) -> Estimate:
        """The first metric, as the scenario stands."""
        return self.result.metric(self.metrics[0])

    @property
    def frame(self) -> "DataFrame":
        """parameter, setting, metric, change, change_low, change_high."""
        from pandas import DataFrame, Series

        rows = [(effect, metric, effect.changes[metric]) for metric in self.metrics for effect in self.effects]
        columns: dict[str, Any] = {
            "parameter": Series([effect.parameter for effect, _, _ in rows], dtype=str),
            "setting": Series([effect.setting for effect, _, _ in rows], dtype=object),
            "metric": Series([metric for _, metric, _ in rows], dtype=str),
        }
        for column, part in {"change": "value", "change_low": "low", "change_high": "high"}.items():
            columns[column] = Series([getattr(change, part) for _, _, change in rows], dtype=float)
        return DataFrame(columns)

    def to_dict(self) -> dict[str, Any]:
        summary = {
            "procedure": self.scenario.name,
            "parameters": self.scenario.parameters,
            **self.basis.to_dict(),
            "baseline": {metric: self.result.metric(metric) for metric in self.metrics},
            "effects": [
                {"parameter": effect.parameter, "setting": effect.setting, "metric": metric}
                | effect.changes[metric].to_dict()
                for metric in self.metrics
                for effect in self.effects
            ],
            "guessed": self.guessed,
            "skipped": self.skipped,
        }
        return dict(plain(summary))

    def __repr__(self) -> str:
        first = f": {self.effects[0].label} first" if self.effects else ""
        return f"<{type(self).__name__} of {self.scenario.name}{first}>"
