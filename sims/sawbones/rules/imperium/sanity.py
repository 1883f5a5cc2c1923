"""What an implant costs the mind."""

from collections.abc import Iterator, Mapping
from typing import Annotated

from sawbones.language import Dice, Origin, Param, roll

from .care import Care
from .patient import Patient

Willpower = Annotated[
    int,
    Param(
        "The patient's Willpower",
        range=(1, 200),
        plausible=(30, 70),
        step=10,
        origin=Origin.BASE_GAME,
        main=True,
        helps="higher",
    ),
]
InsanityDie = Annotated[
    Dice,
    Param(
        "The Insanity points gained by failing the Willpower test",
        range=(0, 100),
        plausible=("1", "d6"),
        origin=Origin.TEXT,
        helps="lower",
    ),
]


def insanity_gained(patient: Patient, target: int, points: Dice, care: Care, trained: bool) -> int:
    """A Willpower test, once the implant is in."""
    if patient.rules.test(target, "Willpower").passed:
        return 0
    return care.harm(roll(points, "Insanity"), trained)


def notes(values: Mapping[str, object]) -> Iterator[str]:
    yield "The Insanity points of a survivor who fails the Willpower test outlast the recovery."
