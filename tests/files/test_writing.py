import csv
import io
import os
from pathlib import Path

import pandas as pd
import pytest

from sawbones.files import atomic
from sawbones.files.csv_text import csv_text, frame_as_csv, unguarded, write_frame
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


@pytest.mark.parametrize(
    "own",
    [
        "item,metric,value,low,high\nmy,own,1,2,3\n",
        "hp,metric,value,low,high\n3,survival,1,1,1\nmy notes,,,,\n",
        "hp,metric,value,low,high\r\n3,survival,1,1,1\r\n",
        "hp,metric,value,low,high\n3,survival,1,1,1,mine\n",
    ],
)
def test_an_answer_replaces_only_one_of_its_own_shape(own, tmp_path):
    path = tmp_path / "odds.csv"
    frame = pd.DataFrame({"hp": [3, 4], "metric": "survival", "value": [0.5, None], "low": None, "high": None})
    write_frame(path, frame)
    write_frame(path, frame.assign(hp=[5, 6]))
    assert pd.read_csv(path).hp.tolist() == [5, 6]
    path.write_bytes(own.encode())
    with pytest.raises(InputError, match="--force"):
        write_frame(path, frame)
    assert path.read_bytes() == own.encode()


@pytest.mark.parametrize(("name", "message"), [("kept.csv", "it is read-only"), ("new.csv", "folder is read-only")])
def test_what_is_read_only_is_left_alone(name, message, tmp_path, monkeypatch):
    (tmp_path / "kept.csv").write_text("old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # a mode would not stop root
    with pytest.raises(InputError, match=message):
        atomic.write(tmp_path / name, "new", replace=True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"kept.csv": "old"}


def test_a_tilde_is_the_home_folder_or_part_of_a_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    atomic.write("~/odds.csv", "text")
    assert (tmp_path / "odds.csv").read_text() == "text"
    with pytest.raises(InputError, match="there is no folder"):
        atomic.write("~no-such-user/odds.csv", "text")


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
