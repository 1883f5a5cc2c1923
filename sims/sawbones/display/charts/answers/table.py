"""A table for one die: the faces that each outcome takes."""

from collections.abc import Iterator

from sawbones.display.charts.bars import MOST_ROWS, name_rows, rows_height
from sawbones.display.charts.chart import Chart, Key, Panel, footer_of
from sawbones.display.charts.sheet import Sheet
from sawbones.questions.table import RollTable

_FATES = {False: Key("Dies", "bad"), True: Key("Survives", "good"), None: Key("Never ends", "unknown")}


def charts(table: RollTable) -> Iterator[Chart]:
    rows = table.rows[:MOST_ROWS]
    labels = [row.outcome for row in rows]

    def draw(sheet: Sheet) -> None:
        sheet.scale("x", 0.5, table.faces + 0.5, "whole", f"Roll of the {table.die}")
        name_rows(sheet, labels)
        for place, row in enumerate(rows):
            sheet.ax.barh(place, row.faces, 0.66, left=row.first - 0.5, **sheet.fill(str(_FATES[row.survived].look)))
            sheet.write(row.roll, (row.last + 0.5, place), (0.45, 0), sheet.bold)

    deaths = sum(row.faces for row in table.rows if row.survived is False)
    title = f"One {table.die} settles it"
    if deaths:
        title += f", and {deaths:,} of its {table.faces:,} faces mean{'s' * (deaths == 1)} death"
    subtitle = "The faces that give each outcome" + f", for the first {len(rows)} rows" * (rows != table.rows)
    fates = dict.fromkeys(_FATES[row.survived] for row in rows)
    shows = "; ".join(f"{row.roll}: {row.outcome}" for row in rows)
    panel = Panel(draw, rows_height(labels, 1.7) + 4)
    yield Chart("table", title, subtitle, shows, footer_of(table.result), [panel], keys=list(fates) * (len(fates) > 1))
