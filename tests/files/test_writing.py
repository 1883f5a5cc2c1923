import csv
import io
from pathlib import Path

import pandas as pd
import pytest

from sawbones.files import atomic
from sawbones.files.csv_text import csv_text, frame_as_csv, unguarded
from sawbones.language.errors import InputError


@pytest.mark.parametrize("text", ["=1+1", "+cmd", "-2+3", "@SUM(A1)", " =1", "\t=1"])
def test_a_formula_stays_text(text):
    heading, cell = (row[0] for row in csv.reader(io.StringIO(csv_text([text], [[text]]))))
    assert heading == cell == f"'{text}"
    assert unguarded(cell) == text


def test_numbers_stay_numbers_and_the_missing_stay_empty():
    frame = pd.DataFrame({"hp": [-3, 2], "change": [-1e-9, None], "note": ["-10", "\x1b[2J"]})
    assert frame_as_csv(frame) == "hp,change,note\n-3,-1e-09,-10\n2,,\\x1b[2J\n"


def test_only_our_own_work_is_replaced_unasked(tmp_path):
    path = tmp_path / "chart.svg"
    atomic.write(path, "Made by Sawbones")
    atomic.write(path, "Made by Sawbones")
    atomic.write(path, "mine", replace=atomic.signed)
    with pytest.raises(InputError, match="--force"):
        atomic.write(path, "other", replace=atomic.signed)
    assert path.read_text() == "mine"


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def half_write(self, data):
        self.write_text("ha")
        raise OSError(28, "No space left on device")

    (tmp_path / "odds.csv").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", half_write)
    with pytest.raises(InputError, match="odds.csv: No space left"):
        atomic.write(tmp_path / "odds.csv", "half", replace=True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"odds.csv": "old"}


def test_a_link_and_a_mode_are_kept(tmp_path):
    (tmp_path / "real").touch(0o640)
    (tmp_path / "link").symlink_to("real")
    atomic.write(tmp_path / "link", "new")
    assert ((tmp_path / "real").read_text(), (tmp_path / "real").stat().st_mode & 0o777) == ("new", 0o640)


@pytest.mark.parametrize(("name", "message"), [(".", "is a folder"), ("no/odds.csv", "there is no folder")])
def test_a_bad_place_is_explained(name, message, tmp_path):
    with pytest.raises(InputError, match=message):
        atomic.write(tmp_path / name, "text")
