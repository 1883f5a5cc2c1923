"""Rules small enough that their odds can be worked out on paper."""

from sawbones import Died, Outcome, procedure, roll


@procedure(success="the wound closes")
def ward(hardy: int = 0) -> Outcome:
    """A quarter bleed out. Of the rest, half are infected, and a third of those badly, which kills half of them."""
    if roll("d4") + hardy == 1:
        return Outcome(cause="blood loss", days=0, success=False)
    wound = roll("d6")
    infection = "none" if wound <= 3 else "minor" if wound <= 5 else "major"
    if infection == "major" and roll("d2") == 1:
        return Outcome(cause="infection", infection=infection, days=3, success=False)
    return Outcome(infection=infection, days=7 * roll("d4"), hp=wound, success=True)


@procedure
def two_dice(bonus: int = 0, sides: int = 6) -> Outcome:
    first, second = roll(f"d{sides}"), roll(f"d{sides}")
    return Outcome(total=first + second + bonus, double=first == second, first=first)


@procedure
def stuck() -> Outcome:
    """A quarter die, half live, and a quarter never leave the loop."""
    fate = roll("d4")
    while fate == 4:
        roll("d6")
    if fate == 1:
        raise Died("shock")
    return Outcome(fate=fate)


@procedure
def rare_death(one_in: int = 1000) -> Outcome:
    if roll(f"d{one_in}") == 1:
        raise Died("bad luck")
    return Outcome(days=roll("d4"))


@procedure
def fragile(divisor: int = 1) -> Outcome:
    return Outcome(share=roll("d6") // divisor)
