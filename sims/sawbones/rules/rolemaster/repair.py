"""What makes a surgical repair hard, and what makes it fatal."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from .healer import Care
from .kinds import from_text, stand_in
from .maneuvers import Difficulty, Treatment

Operation = Literal["vessel", "muscle", "nerve", "reattach", "organ", "transplant"]

OPERATIONS: dict[Operation, Difficulty] = {
    "vessel": "very_hard",
    "muscle": "very_hard",
    "nerve": "absurd",
    "reattach": "insane",
    "organ": "extremely_hard",
    "transplant": "absurd",
}


@dataclass(frozen=True)
class Repair:
    operation_table: Annotated[
        dict[Operation, Difficulty], from_text("Difficulty of each operation in its simplest form")
    ] = field(default_factory=OPERATIONS.copy)
    botched_at: Annotated[
        int,
        stand_in(
            "A repair kills on this total or less, with every modifier",
            range=(-500, 49),
            plausible=(-76, 4),
            step=10,
            helps="lower",
        ),
    ] = -26

    def begin(self, care: Care, operation: Operation) -> Treatment:
        return care.treatment(care.healer.surgery_bonus(), self.operation_table[operation])
