"""Reads the rules in cases/, where each follows a line `## title`.

A case is the body of a procedure, or a whole file if it has a `def rule(`. It may use anything in PRELUDE.
A comment `# !` marks the line that an error must name, and lists the words that the message must hold.
"""

import re
from pathlib import Path
from textwrap import indent

import pytest

PRELUDE = """\
import bisect, collections, dataclasses, functools, itertools, math, operator, random, statistics, time
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from sawbones import Bands, Dice, Died, Outcome, procedure, roll


@dataclass
class Patient:
    hp: int = 5

    def hurt(self, points=1):
        self.hp -= points
        if self.hp <= 0:
            raise Died("wounds")
        return self.hp


"""


def as_file(text):
    if "def rule(" not in text:
        text = f"def rule():\n{indent(text, ' ' * 4)}"
    return PRELUDE + text.replace("def rule(", "@procedure\ndef rule(")


def cases(name):
    _, *parts = re.split(r"^## (.*)\n", (Path(__file__).parent / "cases" / f"{name}.txt").read_text(), flags=re.M)
    return [pytest.param(as_file(text), id=title) for title, text in zip(parts[::2], parts[1::2], strict=True)]


def without_marks(source):
    """The source, the number of its marked line, and the words that the mark lists."""
    mark = re.search(r" +# !(.*)", source)
    words = [word.strip() for word in mark[1].split(";") if word.strip()]
    return source.replace(mark[0], ""), source[: mark.start()].count("\n") + 1, words
