import json
import shlex
import shutil
from pathlib import Path

import pytest

from sawbones.cli.main import run

DATA = Path(__file__).parents[1] / "data"


class Shell:
    """Runs command lines in a folder that holds house.py and party.csv."""

    def __init__(self, capsys):
        self.capsys = capsys

    def run(self, line, status):
        found = run(shlex.split(line))
        printed = self.capsys.readouterr()
        assert found == status, printed.err
        return printed

    def output(self, line):
        return self.run(line, 0).out

    def words(self, line):
        return " ".join(self.output(line).split())

    def json(self, line):
        return json.loads(self.output(f"{line} --json"))

    def refusal(self, line):
        printed = self.run(line, 2)
        assert printed.out == ""
        return printed.err


@pytest.fixture
def shell(tmp_path, monkeypatch, capsys):
    shutil.copy(DATA / "house_rules" / "rules.py", tmp_path / "house.py")
    shutil.copy(DATA / "format1" / "party.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    return Shell(capsys)
