"""A party: a row for each character, a name column, and a column for each parameter."""

import os
import re
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sawbones.files.spreadsheet import Row, Sheet, key, read_sheet
from sawbones.files.text import PathLike
from sawbones.files.values import from_cell, located
from sawbones.language.errors import InputError, LimitError
from sawbones.language.parameters import Parameter
from sawbones.running.scenario import Scenario
from sawbones.running.values import spelt

if TYPE_CHECKING:
    from pandas import DataFrame

MOST_CHARACTERS = 10_000
NAME_HEADINGS = ("name", "character", "character name", "patient", "pc")
SUMMARY_ROWS = ("total", "totals", "sum", "average", "mean")
# Common on character sheets, and so no slip for a parameter that is one letter away, as race is from rate.
SHEET_HEADINGS = frozenset({"race", "class", "age", "role", "date", "note", "notes", "page", "player", "size", "cha"})


class Character(NamedTuple):
    name: str
    scenario: Scenario


class Roster(NamedTuple):
    characters: list[Character]
    columns: tuple[str, ...]
    """The parameters that the party has a column for."""
    left_out: tuple[str, ...]
    """The headings that are no parameter."""


def read_party(party: "PathLike | DataFrame", base: Scenario) -> Roster:
    """Each character is `base` with the cells of their row. An empty cell keeps the base's value."""
    parameters = base.procedure.parameters
    example = ",".join(["name", *sorted(parameters, key=lambda name: not parameters[name].main)[:3]])
    needs = f"a name column and a column for each parameter, such as: {example}"
    if isinstance(party, str | os.PathLike):
        sheet, folder = read_sheet(party, [*NAME_HEADINGS, *parameters], needs), Path(party).parent
    else:
        sheet, folder = _sheet_of(party), Path()
    names = next((column for each in NAME_HEADINGS if (column := sheet.column(each)) is not None), None)
    columns = {name: column for name in parameters if (column := sheet.column(name)) not in (None, names)}
    left_out = [heading for index, heading in enumerate(sheet.headings) if index not in (names, *columns.values())]
    for heading in left_out:
        if meant := next(_lookalikes(heading, parameters, columns), None):
            raise InputError(
                f'{sheet.source}: the column "{heading}" is no parameter. Did you mean {meant}? '
                "If not, rename or remove the column."
            )
    if names is None and not columns:
        raise InputError(f"{sheet.source} needs {needs}.")
    if not sheet.rows:
        raise InputError(f"{sheet.source} has no characters. Give each a row under the header.")
    if len(sheet.rows) > MOST_CHARACTERS:
        raise LimitError(
            f"{sheet.source} has {len(sheet.rows):,} characters, and the limit is {MOST_CHARACTERS:,}. "
            "For an army, roll a population instead, as in con=3d6."
        )
    characters = []
    for count, row in enumerate(sheet.rows, start=1):
        name = ("" if names is None else row.cells[names]) or f"Character {count}"
        cells = {each: row.cells[column] for each, column in columns.items() if column is not None}
        with located(f"{row.place} ({name})"):
            if key(name) in SUMMARY_ROWS:
                raise InputError("This row looks like a summary, and no character. Remove or rename it.")
            values = {each: from_cell(cell, parameters[each].kind, folder) for each, cell in cells.items() if cell}
            characters.append(Character(name, base.replace(**values)))
    return Roster(
        characters, tuple(sorted(columns, key=lambda name: columns[name] or 0)), tuple(filter(None, left_out))
    )


def _sheet_of(frame: "DataFrame") -> Sheet:
    if not hasattr(frame, "itertuples"):
        raise InputError(f"A party is the path of a CSV file, or a DataFrame, not a {type(frame).__name__}.")
    if frame.index.name is not None and frame.index.name not in frame.columns:
        frame = frame.reset_index()
    cells = frame.astype(object).where(frame.notna(), "").itertuples(index=False, name=None)
    rows = [
        Row(f"The party's row {label}", [spelt(cell).strip() for cell in row])
        for label, row in zip(frame.index, cells, strict=True)
    ]
    return Sheet("The party", [str(each).strip() for each in frame.columns], [row for row in rows if any(row.cells)])


def _lookalikes(heading: str, parameters: Mapping[str, Parameter], present: Mapping[str, object]) -> Iterator[str]:
    """The parameters that a heading may have been meant for, the likeliest first."""
    text, words = key(heading), re.findall(r"[^\W_]+", heading.lower())
    if not words or text in SHEET_HEADINGS:
        return
    likeness = {name: SequenceMatcher(None, text, key(name)).ratio() for name in parameters}
    for name in sorted(parameters, key=lambda each: -likeness[each]):
        short = key(name)
        same_length = len(text) == len(short) > 2
        slip = same_length and (sorted(text) == sorted(short) or sum(map(str.__ne__, text, short)) == 1)
        # "Constitution" for con, and "hit points" for hp.
        in_full = " ".join(words) in parameters[name].description.lower() and (
            text.startswith(short) or "".join(word[0] for word in words) == short
        )
        qualified = short in words or key(heading.partition("(")[0]) == short
        if likeness[name] >= 0.8 or slip or (name not in present and (in_full or qualified)):
            yield name
