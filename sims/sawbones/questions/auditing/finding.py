"""One thing that may be wrong with a rule."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

from sawbones.language.errors import Place

Kind = Literal["error", "endless loop", "help that harms", "certain death", "cliff", "no effect", "unreached branch"]
KINDS: tuple[Kind, ...] = get_args(Kind)
"""The gravest first."""


@dataclass(frozen=True)
class Finding:
    kind: Kind
    parameter: str
    """"" if it is about the scenario as it stands, or about a line."""
    message: str
    command: str
    """The command that shows it."""
    values: tuple[Any, ...] = ()
    """The parameter's values where it shows: the two sides of a step, or all those of a stretch."""
    metric: str = ""
    place: Place | None = None
