"""A goal, such as "survival >= 95%"."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Goal:
    metric: str
    sign: str
    """>=, >, <=, < or ==."""
    target: float
    text: str
