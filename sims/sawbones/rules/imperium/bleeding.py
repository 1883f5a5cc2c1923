"""Bleeding, which comes in units that each cost a die of hit points a round."""

from typing import Annotated

from sawbones.language import Dice, Origin, Param, roll

from .patient import Patient

Bleeding = Annotated[
    int,
    Param(
        "Units of bleeding, each of which costs hit points every round",
        range=(0, 30),
        plausible=(1, 4),
        step=1,
        origin=Origin.TEXT,
        main=True,
        helps="lower",
    ),
]
BleedDie = Annotated[
    Dice,
    Param(
        "The hit points that one unit of bleeding costs in a round",
        range=(0, 100),
        plausible=("d2", "d4"),
        origin=Origin.TEXT,
        helps="lower",
    ),
]


def bleed(patient: Patient, units: int, die: Dice) -> None:
    """One round's loss of blood."""
    patient.lose(sum(roll(die, "bleeding") for _ in range(units)), cause="blood loss")
