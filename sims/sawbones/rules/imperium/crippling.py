"""The whole road from a crippling injury: first aid, the journey, the theatre and the sickbed."""

from dataclasses import dataclass
from typing import Annotated

from sawbones.language import Dice, Died, Origin, Outcome, Param, procedure, roll

from .care import Care, MedicSagacity
from .conventions import Conventions
from .major import DelayHours, MajorSurgery, repair
from .patient import HitPoints, Patient, Toughness, note_hp_above_toughness
from .resting import Comfort, rest_until_full
from .stabilising import Emergency, make_stable
from .surgery import Team, check_team


@dataclass(frozen=True)
class Journey:
    medic_sagacity: MedicSagacity = 50
    delay_hours: DelayHours = 2
    stabilised: Annotated[bool, Param("The injury has been stabilised already", origin=Origin.TEXT, helps="higher")] = (
        False
    )
    field_modifier: Annotated[
        int,
        Param(
            "The GM's modifier to stabilising; `modifier` is for the surgery alone",
            range=(-100, 100),
            plausible=(-40, 20),
            step=10,
            origin=Origin.TEXT,
            helps="higher",
        ),
    ] = 0
    reopen_chance: Annotated[
        int,
        Param(
            "The percent chance, each hour before surgery, that the wound reopens",
            range=(0, 100),
            plausible=(25, 75),
            step=10,
            origin=Origin.TEXT,
            helps="lower",
        ),
    ] = 50
    reopen_damage: Annotated[
        int,
        Param(
            "The dice of damage that a reopening does",
            range=(0, 30),
            plausible=(0, 3),
            step=1,
            origin=Origin.STAND_IN,
            helps="lower",
        ),
    ] = 1
    reopen_die: Annotated[
        Dice,
        Param("Each of those dice", range=(0, 100), plausible=("d3", "d10"), origin=Origin.STAND_IN, helps="lower"),
    ] = Dice("d6")


def reach_theatre(patient: Patient, journey: Journey, emergency: Emergency, care: Care) -> None:
    """In any hour the wound may reopen, do its damage again, and need stabilising afresh."""
    score = journey.medic_sagacity + journey.field_modifier
    if not journey.stabilised:
        make_stable(patient, score, emergency, care)
    for _ in range(journey.delay_hours):
        if roll("d100", "reopening") <= journey.reopen_chance:
            patient.reopened += 1
            damage = sum(roll(journey.reopen_die, "reopening damage") for _ in range(journey.reopen_damage))
            patient.lose(damage, cause="wound")
            make_stable(patient, score, emergency, care)


@procedure(
    title="A crippling injury, from the field to recovery",
    headline="survival",
    success="the injury is repaired and hit points are full",
    leaves_out="reopening once surgery has begun, a medic's daily help, and the Insanity of the injury itself",
    notes=note_hp_above_toughness,
    check=check_team,
)
def crippling_injury(
    journey: Journey = Journey(),
    team: Team = Team(),
    toughness: Toughness = 50,
    hp: HitPoints = 30,
    emergency: Emergency = Emergency(),
    surgery: MajorSurgery = MajorSurgery(),
    care: Care = Care(),
    comfort: Comfort = Comfort(),
    rest_overlaps_recovery: Annotated[
        bool, Param("The days of recovery from surgery are also days of bed rest", origin=Origin.RULING, helps="higher")
    ] = True,
    rules: Conventions = Conventions(),
) -> Outcome:
    """Stabilise a crippling injury, reach a surgeon, operate, and rest in bed until hit points are full."""
    patient = Patient(rules, hp)
    try:
        reach_theatre(patient, journey, emergency, care)
        recovery = repair(patient, journey.delay_hours, surgery, team, care)
        rest_until_full(patient, toughness, comfort)
    except Died as death:
        return Outcome(cause=death.cause, success=False, days=patient.days, reopened=patient.reopened)
    days = max(recovery, patient.days) if rest_overlaps_recovery else recovery + patient.days
    return Outcome(success=True, days=days, reopened=patient.reopened)
