"""Sawbones: the odds of survival, infection and recovery under the medical rules of tabletop games."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    pass

# Names load on first use, so that a command pays only for what it needs.
_HOMES = {
    "Bands": "language",
    "Dice": "language",
    "Died": "language",
    "Origin": "language",
    "Outcome": "language",
    "Param": "language",
    "procedure": "language",
    "roll": "language",
    "InputError": "language.errors",
    "LimitError": "language.errors",
    "RuleError": "language.errors",
    "SawbonesError": "language.errors",
    "Distribution": "results.distribution",
    "Estimate": "results.estimate",
    "Result": "results.result",
    "Scenario": "running.scenario",
    "simulate": "running.simulate",
    "play": "running.play",
    "load_scenario": "files.scenario_file",
    "save_scenario": "files.scenario_file",
    "audit": "questions.audit",
    "compare": "questions.compare",
    "diff": "questions.diff",
    "levers": "questions.levers",
    "party": "questions.party",
    "rulings": "questions.rulings",
    "solve": "questions.solve",
    "sweep": "questions.sweep",
    "table": "questions.table",
    "verify": "questions.verify",
    "explore": "display.explore",
    "card": "report.card",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sawbones' has no attribute {name!r}")
    return getattr(import_module(f"sawbones.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
