"""Metrics: the single figures that scenarios are compared on."""

from collections.abc import Iterable
from typing import NamedTuple

from sawbones.results.expressions import Expression


class Named(NamedTuple):
    label: str
    fields: tuple[str, ...]
    higher_is_better: bool


NAMED_METRICS = {
    "survival": Named("Survival", ("survived",), True),
    "success": Named("Success", ("success",), True),
    "infection": Named("Infection", ("infection",), False),
    "recovery_days": Named("Recovery days", ("days", "recovered"), False),
}


def as_metrics(metrics: str | Iterable[str]) -> tuple[str, ...]:
    """One metric or several, each once, and each checked as far as can be done before a run."""
    texts = [Expression(each).text for each in ([metrics] if isinstance(metrics, str) else metrics)]
    return tuple(dict.fromkeys(texts))


def fields_for(metrics: Iterable[str]) -> tuple[str, ...]:
    """The fields that a run must keep to give these metrics. Fewer fields make a faster run."""
    needed = (NAMED_METRICS[each].fields if each in NAMED_METRICS else Expression(each).names for each in metrics)
    return tuple(dict.fromkeys(name for names in needed for name in names))


def label_of(metric: str) -> str:
    return NAMED_METRICS[metric].label if metric in NAMED_METRICS else metric
