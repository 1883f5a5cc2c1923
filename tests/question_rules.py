"""House rules for the questions: sound ones, and ones with a fault planted."""

from typing import Annotated, Literal

from sawbones import Dice, Died, InputError, Origin, Outcome, Param, procedure, roll

Skill = Annotated[int, Param("Skill", range=(1, 19), step=2, main=True, helps="higher")]


def _legal(values):
    if values["dose"] > values["skill"]:
        raise InputError("The dose may not be above the skill.")


@procedure
def bleed_out(skill: int = 12, hp: int = 8) -> Outcome:
    rounds = 0
    while roll("d20") > skill:
        rounds += 1
        hp -= roll("d3")
        if hp <= 0:
            return Outcome(cause="blood loss", rounds=rounds)
    return Outcome(rounds=rounds, hp=hp)


@procedure(check=_legal)
def clinic(
    skill: Skill = 10,
    dose: Annotated[int, Param("Dose", range=(0, 3), step=1, main=True)] = 1,
    clean: Annotated[bool, Param("Clean", main=True, helps="higher")] = False,
    bed: Annotated[Literal["straw", "cot"], Param("Bed", main=True)] = "straw",
    ties: Annotated[Literal["pass", "fail"], Param("Ties", origin=Origin.RULING)] = "pass",
    rest: Annotated[Dice, Param("Rest", plausible=("d4", "d8"), origin=Origin.STAND_IN)] = "d6",
    frailty: Annotated[int, Param("Frailty", plausible=(0, 6), origin=Origin.STAND_IN, helps="lower")] = 2,
) -> Outcome:
    """Survival is (10 + skill + dose + 3 if clean + 5 on a cot - frailty - 1 if ties fail) in 40."""
    target = 10 + skill + dose + 3 * clean + 5 * (bed == "cot") - frailty - (ties == "fail")
    if roll("d40") > target:
        raise Died("fever")
    return Outcome(days=roll(rest))


@procedure
def check(skill: Skill = 10) -> Outcome:
    return Outcome(survived=roll("d20") <= skill)


@procedure
def window(dose: int = 1) -> Outcome:
    """Survival is 50%, but 90% at a dose of 7 and 100% from 15."""
    return Outcome(survived=roll("d10") <= (9 if dose == 7 else 10 if dose >= 15 else 5))


@procedure
def potency(share: Annotated[float, Param("Share", range=(0, 1), plausible=(0.1, 0.9))] = 0.5) -> Outcome:
    return Outcome(survived=roll("d1000") <= 1000 * share)


@procedure
def tonic(skill: Skill = 10, tonic: Annotated[bool, Param("Tonic", helps="higher")] = False) -> Outcome:
    return Outcome(survived=roll("d40") <= 10 + skill - tonic)


@procedure
def overconfident(skill: int = 10) -> Outcome:
    return Outcome(survived=roll("d40") <= 10 + skill - 2 * (skill >= 13))


@procedure
def threshold(skill: Annotated[int, Param("Skill", range=(1, 200))] = 50) -> Outcome:
    return Outcome(survived=roll("d1000") <= skill + 400 * (skill >= 137))


@procedure
def capped(skill: Skill = 10) -> Outcome:
    return Outcome(survived=roll("d20") <= min(skill, 15))


@procedure
def capped_but_scarred(skill: Skill = 10) -> Outcome:
    return Outcome(survived=roll("d20") <= min(skill, 15), scars=20 - skill)


@procedure
def forgotten(skill: Skill = 10, gauze: bool = False) -> Outcome:
    _bonus = gauze
    return Outcome(survived=roll("d20") <= skill)


@procedure
def gated(skill: Skill = 10, dosed: bool = False, dose: int = 2) -> Outcome:
    if dosed:
        skill += dose
    return Outcome(survived=roll("d40") <= skill)


@procedure
def hopeless(skill: Skill = 10) -> Outcome:
    return Outcome(survived=roll("d20") <= skill - 2)


@procedure
def retried(skill: Skill = 10) -> Outcome:
    while roll("d20") > skill - 1:
        pass
    return Outcome(survived=roll("d40") <= 10 + skill)


@procedure
def miracle(skill: Skill = 10) -> Outcome:
    check = roll("d20")
    if check > 20:
        return Outcome(cause="lightning")
    return Outcome(survived=check <= skill)


@procedure
def rare_branch(skill: Skill = 10) -> Outcome:
    if roll("d1000") == 1 and roll("d1000") == 1:
        return Outcome(cause="lightning")
    return Outcome(survived=roll("d20") <= skill)


@procedure
def divided(skill: Skill = 10) -> Outcome:
    return Outcome(survived=roll("d20") <= skill + 0 * (1 // (skill - 4)))


@procedure
def sprawling(bonus: int = 0) -> Outcome:
    """It has a billion states at once."""
    first, second, third = roll("d1000"), roll("d1000"), roll("d1000")
    return Outcome(survived=(first * second + third * first + second * third) % 100 < 50 + bonus)
