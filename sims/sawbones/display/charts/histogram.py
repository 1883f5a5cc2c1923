"""A spread of numbers as upright bars, with its tails folded into a bar each."""

from collections.abc import Mapping

import numpy as np
from matplotlib.collections import PolyCollection

from sawbones.display.charts.binning import Bins, Floats
from sawbones.display.charts.sheet import Sheet, tick_label


def histogram_axes(sheet: Sheet, bins: Bins, shares: Floats, label: str, who: str) -> Floats:
    """Lay out the axes for `bins.shares`, and return the centre of each bar. A tail that holds nobody has no room."""
    edges = bins.edges
    apart = max(1.2 * bins.width, 0.06 * (edges[-1] - edges[0]))
    centres = np.array([edges[0] - apart, *(edges[:-1] + bins.width / 2), edges[-1] + apart])
    edge = max(0.7 * bins.width, (5 - bins.bars) * bins.width / 2)
    sheet.ax.set_xlim(centres[0 if shares[0] else 1] - edge, centres[-1 if shares[-1] else -2] + edge)
    sheet.scale("y", 0, min(1.0, 1.06 * shares.max()), "percent", f"Share of {who}")
    sheet.grid("y")
    wide = f" (each bar spans {tick_label(bins.width, 'number')})" if bins.width != bins.step else ""
    sheet.label("x", label + wide)
    last = edges[-1] - bins.step / 2
    tails = {centres[0]: f"under\n{tick_label(bins.first, 'number')}"} if shares[0] else {}
    tails |= {centres[-1]: f"over\n{tick_label(last, 'number')}"} if shares[-1] else {}

    def write_ticks() -> None:
        whole = bins.step >= 1 and bins.step % 1 == 0
        ticks = dict(zip(*sheet.round_numbers("x", edges[0], edges[-1], "whole" if whole else "number"), strict=True))
        each = {centre: tick_label(centre, "number") for centre in centres[1:-1]}
        slot = sheet.place("x", edges[1]) - sheet.place("x", edges[0])
        if bins.width == bins.step and max(map(sheet.small.width, each.values())) + 0.8 * sheet.em < slot:
            ticks = each
        for centre, text in tails.items():
            ticks = {at: tick for at, tick in ticks.items() if _apart(sheet, (at, tick), (centre, text))}
        sheet.ticks("x", [*ticks, *tails], [*ticks.values(), *tails.values()])

    sheet.when_sized.append(write_ticks)
    return centres


def draw_bars(sheet: Sheet, bins: Bins, centres: Floats, shares: Floats, role: str) -> None:
    half = bins.width * 0.43
    for part, look in ((slice(1, -1), role), (slice(None, None, len(shares) - 1), "neutral")):
        outlines = [
            [(centre - half, 0), (centre - half, share), (centre + half, share), (centre + half, 0)]
            for centre, share in zip(centres[part], shares[part], strict=True)
            if share
        ]
        sheet.ax.add_collection(PolyCollection(outlines, **sheet.fill(look)), autolim=False)


def mark(sheet: Sheet, bins: Bins, centres: Floats, marks: Mapping[float, str]) -> None:
    """Upright lines at ascending values, named above the plot. One that lies in a tail stands on the tail's bar."""
    edges = bins.edges
    places = [centres[0] if at < edges[0] else centres[-1] if at >= edges[-1] else at for at in marks]
    sheet.flag(list(zip(places, marks.values(), strict=True)))


def _apart(sheet: Sheet, one: tuple[float, str], other: tuple[float, str]) -> bool:
    needed = (sheet.small.width(one[1]) + sheet.small.width(other[1])) / 2 + 0.5 * sheet.em
    return abs(sheet.place("x", one[0]) - sheet.place("x", other[0])) > needed
