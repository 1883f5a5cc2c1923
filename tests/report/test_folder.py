import json
from pathlib import Path

import pytest

import sawbones as sb
from sawbones.report.folder import RECORD, write_folder

OLD = {"old.svg": b"old chart", "both.csv": b"old table", "index.html": b"old page"}
NEW = {"new.svg": b"new chart", "both.csv": b"new table", "index.html": b"new page"}


def contents(folder):
    return {each.name: each.is_file() and each.read_bytes() for each in folder.iterdir()}


@pytest.fixture
def folder():
    write_folder(Path("out/deep"), OLD, force=False)
    Path("out/deep/notes.txt").write_bytes(b"mine")
    return Path("out/deep")


def test_the_last_report_goes_and_the_users_files_stay(folder):
    write_folder(folder, NEW, force=False)
    assert contents(folder) | {RECORD: b""} == NEW | {"notes.txt": b"mine", RECORD: b""}


@pytest.mark.parametrize("name", ["both.csv", "new.svg"], ids=["edited since", "never ours"])
def test_a_users_file_is_replaced_only_by_force(folder, name):
    (folder / name).write_bytes(b"my work")
    before = contents(folder)
    with pytest.raises(sb.InputError, match=f"{name} is already there"):
        write_folder(folder, NEW, force=False)
    assert contents(folder) == before
    write_folder(folder, NEW, force=True)
    assert (contents(folder)[name], contents(folder)["notes.txt"]) == (NEW[name], b"mine")


def test_an_old_chart_that_was_edited_is_kept(folder):
    (folder / "old.svg").write_bytes(b"my work")
    write_folder(folder, NEW, force=True)
    assert (folder / "old.svg").read_bytes() == b"my work"


@pytest.mark.parametrize(
    ("error", "raised"), [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(13, "In use"), sb.InputError)]
)
@pytest.mark.parametrize("moves", range(8))
def test_a_failure_at_any_step_leaves_the_last_report_whole(folder, monkeypatch, moves, error, raised):
    before, move, calls = contents(folder), Path.replace, iter(range(100))

    def failing(source, target):
        if next(calls) == moves:
            raise error
        return move(source, target)

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises(raised):
        write_folder(folder, NEW, force=False)
    assert contents(folder) == before


def test_a_failed_first_report_leaves_no_folder():
    with pytest.raises(sb.InputError):
        write_folder(Path("out/deep"), {"x" * 253: b""}, force=False)
    assert list(Path().iterdir()) == []


def test_a_record_cannot_reach_outside_its_folder(folder):
    Path("out/old.svg").write_bytes(OLD["old.svg"])
    record = json.loads((folder / RECORD).read_text())
    (folder / RECORD).write_text(json.dumps(record | {"../old.svg": record["old.svg"]}))
    write_folder(folder, NEW, force=False)
    assert Path("out/old.svg").exists()


@pytest.mark.parametrize("record", [b"", b"[1]", b"7", b"\xff"])
def test_with_a_broken_record_nothing_counts_as_ours(folder, record):
    (folder / RECORD).write_bytes(record)
    with pytest.raises(sb.InputError, match="already there"):
        write_folder(folder, NEW, force=False)
