"""The patient, and how badly they are hurt."""

from dataclasses import dataclass
from typing import Annotated, Literal

from sawbones.language import Died, Origin

from .kinds import amount, count, from_game, modifier

Severity = Literal["light", "medium", "severe"]


@dataclass(frozen=True)
class Body:
    hits: Annotated[
        int, from_game("Hits that the patient has left", range=(0, 200), plausible=(20, 120), step=10, helps="higher")
    ] = 60
    con: Annotated[
        int,
        from_game(
            "The Constitution stat; the patient dies on losing more than hits + con",
            range=(1, 200),
            plausible=(30, 100),
            step=10,
            helps="higher",
        ),
    ] = 60
    con_bonus: Annotated[
        int,
        modifier(
            "The Constitution bonus, already tripled, for resistance and recovery rolls",
            plausible=(-15, 30),
            origin=Origin.BASE_GAME,
        ),
    ] = 0


@dataclass
class Patient:
    body: Body
    damage: int = 0
    rounds: int = 0

    def lose(self, hits: int, cause: str) -> None:
        self.damage += hits
        if self.damage > self.body.hits + self.body.con:
            raise Died(cause)

    def bleed(self, rate: int, rounds: int) -> None:
        for _ in range(rounds):
            self.rounds += 1
            self.lose(rate, "blood loss")


@dataclass(frozen=True)
class Grading:
    """Where light injuries end, and medium ones. It also decides which treatments suit."""

    light_penalty: Annotated[
        int, amount("The worst penalty of a light injury", plausible=(10, 30), origin=Origin.BASE_GAME)
    ] = 20
    medium_penalty: Annotated[
        int, amount("The worst penalty of a medium injury", plausible=(40, 60), origin=Origin.BASE_GAME)
    ] = 50
    light_bleeding: Annotated[
        int, count("The worst bleeding of a light injury, and the most that First Aid stops", plausible=(4, 6))
    ] = 5
    medium_bleeding: Annotated[
        int, count("The worst bleeding of a medium injury, and the most that a tourniquet stops", plausible=(8, 12))
    ] = 10

    def severity(self, penalty: int, rate: int = 0) -> Severity:
        if penalty > self.medium_penalty or rate > self.medium_bleeding:
            return "severe"
        return "medium" if penalty > self.light_penalty or rate > self.light_bleeding else "light"
