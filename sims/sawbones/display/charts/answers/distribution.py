"""One field, drawn by itself: `result["hp"].plot()`."""

from collections.abc import Iterator

from sawbones.display import words
from sawbones.display.charts.chart import Chart, Footer
from sawbones.display.charts.spread import field_chart
from sawbones.language.errors import InputError
from sawbones.results.distribution import Distribution


def charts(spread: Distribution) -> Iterator[Chart]:
    if not spread:
        raise InputError(f"No patient has {spread.name} here, so there is nothing to draw.")
    patients = spread.share.patients
    yield field_chart(spread, Footer("", words.counted(patients, "patient") if patients else "exact"))
