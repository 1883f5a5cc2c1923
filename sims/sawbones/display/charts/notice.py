"""A panel of words, for an answer with nothing to plot."""

from sawbones.display.charts.chart import Panel
from sawbones.display.charts.lettering import Font
from sawbones.display.charts.sheet import Sheet


def notice_panel(text: str) -> Panel:
    def draw(sheet: Sheet) -> None:
        sheet.ax.set(xlim=(0, 1), ylim=(0, 1), xticks=[], yticks=[])
        sheet.ax.spines[:].set(visible=True, color=sheet.theme.grid)
        font = Font(sheet.em)
        sheet.write(font.wrap(text, 0.9 * sheet.room[0], 3), (0.5, 0.5), font=font, ha="center", va="center")

    return Panel(draw, 7)
