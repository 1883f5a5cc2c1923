"""A user's text stays text in every output, and a rule opens as Windows editors save it."""

import csv
import io
from pathlib import Path
from xml.etree import ElementTree

import pytest

TEXT = "=<img src=x>[red]$a^{$\x1b[31m{{7*7}}|</script>"
RULE = f"""
from typing import Annotated, Literal
from sawbones import Outcome, Param, procedure, roll

TEXT = {TEXT!r}

@procedure(title=TEXT, success=TEXT, leaves_out=TEXT)
def odd(skill: Annotated[int, Param(TEXT, range=(1, 3))] = 2, kind: Literal["plain", {TEXT!r}] = TEXT):
    if roll("d6", TEXT) > skill + (kind == "plain"):
        return Outcome(cause=TEXT)
    return Outcome(success=roll("d2") == 1, word=kind)
"""
COMMANDS = ["odds odd.py --show word", "odds odd.py --party odd.csv", "sweep odd.py --over kind", "audit odd.py"]


@pytest.fixture(autouse=True)
def odd_files(shell):
    Path("odd.py").write_text(RULE)
    Path("odd.csv").write_text(f"name,skill,{TEXT}\n{TEXT},3,1\n")


@pytest.mark.parametrize("line", [*COMMANDS, "roll odd.py --seed 1", "table odd.py", "compare odd.py --vs kind=plain"])
def test_in_a_terminal_and_in_markdown(line, shell):
    assert r"[red]$a^{$\x1b[31m" in shell.output(line)
    markdown = shell.output(f"{line} --markdown")
    assert r"\<img src=x\>\[red\]\$a" in markdown
    assert "\x1b" not in markdown


@pytest.mark.parametrize("line", COMMANDS[:3])
def test_in_a_spreadsheet(line, shell):
    cells = [cell for row in csv.reader(io.StringIO(shell.output(f"{line} --exact --csv"))) for cell in row]
    assert {cell for cell in cells if "img" in cell} == {"'" + TEXT.replace("\x1b", r"\x1b")}


@pytest.mark.parametrize("line", COMMANDS)
def test_in_a_chart(line, shell):
    shell.output(f"{line} --chart odd.svg")
    assert not [each.tag for each in ElementTree.parse("odd.svg").iter() if each.tag.endswith(("img", "script"))]


def test_on_a_card(shell):
    shell.output("card odd.py --over kind --title '<img src=x>'")
    page = Path("card.html").read_text("utf-8")
    assert "&lt;img src=x&gt;" in page
    assert "<img src=x" not in page
    assert page.count("<script") == page.count("</script>")


SPRAIN = "from sawbones import *\n@procedure\ndef sprain():\n\treturn Outcome(cause='fièvre' * (roll('d4') == 1))\n"


@pytest.mark.parametrize(("top", "encoding"), [("", "utf-8"), ("", "utf-8-sig"), ("# coding: cp1252\n", "cp1252")])
def test_a_rule_as_windows_saves_it(top, encoding, shell):
    Path("my rule.py").write_text(top + SPRAIN, encoding, newline="\r\n")
    assert "fièvre 25" in shell.words("odds 'my rule.py' --exact")


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_rule_that_python_cannot_read_is_explained(encoding, shell):
    Path("mine.py").write_text(SPRAIN, encoding)
    assert "encoding UTF-8" in shell.refusal("odds mine.py")


def test_in_a_study_whose_numbers_are_in_quotes(shell):
    words = '"<img src=x> [a](javascript:x)"'
    section = f'kind = "odds"\ncharts = "0"\ntitle = {words}\ntext = {words}'
    Path("study.toml").write_text(f'title = {words}\n[scenarios.a]\nprocedure = "odd.py"\n[[sections]]\n{section}')
    shell.output("report study.toml -o '~not a user'")
    page = Path("~not a user/index.html").read_text("utf-8")
    assert "&lt;img src=x&gt;" in page
    assert not [markup for markup in ("<img src=x", 'href="javascript', "\x1b") if markup in page]
