"""Cards and Chips: a brain implant, which takes one minor operation."""

from typing import Annotated

from sawbones.language import Dice, Died, Origin, Outcome, Param, procedure

from .care import Care
from .conventions import Conventions
from .minor import MinorSurgery, operate_until_done
from .patient import HitPoints, Patient, UnusedToughness
from .sanity import InsanityDie, Willpower, insanity_gained, notes
from .surgery import Team, check_team


@procedure(
    title="Brain implant",
    headline="survival",
    success="the implant is in",
    leaves_out="regaining the hit points that failed operations cost: see imperium.rest",
    notes=notes,
    check=check_team,
)
def brain_implant(
    team: Team = Team(),
    hp: HitPoints = 50,
    willpower: Willpower = 50,
    willpower_bonus: Annotated[
        int,
        Param(
            "The bonus to the Willpower test for so small an implant",
            range=(-100, 100),
            plausible=(0, 30),
            step=10,
            origin=Origin.TEXT,
            helps="higher",
        ),
    ] = 20,
    insanity_die: InsanityDie = Dice("1"),
    surgery: MinorSurgery = MinorSurgery(),
    care: Care = Care(),
    toughness: UnusedToughness = 50,
    rules: Conventions = Conventions(),
) -> Outcome:
    """Put a card or a chip into the brain by minor surgery, at a slight risk to the patient's sanity."""
    patient = Patient(rules, hp)
    cause, insanity = "", 0
    try:
        operate_until_done(patient, 0, surgery, team, care)
        insanity = insanity_gained(patient, willpower + willpower_bonus, insanity_die, care, care.trained)
    except Died as death:
        cause = death.cause
    return Outcome(
        cause=cause,
        success=not cause,
        days=patient.days,
        operations=patient.operations,
        minutes=patient.time_on_table,
        hp=patient.hp,
        insanity=insanity,
    )
