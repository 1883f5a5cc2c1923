"""The one reader of party and table files, in the forms that spreadsheets save."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from sawbones.files.csv_text import unguarded
from sawbones.files.text import PathLike, read_text
from sawbones.language.errors import InputError
from sawbones.running.values import number_in

SEPARATORS = ",;\t|"
HEADER_WITHIN = 100
"""How many rows of titles and remarks may stand above the header."""
_END = "\n\f"  # reads as an empty last row, unless an open quote takes it in
_NO_DATA = re.compile("# |```")  # a remark, or the fence round a pasted table
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f"))


class Row(NamedTuple):
    place: str
    """For messages: "party.csv, line 3"."""
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    source: str
    headings: list[str]
    rows: list[Row]
    """Those under the header that are not empty, each with a cell for every heading."""

    def column(self, name: str) -> int | None:
        found = [index for index, heading in enumerate(self.headings) if key(heading) == key(name)]
        if len(found) > 1:
            raise InputError(f"{self.source} has {len(found)} columns for {name}. Keep one of them.")
        return found[0] if found else None


def key(heading: str) -> str:
    """What counts in a heading: "Max HP" and "max_hp" are one, and so are 3 and 3.0."""
    text = re.sub(r"[\s_]|(?<=\w)-", "", unicodedata.normalize("NFKC", heading).casefold()).strip(":*")
    number = number_in(text)
    return text if number is None else f"{number:.15g}"


def read_sheet(path: PathLike, known: Iterable[str], needs: str) -> Sheet:
    """The header is the row, and the separator the one, that shows the most `known` headings.

    `needs` says what the header should hold, for when there is none.
    """
    text, keys = read_text(path), set(map(key, known))

    def likeness(row: Row) -> tuple[int, int]:
        return len(keys.intersection(map(key, row.cells))), sum(map(bool, row.cells))

    def header_in(separator: str) -> Row:
        top = islice(_rows(text, separator, path, strict=False), HEADER_WITHIN)
        return max(top, key=likeness, default=Row("", []))

    separator = max(SEPARATORS, key=lambda each: likeness(header_in(each)))
    header = header_in(separator)
    if not likeness(header)[0]:
        raise InputError(f"{path} has no header row. It needs {needs}.")
    rows = list(_rows(text, separator, path, strict=True))
    below = [_fitted(row, header, separator) for row in rows[rows.index(header) + 1 :]]
    return Sheet(str(path), header.cells, [row for row in below if row.cells != header.cells])


def _rows(text: str, separator: str, path: PathLike, *, strict: bool) -> Iterable[Row]:
    reader = csv.reader(io.StringIO(text + _END), delimiter=separator, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            place, start = f"{path}, line {start}", reader.line_num + 1
            if strict and any(cell.endswith(_END) for cell in cells):
                raise InputError(f"{place}: a quote is not closed, so it swallows the lines below.")
            tidy = [unguarded(" ".join(cell.translate(_INVISIBLE).split())) for cell in cells]
            if any(tidy) and not (_NO_DATA.match(tidy[0]) and not any(tidy[1:])):
                yield Row(place, tidy)
    except csv.Error as error:
        raise InputError(f"{path}, line {start}: {error}. Look for a quote that is not closed.") from None


def _fitted(row: Row, header: Row, separator: str) -> Row:
    width = len(header.cells)
    if any(row.cells[width:]):
        raise InputError(
            f"{row.place}: {len(row.cells)} cells stand under {width} headings. "
            f'Put a cell that holds "{separator}" in double quotes, or give each column a heading.'
        )
    return Row(row.place, (row.cells + [""] * width)[:width])
