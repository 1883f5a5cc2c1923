from sawbones import Outcome, procedure, roll


@procedure
def bleed_out(skill: int = 12, hp: int = 8) -> Outcome:
    """Lose d3 hit points a round until a check on skill passes."""
    rounds = 0
    while roll("d20", "stop the bleeding") > skill:
        rounds += 1
        hp -= roll("d3")
        if hp <= 0:
            return Outcome(cause="blood loss", rounds=rounds)
    return Outcome(rounds=rounds, hp=hp)
