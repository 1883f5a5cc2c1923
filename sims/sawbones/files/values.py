"""Values that come from a file, and complaints that say where in it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sawbones.files.text import user_path
from sawbones.language.errors import InputError
from sawbones.language.parameters import Kind
from sawbones.running.values import with_decimal_point


def from_cell(cell: str, kind: Kind, folder: Path = Path()) -> str:
    """A cell as it would be typed on the command line. `folder` is where its file lies."""
    if kind == "table" and cell.lower() != "none":
        return str(beside(folder, cell))
    return with_decimal_point(cell) if kind in ("int", "float") else cell


def beside(folder: Path, path: str) -> Path:
    """A path that a file in `folder` holds, which may have been written on Windows."""
    return folder / user_path(path.strip().replace("\\", "/"))


@contextmanager
def located(place: str) -> Iterator[None]:
    """Start any complaint from inside the block with the place in the file."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None
