"""How one field differs between two runs."""

from dataclasses import dataclass
from typing import Any

from sawbones.questions.asking.change import Change


@dataclass(frozen=True)
class Difference:
    procedure: str
    parameter: str
    """"" where both versions are as they stand."""
    setting: Any
    field: str
    moved: float
    """The least share of patients who must end with another value of the field (the total variation distance)."""
    metric: str
    """The figure that shows it best, such as survival, days or "infection == 'major'"."""
    change: Change
