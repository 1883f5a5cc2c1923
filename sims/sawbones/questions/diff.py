"""Did a revision change anything that was not intended?"""

from collections.abc import Sequence
from dataclasses import dataclass

from sawbones.questions.asking.basis import Basis
from sawbones.questions.diffing.difference import Difference
from sawbones.results.showable import Showable


@dataclass(frozen=True, eq=False, repr=False)
class Diff(Showable):
    names: tuple[str, str]
    """The old version's, and the new one's."""
    differences: Sequence[Difference]
    """The largest first."""
    basis: Basis

    @property
    def largest(self) -> list[Difference]:
        """The largest difference in each field of each procedure, the largest first."""
        firsts: dict[tuple[str, str], Difference] = {}
        for each in self.differences:
            firsts.setdefault((each.procedure, each.field), each)
        return list(firsts.values())
