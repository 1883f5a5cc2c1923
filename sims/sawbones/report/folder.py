"""A report's files in a folder: replaced all together or not at all, with the user's own files left alone."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from hashlib import sha256
from pathlib import Path

from sawbones.files.atomic import check_writable
from sawbones.language.errors import InputError

RECORD = ".sawbones-report.json"
"""The name and digest of each file that we wrote. A file that no longer matches has become the user's."""


def check_folder(folder: Path, names: Iterable[str], *, force: bool) -> None:
    """Refuse a folder that cannot take these files."""
    nearest = next(each for each in (folder, *folder.absolute().parents) if os.path.lexists(each))
    if not nearest.is_dir():
        raise InputError(f"{nearest} is a file, and a report is a folder. Choose another name.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"Cannot write in {nearest}: it is read-only. Choose another folder.")
    if folder.is_dir():
        ours = _untouched(folder)
        for name in names:
            check_writable(folder / name, replace=force or name in ours)


def write_folder(folder: Path, files: Mapping[str, bytes], *, force: bool) -> None:
    """Put these files in place of the last report's. They appear in the order given."""
    record = {name: sha256(contents).hexdigest() for name, contents in sorted(files.items())}
    try:
        check_folder(folder, [name for name in files if _digest(folder / name) != record[name]], force=force)
        _swap(folder, {RECORD: f"{json.dumps(record, indent=1)}\n".encode(), **files}, _untouched(folder))
    except OSError as error:
        raise InputError(
            f"Cannot write the report in {folder}: {error.strerror}. Close any of its files that are open, "
            "or choose another folder. Nothing in it has changed."
        ) from None


def _swap(folder: Path, files: Mapping[str, bytes], stale: Iterable[str]) -> None:
    with ExitStack() as undo:
        for each in reversed([folder, *folder.parents]):
            if not each.exists():
                each.mkdir()
                undo.callback(each.rmdir)
        work = Path(tempfile.mkdtemp(prefix=".sawbones-", dir=folder))
        undo.callback(shutil.rmtree, work)
        for name, contents in files.items():
            (work / f"new-{name}").write_bytes(contents)
        for name in dict.fromkeys([*stale, *files]):
            target, old = folder / name, work / f"old-{name}"
            if os.path.lexists(target):
                undo.callback(_put_back, old, target)
                target.replace(old)
            else:
                undo.callback(target.unlink, missing_ok=True)
            if name in files:
                (work / f"new-{name}").replace(target)
        undo.pop_all()
    shutil.rmtree(work, ignore_errors=True)


def _put_back(old: Path, target: Path) -> None:
    if os.path.lexists(old):
        old.replace(target)


def _untouched(folder: Path) -> list[str]:
    """The files of the last report that are still as we wrote them."""
    with suppress(OSError, ValueError, TypeError):
        record = dict(json.loads((folder / RECORD).read_bytes()))
        return [each.name for each in folder.iterdir() if each.name in record and record[each.name] == _digest(each)]
    return []


def _digest(file: Path) -> str:
    return sha256(file.read_bytes()).hexdigest() if file.is_file() else ""
