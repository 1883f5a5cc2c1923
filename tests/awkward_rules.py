"""Rules whose charts are hard to draw well."""

from typing import Annotated, Literal

from sawbones import Died, Origin, Outcome, Param, procedure, roll

LONG = "an exceedingly slow and thoroughly disagreeable suppuration of the $5 or $6 stitches <b>in the stump</b>"


@procedure
def doomed() -> Outcome:
    return Outcome(cause="plague", days=roll("2d6"))


@procedure
def doomed_at_once() -> Outcome:
    raise Died("beheading")


@procedure
def nothing_happens() -> Outcome:
    return Outcome()


@procedure
def long_tail(odds: int = 5) -> Outcome:
    """Most are up in a week, and some take years."""
    days = roll("2d4")
    if roll("d100") <= odds:
        days += 30 * roll("d100")
    return Outcome(days=days, gold=days / 7 + 1 / roll("d12"))


@procedure
def undated_deaths() -> Outcome:
    if roll("d4") == 1:
        raise Died("shock")
    return Outcome(days=roll("3d6"))


@procedure(title=f"The $cost$ of {LONG}", success=f"the patient is rid of {LONG}")
def wordy(
    the_surgeons_skill_with_a_saw_after_a_long_night_at_the_inn: Annotated[int, Param(range=(0, 9), step=2)] = 4,
    place: Literal["a $2 tent", "the $3 back room of a harbour tavern of very ill repute", "x"] = "a $2 tent",
    reading: Annotated[
        Literal["as written", "as the second edition's errata would have it, more or less", "$\\frac$"],
        Param(origin=Origin.RULING),
    ] = "as written",
) -> Outcome:
    total = roll("d20", LONG) + the_surgeons_skill_with_a_saw_after_a_long_night_at_the_inn + len(place) // 9
    total += 0 if reading == "as written" else 3 if len(reading) > 9 else -3
    if total < 16:
        return Outcome(cause=f"{LONG}, of kind {total}\x07", days=total, success=False)
    return Outcome(days=total, success=True, a_field_whose_name_goes_on_for_far_longer_than_any_should=total * 10**7)
