"""The cross-check: the engines' distributions overlaid, and the estimate converging."""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np

from sawbones.display.answers.distribution import shown
from sawbones.display.charts.binning import Floats, bins_for
from sawbones.display.charts.chart import Chart, Key, Panel, footer
from sawbones.display.charts.histogram import draw_bars, histogram_axes
from sawbones.display.charts.metrics import amount, axis_label, extent, subject, unit_of
from sawbones.display.charts.notice import notice_panel
from sawbones.display.charts.sheet import Sheet, tick_label
from sawbones.display.charts.spread import has_shape
from sawbones.questions.verify import Verification
from sawbones.results.distribution import Distribution

_MOST_BINS, _MOST_NAMES = 20, 6


def charts(check: Verification) -> Iterator[Chart]:
    reference = (
        "exact" if "exact" in check.results else max(check.results, key=lambda e: check.results[e].patients or 0)
    )
    result = check.results[reference]
    field = max(result.fields, key=lambda name: (has_shape(result[name]), name == "days", len(result[name])))
    spreads = {engine: each[field] for engine, each in check.results.items() if engine != reference}
    keys = [Key(engine, index) for index, engine in enumerate(spreads)]
    failed = sum(not each.passed for each in check.checks)
    title = f"The engines agree: all {len(check.checks)} checks passed"
    if failed:
        title = f"The engines disagree: {failed} of {len(check.checks)} checks failed"
    subtitle = f"The {reference} engine's figures are the bars, and the others' are the marks."
    runs = ", ".join(f"{engine} {each.patients:,}" for engine, each in check.results.items() if each.patients)
    panels = [Panel(partial(_overlay, result[field], spreads), 20)] if result[field] else []
    shows = f"The spread of {field} on each engine"
    if result.metric(check.metrics[0]).known:
        panels.append(Panel(partial(_convergence, check, reference), 18))
        shows += f", and {check.metrics[0]} from more and more patients"
        subtitle = subtitle.replace("the bars", "the bars and the dashed line")
    panels = panels or [notice_panel("Nobody finishes, so there are no figures to draw.")]
    under = footer(check.scenario, f"patients: {runs}; seed {check.seed}")
    yield Chart("engines", title, subtitle, shows, under, panels, keys=[Key(reference, "partial"), *keys])


def _overlay(reference: Distribution, others: Mapping[str, Distribution], sheet: Sheet) -> None:
    sheet.heading(f"The spread of {reference.name} on each engine")
    spreads = [reference, *others.values()]
    if has_shape(reference):
        bins = bins_for(np.array(list(reference), float), reference.probabilities, _MOST_BINS)
        shares = np.array([bins.shares(np.array(list(each), float), each.probabilities) for each in spreads])
        label = "Days" if reference.name == "days" else reference.name
        centres, width = histogram_axes(sheet, bins, shares.max(0), label, "patients"), bins.width
        draw_bars(sheet, bins, centres, shares[0], "partial")
    else:
        values = sorted(reference, key=reference.__getitem__, reverse=True)[:_MOST_NAMES]
        shares = np.array([[each.chance_of([value]) for value in values] for each in spreads], float)
        centres, width = np.arange(len(values), dtype=float), 0.6
        sheet.ax.bar(centres, shares[0], width, **sheet.fill("partial"))
        sheet.ax.set_xlim(-0.6, len(values) - 0.4)
        sheet.names("x", [shown(value) for value in values])
        sheet.scale("y", 0, min(1, 1.1 * shares.max()), "percent", "Share of patients")
        sheet.grid("y")
    for index, heights in enumerate(shares[1:]):
        _dots(sheet, centres + width * 0.75 * ((index + 0.5) / len(others) - 0.5), heights, index)


def _dots(sheet: Sheet, places: Floats, heights: Floats, series: int) -> None:
    look = sheet.line(series, linestyle="", clip_on=False, zorder=3)
    sheet.ax.plot(places[heights > 0], heights[heights > 0], **look)


def _convergence(check: Verification, reference: str, sheet: Sheet) -> None:
    metric, ax = check.metrics[0], sheet.ax
    truth, figures = check.results[reference].metric(metric), list(check.convergence.values())
    sheet.heading(f"More patients narrow the 95% interval of {subject(metric, figures)}")
    places = np.log10(list(check.convergence))
    ax.set_xlim(np.floor(places[0]) - 0.2, places[-1] + 0.2)
    powers = range(int(places[0]), int(places[-1]) + 1)
    sheet.names("x", [tick_label(10**power, "whole") for power in powers], powers, widest=np.inf)
    sheet.label("x", "Patients")
    sheet.scale("y", *extent([truth, *figures]), unit_of(figures), axis_label(metric, figures))
    sheet.grid("y")
    values, lows, highs = np.array([(each.value, each.low, each.high) for each in figures]).T
    series = [engine for engine in check.results if engine != reference]
    look = sheet.line(series.index("cohort") if "cohort" in series else len(series))
    ax.fill_between(places, lows, highs, color=look["color"], alpha=0.2, linewidth=0)
    ax.plot(places, values, clip_on=False, **look)
    if truth.known:
        ax.axhline(truth, color=sheet.theme.ink, linewidth=0.9, linestyle=(0, (5, 2)))
        text = f"{reference}\n{amount(metric, truth)}"
        sheet.write(text, (1, truth), (0.5, 0), sheet.bold, xycoords=("axes fraction", "data"), va="center")
