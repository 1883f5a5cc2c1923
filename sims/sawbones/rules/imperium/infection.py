"""Treat Infection or Poison."""

from collections.abc import Iterator, Mapping

from sawbones.language import Outcome, procedure

from .care import Attempts, Care, MedicSagacity
from .conventions import Conventions
from .patient import UnusedToughness


def notes(values: Mapping[str, object]) -> Iterator[str]:
    if values["equipped"]:
        yield "After a cure, the malady's penalties wear off gradually."
    else:
        yield "Without the right equipment or medicine, no try can be made."


@procedure(
    title="Treat infection or poison",
    headline="success",
    success="the malady is cured",
    leaves_out="the harm that the infection, disease or poison does until it is cured",
    notes=notes,
)
def treat_infection(
    sagacity: MedicSagacity = 50,
    attempts: Attempts = 3,
    care: Care = Care(),
    toughness: UnusedToughness = 50,
    rules: Conventions = Conventions(),
) -> Outcome:
    """A medic spends a round on each try to cure an infection, sepsis, a disease or a poison."""
    if not care.equipped:
        return Outcome(success=False, rounds=0)
    for rounds in range(1, attempts + 1):
        if rules.test(care.target(sagacity + care.modifier, care.trained), "treat").passed:
            return Outcome(success=True, rounds=rounds)
    return Outcome(success=False, rounds=attempts)
