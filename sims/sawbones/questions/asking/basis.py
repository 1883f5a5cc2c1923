"""How an answer was worked out, and what it left out."""

from typing import Any, NamedTuple

from sawbones.engine.job import Engine


class Basis(NamedTuple):
    engine: Engine
    patients: int | None
    """For each scenario. None on `exact`."""
    seed: int | None
    fell_back: bool = False
    """Whether `exact` was tried first, and was out of reach for some or all of the scenarios."""

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()


class Skipped(NamedTuple):
    """Something that a question did not try."""

    parameter: str
    reason: str
