"""One patient's story: where each roll fell among what its dice can show."""

from collections.abc import Iterator

import numpy as np

from sawbones.display import words
from sawbones.display.charts.bars import name_rows, rows_height
from sawbones.display.charts.chart import Chart, Key, Panel, footer
from sawbones.display.charts.notice import notice_panel
from sawbones.display.charts.sheet import Sheet
from sawbones.display.charts.style import PAPER
from sawbones.running.play import Roll, Story
from sawbones.running.watched import SIGNS

FIRST_DRAWN, LAST_DRAWN = 16, 8


def charts(story: Story) -> Iterator[Chart]:
    numbered = list(enumerate(story.rolls, start=1))
    drawn = numbered[:FIRST_DRAWN] + numbered[FIRST_DRAWN:][-LAST_DRAWN:]
    labels = [f"{number}. {roll.label}".strip() for number, roll in drawn]

    def draw(sheet: Sheet) -> None:
        sheet.scale("x", 0, 1, "percent", "How high the roll was, among all that its dice can show")
        name_rows(sheet, labels)
        for place, (_, roll) in enumerate(drawn):
            _draw_roll(sheet, place, roll)

    subtitle = "Each dot is a roll." if drawn else ""
    if len(drawn) < len(numbered):
        subtitle += f" These are the first {FIRST_DRAWN} and the last {LAST_DRAWN}."
    panel = Panel(draw, rows_height(labels, 1.7) + 4) if drawn else notice_panel("No dice were rolled.")
    keys = [Key("Rolls that would have passed and failed the same tests", "partial")]
    shows = "; ".join(f"{label} {roll.total} on {roll.dice}" for label, (_, roll) in zip(labels, drawn, strict=True))
    title = f"{_fate(story)} after {words.counted(len(numbered), 'roll')}"
    under = footer(story.scenario, f"1 patient, seed {story.seed}", more=f"where {story.where}" * bool(story.where))
    tested = any(roll.needs for _, roll in drawn)
    yield Chart("story", title, subtitle, shows, under, [panel], keys=keys * tested, telling=bool(drawn))


def _fate(story: Story) -> str:
    if story.unfinished:
        return "The story has not ended"
    if story.outcome["survived"]:
        return "This patient survives"
    return f"This patient dies of {cause}" if (cause := story.outcome.get("cause")) else "This patient dies"


def _draw_roll(sheet: Sheet, place: int, roll: Roll) -> None:
    values, chances = roll.dice.values, roll.dice.chances
    if roll.needs:
        alike = np.all([SIGNS[need.sign](values, need.target) == need.met for need in roll.needs], axis=0)
        edges = np.concatenate([[0], np.cumsum(chances)])[np.flatnonzero(np.diff(alike, prepend=False, append=False))]
        sheet.ax.barh(place, edges[1::2] - edges[::2], 0.6, left=edges[::2], **sheet.fill("partial"))
    height = chances[values < roll.total].sum() + chances[values == roll.total].sum() / 2
    sheet.ax.axhline(place, color=sheet.theme.grid, linewidth=0.7, zorder=0.5)
    dot = {"color": sheet.theme.ink, "markeredgecolor": PAPER, "markersize": 0.8 * sheet.em, "clip_on": False}
    sheet.ax.plot(height, place, "o", **dot)  # type: ignore[arg-type]
    sheet.write(
        sheet.bold.wrap(f"{roll.total} on {roll.dice}", 0.25 * sheet.room[0], 1), (1, place), (0.9, 0), sheet.bold
    )
