"""Is this rule broken?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sawbones.questions.asking.basis import Basis, Skipped
from sawbones.questions.auditing.finding import Finding
from sawbones.questions.sweep import Sweep
from sawbones.results.plain import plain
from sawbones.results.showable import Showable
from sawbones.running.scenario import Scenario

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class Audit(Showable):
    scenario: Scenario
    metrics: tuple[str, ...]
    """The headline first."""
    findings: Sequence[Finding]
    """The gravest kinds first."""
    curves: Mapping[str, Sweep]
    """For each parameter that was varied, the values tried and their figures."""
    skipped: Sequence[Skipped]
    guessed: tuple[str, ...]
    """The parameters that declare no range, so that steps around their value were tried."""
    basis: Basis

    @property
    def frame(self) -> "DataFrame":
        """kind, parameter, message."""
        from pandas import DataFrame

        rows = [(each.kind, each.parameter, each.message) for each in self.findings]
        return DataFrame(rows, columns=["kind", "parameter", "message"], dtype=str)

    def to_dict(self) -> dict[str, Any]:
        summary = {
            "procedure": self.scenario.name,
            "parameters": self.scenario.parameters,
            **self.basis.to_dict(),
            "metrics": self.metrics,
            "findings": self.findings,
            "tried": {name: curve.over[name] for name, curve in self.curves.items()},
            "guessed": self.guessed,
            "skipped": self.skipped,
        }
        return dict(plain(summary))

    def __repr__(self) -> str:
        return f"<Audit of {self.scenario.name}: {len(self.findings)} findings>"
