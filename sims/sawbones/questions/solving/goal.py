"""A goal, such as "survival >= 95%"."""

import re
from dataclasses import dataclass

from sawbones.language.errors import InputError
from sawbones.questions.asking.change import SURE, rounding
from sawbones.results.estimate import Estimate
from sawbones.results.expressions import Expression
from sawbones.results.metrics import NAMED_METRICS
from sawbones.running.values import number_in

_GOAL = re.compile(r"(.*[^<>=!])(>=|<=|==|≥|≤|>|<|=)([^<>=%]+)(%?)\s*", re.DOTALL)
_SIGNS = {"≥": ">=", "≤": "<=", "=": "=="}
_EXAMPLES = '"survival >= 95%", "recovery_days <= 30" or "(survived and days <= 42) >= 50%"'


@dataclass(frozen=True)
class Goal:
    metric: str
    sign: str
    """>=, >, <=, < or ==."""
    target: float
    text: str

    def shortfall(self, figure: float) -> float:
        """How far a figure is from the target. Less is better, and it is negative past the target."""
        if self.sign == "==":
            return abs(figure - self.target)
        return self.target - figure if self.sign.startswith(">") else figure - self.target

    def doubt(self, figure: Estimate) -> tuple[float, float]:
        """The least and the greatest shortfall that noise and rounding allow."""
        margin = rounding(figure) + (0 if figure.patients is None else SURE * figure.margin)
        return self.shortfall(figure) - margin, self.shortfall(figure) + margin

    def verdict(self, figure: Estimate) -> bool | None:
        """Whether a figure meets the goal, or None if noise could have put it on either side."""
        if not figure.known:
            return False
        least, most = self.doubt(figure)
        if most < 0 or least > 0:
            return most < 0
        return self.sign.endswith("=") if figure.patients is None else None

    def check_scale(self, figure: Estimate) -> None:
        if figure.kind == "chance" and not 0 <= self.target <= 1:
            way_out = f"Write {self.target:g}% for a percentage." if 1 < self.target <= 100 else "Give one in between."
            raise InputError(f'In "{self.text}", {self.metric} is a chance, from 0 to 100%. {way_out}')


def read_goal(text: str) -> Goal:
    parts = _GOAL.fullmatch(text) if isinstance(text, str) else None
    target = number_in(parts[3]) if parts else None
    if parts is None or target is None:
        raise InputError(f"Cannot read the goal {text!r}. Compare a metric with a number, as in {_EXAMPLES}.")
    metric = parts[1].strip()
    metric = metric.lower() if metric.lower() in NAMED_METRICS else Expression(metric).text
    if metric not in NAMED_METRICS and {"survival", "recovery_days"} & {*Expression(metric).names}:
        raise InputError(f"A goal has one metric, which stands alone, as in {_EXAMPLES}. For several, use sweep.")
    return Goal(metric, _SIGNS.get(parts[2], parts[2]), target / 100 if parts[4] else target, " ".join(text.split()))
