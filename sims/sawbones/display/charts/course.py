"""The course over time: the shares dead, still ill and recovered, day by day."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from sawbones.display import words
from sawbones.display.answers.distribution import shown
from sawbones.display.charts.binning import Floats
from sawbones.display.charts.chart import Panel
from sawbones.display.charts.sheet import Sheet, spread_out
from sawbones.display.charts.style import PAPER
from sawbones.display.charts.timeline import Span, Timeline
from sawbones.results.result import Result

STILL_ILL = "Still ill"
_VISIBLE = 1e-12


class Band(NamedTuple):
    label: str
    role: str
    shares: Floats
    figure: str


def bands_of(result: Result, timeline: Timeline, span: Span) -> list[Band]:
    """From the bottom up. They add to 1 on every day."""

    def chance(share: float) -> str:
        return words.percent(result.chance_of(max(share, 0)))

    def dated(label: str, role: str, fate: str) -> Band:
        in_the_end = float(timeline.dated @ timeline.fates[fate])
        share = "all" if in_the_end > 1 - _VISIBLE else chance(in_the_end)
        figure = f"{share} in the end" if in_the_end else ""
        return Band(label, role, timeline.by(fate, span.days), figure)

    def constant(label: str, role: str, share: float) -> Band:
        return Band(label, role, np.full(len(span.days), share), chance(share) if share > _VISIBLE else "")

    below = [
        constant("Dead, day unknown", "undated", timeline.undated("dead")),
        dated("Dead", "bad", "dead"),
        dated("Alive, not recovered", "partial", "unmended"),
    ]
    above = [
        constant("Unfinished", "unknown", result.unfinished),
        constant("Alive, day unknown", "neutral", timeline.undated("recovered") + timeline.undated("unmended")),
        dated("Recovered", "good", "recovered"),
    ]
    ill = np.maximum(0, 1 - np.sum([band.shares for band in (*below, *above)], axis=0))
    left = ill[-1] - result.cut
    last = f"{chance(left) if left > 1e-9 else 'nobody'} on day {shown(span.days[-1])}"
    return [band for band in (*below, Band(STILL_ILL, "ill", ill, last), *above) if band.figure]


def course_panel(bands: Sequence[Band], span: Span, flags: Sequence[tuple[float, str]] = ()) -> Panel:
    """`flags` are days to mark, in order, each with its words."""

    def draw(sheet: Sheet) -> None:
        span.lay_out(sheet)
        sheet.scale("y", 0, 1, "percent", "Share of patients")
        floors = np.cumsum([np.zeros(len(span.days)), *(band.shares for band in bands)], axis=0)
        for band, floor, ceiling in zip(bands, floors, floors[1:], strict=False):
            sheet.ax.fill_between(span.days, floor, ceiling, step="post", label=band.label, **sheet.fill(band.role))
            if band.label == STILL_ILL:
                _name_within(sheet, band, span.days, floor, ceiling)
        for share in (0.2, 0.4, 0.6, 0.8):
            sheet.ax.axhline(share, color=PAPER, alpha=0.35, linewidth=0.6)
        _name_at_the_side(sheet, bands, (floors[:-1, -1] + floors[1:, -1]) / 2)
        if flags:
            sheet.flag(flags, zorder=2)

    return Panel(draw, 28)


def _name_at_the_side(sheet: Sheet, bands: Sequence[Band], middles: Floats) -> None:
    labels = []
    for band, middle in zip(bands, middles, strict=True):
        leader = {"arrowstyle": "-", "color": sheet.theme.faint, "linewidth": 0.6, "relpos": (0, 0), "patchA": None}
        how: dict[str, Any] = {"xycoords": "axes fraction", "va": "bottom"}
        name = sheet.write(band.label, (1, middle), font=sheet.bold, arrowprops=leader | {"shrinkA": 3}, **how)
        figure = sheet.write(band.figure, (1, middle), xycoords="axes fraction", va="top", color=sheet.theme.faint)
        labels.append((name, figure))

    def part_them() -> None:
        wanted = [sheet.place("y", middle) for middle in middles]
        centres = spread_out(wanted, [2.7 * sheet.em] * len(bands), sheet.length("y"))
        for (name, figure), was, now in zip(labels, wanted, centres, strict=True):
            name.set_position((1.3 * sheet.em, now - was))
            figure.set_position((1.3 * sheet.em, now - was - 0.1 * sheet.em))

    sheet.when_sized.append(part_them)


def _name_within(sheet: Sheet, band: Band, days: Floats, floor: Floats, ceiling: Floats) -> None:
    """The ill are a band that thins to nothing, so their name also goes at its thick end, if it fits."""
    plate = {"facecolor": sheet.theme.fills[band.role].colour, "linewidth": 0, "pad": 2}
    label = sheet.write("", (0, 0), (0.9, 0), sheet.bold, xycoords="axes fraction", bbox=plate)

    def fit() -> None:
        reach = sheet.bold.width(band.label) + 1.5 * sheet.em
        under = np.array([sheet.place("x", day) < reach for day in days])
        low, high = floor[under].max(), ceiling[under].min()
        label.xy = (0, (low + high) / 2)
        label.set_text(band.label if (high - low) * sheet.length("y") > 2 * sheet.em else "")

    sheet.when_sized.append(fit)
