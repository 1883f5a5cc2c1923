"""The one style: its type, and its colours on screen and in black and white."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import matplotlib.style
from matplotlib.font_manager import fontManager

from sawbones.language.errors import InputError

_STYLING = threading.RLock()  # matplotlib has one set of settings for all threads
EM = 10.0
"""The size of ordinary text, in points. Other sizes and distances are multiples of it."""
TITLE, SMALL, FOOTER = 1.45, 0.9, 0.76
PAPER = "#ffffff"
_OTHER_SCRIPTS = ("Noto Sans CJK JP", "Microsoft YaHei", "Malgun Gothic", "Hiragino Sans", "Arial Unicode MS")


class Fill(NamedTuple):
    colour: str
    hatch: str = ""


class Stroke(NamedTuple):
    colour: str
    dashes: Any
    marker: str


@dataclass(frozen=True)
class Theme:
    ink: str
    faint: str
    grid: str
    fills: Mapping[str, Fill]
    """By role. Neighbours differ in lightness as well as hue, for colour-blind readers."""
    series: tuple[str, ...]
    ramp: tuple[str, ...]
    """From low to high, light to dark."""
    outlined: bool
    """Whether every fill needs an edge."""

    def stroke(self, index: int) -> Stroke:
        """A series has its own marker and dashes: none is told by colour alone, or hides another that it lies on."""
        dashes = ("-", (0, (3, 1.2)), (0, (1, 1)), (0, (4, 1, 1, 1)))
        return Stroke(self.series[index % len(self.series)], dashes[index % len(dashes)], "osD^vPX*"[index % 8])


THEMES = {
    "screen": Theme(
        ink="#1f2429",
        faint="#5c6670",
        grid="#e3e6e9",
        fills={
            "good": Fill("#2b6f9e"),
            "partial": Fill("#a9cbe3"),
            "ill": Fill("#f2c879"),
            "bad": Fill("#8c2318"),
            "undated": Fill("#d08770"),
            "unknown": Fill("#c9ced3", "////"),
            "neutral": Fill("#aab2ba"),
        },
        # Okabe and Ito's colours, without the yellow that is lost on white.
        series=("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#1f2429", "#e69f00", "#56b4e9", "#7f7f7f"),
        ramp=("#fdf6e3", "#bcdbe0", "#5b9ec4", "#1f5c8f", "#10294a"),
        outlined=False,
    ),
    "print": Theme(
        ink="#000000",
        faint="#444444",
        grid="#dddddd",
        fills={
            "good": Fill("#b4b4b4"),
            "partial": Fill("#ffffff", "...."),
            "ill": Fill("#ffffff", "\\\\\\\\"),
            "bad": Fill("#1a1a1a"),
            "undated": Fill("#707070"),
            "unknown": Fill("#ffffff", "xxxx"),
            "neutral": Fill("#ffffff"),
        },
        series=("#000000",) * 4 + ("#777777",) * 4,
        ramp=("#ffffff", "#222222"),
        outlined=True,
    ),
}


def theme_named(name: str) -> Theme:
    if name not in THEMES:
        raise InputError(f"There is no theme {name!r}. Choose screen, or print for black and white.")
    return THEMES[name]


@cache
def families(first: str = "DejaVu Sans") -> tuple[str, ...]:
    """A font that comes with matplotlib, then any that are installed for the scripts that it lacks."""
    installed = set(fontManager.get_font_names())
    return tuple(dict.fromkeys([first, "DejaVu Sans", *(name for name in _OTHER_SCRIPTS if name in installed)]))


@contextmanager
def styled(theme: Theme) -> Iterator[None]:
    """Our settings in place of the user's, which come back afterwards."""
    settings = {
        "font.family": list(families()),
        "font.size": EM,
        "text.parse_math": False,
        "text.color": theme.ink,
        "text.hinting": "no_hinting",  # so that text is as wide in a PNG as it is in an SVG
        "hatch.linewidth": 0.5,
        "svg.hashsalt": "sawbones",
        "pdf.fonttype": 42,
    }
    with _STYLING, matplotlib.style.context(["default", settings]):
        yield
