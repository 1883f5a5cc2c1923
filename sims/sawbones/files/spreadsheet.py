"""The one reader of party and table files, in the forms that spreadsheets save."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

from sawbones.files.csv_text import unguarded
from sawbones.files.text import PathLike, read_text
from sawbones.language.errors import InputError, LimitError
from sawbones.running.values import number_in

SEPARATORS = ",;\t|"
MOST_ROWS = 10_000
MOST_COLUMNS = 1_000
HEADER_WITHIN = 100
"""How many rows of titles and remarks may stand above the header."""
_END = "\n\f"  # reads as an empty last row, unless an open quote takes it in
_NO_DATA = re.compile("# |```")  # a remark, or the fence round a pasted table
_RULE = re.compile(r":?[-=]{3,}:?")  # the line under a pasted table's headings
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\x1a"))


class Row(NamedTuple):
    place: str
    """For messages: "party.csv, line 3"."""
    cells: list[str]
    written: Sequence[str] = ()
    """The cells as the file has them."""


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
    text = re.sub(r"[\s_]|(?<=\w)-", "", unicodedata.normalize("NFKC", heading).casefold()).strip(":*?")
    number = number_in(text)
    return text if number is None else f"{number:.15g}"


def tidied(cell: str) -> str:
    """A cell as it looks: on one line, and without the marks that no spreadsheet shows."""
    return unguarded(" ".join(unicodedata.normalize("NFC", cell).translate(_INVISIBLE).split()))


def read_sheet(path: PathLike, known: Iterable[str], *, needs: str, if_too_long: str) -> Sheet:
    """The header is the row, and the separator the one, that shows the most `known` headings.

    `needs` says what the header should hold, for when there is none, and `if_too_long` is the way out of that limit.
    """
    text, keys = read_text(path), set(map(key, known))

    def likeness(row: Row) -> tuple[int, int]:
        return len(keys.intersection(map(key, row.cells[:MOST_COLUMNS]))), sum(map(bool, row.cells))

    def header_in(separator: str) -> Row:
        top = islice(_rows(text, separator, path, strict=False), HEADER_WITHIN)
        return max(top, key=likeness, default=Row("", []))

    separator, header = max(((each, header_in(each)) for each in SEPARATORS), key=lambda pair: likeness(pair[1]))
    if not likeness(header)[0]:
        raise InputError(f"{path} has no header row. It needs {needs}.")
    rows = _rows(text, separator, path, strict=True)
    for row, following in pairwise([*takewhile(header.__ne__, rows)]):
        if likeness(row)[0] > 1 and likeness(following)[1] > 1:  # no title: the rows under it would be lost
            raise InputError(f"{row.place} and {header.place.rpartition(', ')[2]} are both headers. Keep one table.")
    below = list(islice((row for row in rows if row.cells != header.cells), MOST_ROWS + 1))
    if len(below) > MOST_ROWS:
        raise LimitError(f"{path} has over {MOST_ROWS:,} rows. {if_too_long}")
    width = max(len(row.cells) for row in (header, *below))
    if width > MOST_COLUMNS:
        raise LimitError(f"{path} has over {MOST_COLUMNS:,} columns. Keep only those that are needed.")
    for row in below:
        _check_fit(row, header, separator)
    headings, *cells = (row.cells + [""] * (width - len(row.cells)) for row in (header, *below))
    return Sheet(str(path), headings, [Row(row.place, each) for row, each in zip(below, cells, strict=True)])


def _rows(text: str, separator: str, path: PathLike, *, strict: bool) -> Iterator[Row]:
    """Those that hold data, without their last empty cells. Unless `strict`, they end quietly at a fault."""
    reader = csv.reader(io.StringIO(text + _END), delimiter=separator, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            line, start = start, reader.line_num + 1
            if not any(cells):  # a spreadsheet may save a million of these
                continue
            place = f"{path}, line {line}"
            if strict and cells[-1].endswith(_END):
                raise InputError(f"{place}: a quote is not closed, so it swallows the lines below.")
            tidy = [cell and tidied(cell) for cell in cells]
            while tidy and not tidy[-1]:
                tidy.pop()
            is_remark = len(tidy) == 1 and _NO_DATA.match(tidy[0])
            if not is_remark and not all(_RULE.fullmatch(cell) for cell in tidy if cell):
                yield Row(place, tidy, cells)
    except csv.Error as error:
        if strict:
            raise InputError(f"{path}, line {start}: {error}. Look for a quote that is not closed.") from None


def _check_fit(row: Row, header: Row, separator: str) -> None:
    width = len(header.written)
    if len(row.cells) > width:
        raise InputError(
            f"{row.place}: {len(row.cells)} cells stand under {width} headings. "
            f'Put a cell that holds "{separator}" in double quotes, or give each column a heading.'
        )
    if len(row.written) == 1 < width:
        for other in SEPARATORS:
            if any(number_in(part) is not None for part in row.written[0].split(other)[1:]):
                raise InputError(
                    f"{row.place}: its cells are parted by {other!r}, and the headings by {separator!r}. Use one."
                )
