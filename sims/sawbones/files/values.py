"""Values that come from a file, and complaints that say where in it."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sawbones.language.errors import InputError
from sawbones.language.parameters import Kind


def from_cell(cell: str, kind: Kind, folder: Path = Path()) -> str:
    """A cell as it would be typed on the command line. `folder` is where its file lies."""
    if kind == "table" and cell.lower() != "none":
        return str(beside(folder, cell))
    if kind in ("int", "float") and re.fullmatch(r"[-+−]?\d+,\d+", cell):
        if re.fullmatch(r"[-+−]?[1-9]\d{0,2},\d{3}", cell):
            raise InputError(f"{cell} has two readings. Write {cell.replace(',', '')} or {cell.replace(',', '.')}.")
        return cell.replace(",", ".")  # a decimal comma
    return cell


def beside(folder: Path, path: str) -> Path:
    """A path that a file in `folder` holds, which may have been written on Windows."""
    return folder / os.path.expanduser(path.strip().replace("\\", "/"))


@contextmanager
def located(place: str) -> Iterator[None]:
    """Start any complaint from inside the block with the place in the file."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None
