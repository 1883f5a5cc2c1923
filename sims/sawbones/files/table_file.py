"""A table parameter as a CSV file."""

from typing import Any

from sawbones.files.csv_text import csv_text
from sawbones.files.spreadsheet import read_sheet
from sawbones.files.text import PathLike
from sawbones.files.values import located
from sawbones.language.parameters import Parameter
from sawbones.running.table_grid import table_from_grid, table_to_grid


def table_as_csv(table: Any) -> str:
    return csv_text(*table_to_grid(table))


def load_table(path: PathLike, parameter: Parameter) -> Any:
    """The whole table, from a file with the columns that `table_as_csv` gives it, in any order."""
    expected = table_to_grid(parameter.default)[0] if parameter.default else ["from", "to", "key", "value"]
    sheet = read_sheet(path, expected, f"the columns that `sawbones rules --export {parameter.name}` writes")
    used = [
        index for index, heading in enumerate(sheet.headings) if heading or any(row.cells[index] for row in sheet.rows)
    ]
    keys = [column for name in ("key", "from", "to") if name in expected and (column := sheet.column(name)) is not None]
    order = list(dict.fromkeys([*keys, *used]))
    with located(sheet.source):
        rows = [[row.cells[index] for index in order] for row in sheet.rows]
        return table_from_grid(parameter, [sheet.headings[index] for index in order], rows)
