"""How long a treated injury takes to heal."""

from dataclasses import dataclass, field
from math import ceil
from typing import Annotated, Literal

from sawbones.language import Bands

from .kinds import from_game, stand_in
from .maneuvers import Game
from .patient import Body, Severity

Tissue = Literal["skin", "bone", "muscle", "organ", "nerve"]

BASE_DAYS: dict[Tissue, dict[Severity, int]] = {
    "skin": {"light": 1, "medium": 5, "severe": 8},
    "bone": {"light": 2, "medium": 8, "severe": 20},
    "muscle": {"light": 3, "medium": 12, "severe": 24},
    "organ": {"light": 4, "medium": 20, "severe": 40},
    "nerve": {"light": 5, "medium": 30, "severe": 50},
}
FACTORS = Bands({-26: 3.0, 15: 2.0, 35: 1.5, 65: 1.0, 90: 0.75}, above=0.5)

QUICKER = Bands({-26: 2.0, 15: 1.5, 35: 1.0, 65: 0.75, 90: 0.5}, above=0.25)
SLOWER = Bands({-26: 4.0, 15: 3.0, 35: 2.0, 65: 1.5, 90: 1.0}, above=0.75)


def base_days_times(factor: float) -> dict[Tissue, dict[Severity, int]]:
    return {tissue: {grade: ceil(days * factor) for grade, days in row.items()} for tissue, row in BASE_DAYS.items()}


@dataclass(frozen=True)
class Recovery:
    recovery_table: Annotated[
        dict[Tissue, dict[Severity, int]],
        stand_in(
            "Base days of recovery, by tissue and severity",
            range=(0, 1000),
            plausible=(base_days_times(0.75), base_days_times(1.5)),
        ),
    ] = field(default_factory=BASE_DAYS.copy)
    recovery_factors: Annotated[
        Bands[float],
        stand_in(
            "What the base days are multiplied by, for each recovery roll", range=(0, 100), plausible=(QUICKER, SLOWER)
        ),
    ] = FACTORS
    recovery_chart: Annotated[
        Bands[dict[str, int]] | None,
        from_game(
            "Days for each recovery roll, in columns such as bone_medium, for entering the published chart"
            " (default: base days times the factor)",
            range=(0, 1000),
        ),
    ] = None

    def days(self, tissue: Tissue, severity: Severity, body: Body, game: Game) -> int:
        total = game.open_ended("recovery") + body.con_bonus
        if self.recovery_chart is not None:
            return self.recovery_chart[total][f"{tissue}_{severity}"]
        return whole_days(self.recovery_table[tissue][severity] * self.recovery_factors[total])


def whole_days(days: float) -> int:
    return ceil(round(days, 9))  # 10 x 1.1 is a hair over 11
