"""Runs a patient's rolls again, to see what the rule compared each one with and what changed after it.

Nothing here decides a figure: the outcome comes from a run that nobody watches.
"""

import dataclasses
import operator
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum
from opcode import opmap
from types import FrameType
from typing import Any, NamedTuple

from sawbones.language.dice import Dice
from sawbones.language.errors import Place
from sawbones.running.mistakes import is_authors

SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_RUNNING_TOTAL = re.compile(r"[-+]=")


class Need(NamedTuple):
    """A test that the rule put to a roll, with every bonus moved to the target's side."""

    sign: str
    target: float
    met: bool


class Change(NamedTuple):
    name: str
    before: Any
    """None for a name that had no value yet."""
    after: Any


@dataclass
class Seen:
    """What followed one roll, up to the next."""

    place: Place | None = None
    needs: list[Need] = field(default_factory=list)
    changes: dict[object, Change] = field(default_factory=dict)
    spent: bool = False
    """Once a roll has gone into a running total such as hit points, a test of that total is not a test of the roll."""


class Enough(BaseException):
    """Ends the watched run when the totals are used up. No `except` in a rule stops it."""


class Watcher:
    """A Roller that gives these totals in turn."""

    def __init__(self, totals: Sequence[int]) -> None:
        self.totals = totals
        self.seen: list[Seen] = []
        self._values: dict[tuple[int, str], object] = {}
        self._lines: dict[int, Place] = {}
        self._patients: dict[int, object] = {}

    def __call__(self, dice: Dice, label: str) -> int:
        if len(self.seen) == len(self.totals):
            raise Enough
        if self.seen:
            self.seen[-1].spent = True
        frame: FrameType | None = sys._getframe()
        while frame and id(frame) not in self._lines:
            frame = frame.f_back
        self.seen.append(Seen(frame and Place(frame.f_code.co_filename, frame.f_lineno)))
        return _Watched.of(self.totals[len(self.seen) - 1], self.seen[-1], 1, 0)

    @contextmanager
    def watching(self) -> Iterator[None]:
        debugger = sys.gettrace()
        sys.settrace(self._trace)
        try:
            yield
        finally:
            sys.settrace(debugger)

    def _trace(self, frame: FrameType, event: str, argument: object) -> Any:
        if event == "call" and not is_authors(frame.f_code.co_filename):
            return None
        for owner, name, value in self._variables(frame):
            key = (owner, name)
            before, self._values[key] = self._values.get(key), value
            is_field = owner != id(frame)
            # Arguments arrive, and a new patient's fields are filled in: neither is a change.
            if self.seen and before != value and event != "call" and not (is_field and before is None):
                self._note(key, before, value, is_field or bool(_RUNNING_TOTAL.search(self._lines[id(frame)].text)))
        self._lines[id(frame)] = Place(frame.f_code.co_filename, frame.f_lineno)
        if event == "return":
            del self._lines[id(frame)]
            for name in frame.f_locals:
                self._values.pop((id(frame), name), None)
        return self._trace

    def _variables(self, frame: FrameType) -> Iterator[tuple[int, str, object]]:
        for name, value in list(frame.f_locals.items()):
            if name.startswith(("_", ".")):
                continue
            if _is_patient(value):
                self._patients[id(value)] = value  # held, so that its id stays its own
            elif (plain := _plain(value)) is not None and frame.f_code.co_name[0] != "<":
                yield id(frame), name, plain
        for owner, patient in self._patients.items():
            for each in dataclasses.fields(patient):  # type: ignore[arg-type]
                if (plain := _plain(getattr(patient, each.name, None))) is not None:
                    yield owner, each.name, plain

    def _note(self, key: tuple[int, str], before: object, after: object, is_state: bool) -> None:
        seen = self.seen[-1]
        if isinstance(after, _Watched) and after.seen is seen:
            seen.spent |= is_state
            if not is_state and (after.scale, after.offset) == (1, 0):
                return  # only a name for the roll itself
        if key in seen.changes:
            before = seen.changes[key].before
        seen.changes[key] = Change(key[1], _unwatched(before), _unwatched(after))


class _Watched(int):
    """`scale * total + offset`, which tells its roll's record what it is compared with."""

    seen: Seen
    scale: int
    offset: int

    @classmethod
    def of(cls, number: int, seen: Seen, scale: int, offset: int) -> int:
        if seen.spent or not scale:
            return number
        watched = cls(number)
        watched.seen, watched.scale, watched.offset = seen, scale, offset
        return watched

    def _linear(self, factor: int, term: int) -> int:
        return self.of(int(self) * factor + term, self.seen, self.scale * factor, self.offset * factor + term)

    def _combined(self, other: object, own: int, others: int) -> Any:
        if not isinstance(other, int):
            return NotImplemented
        if not _is_live(other):
            return self._linear(own, others * int(other))
        return int(self) * own + others * int(other) if _is_live(self) else other._linear(others, own * int(self))  # type: ignore[attr-defined]

    def __add__(self, other: int) -> Any:
        return self._combined(other, 1, 1)

    __radd__ = __add__

    def __sub__(self, other: int) -> Any:
        return self._combined(other, 1, -1)

    def __rsub__(self, other: int) -> Any:
        return self._combined(other, -1, 1)

    def __neg__(self) -> int:
        return self._linear(-1, 0)

    def _tested(self, sign: str, other: object, caller: FrameType) -> Any:
        if not isinstance(other, int | float):
            return NotImplemented
        met = SIGNS[sign](int(self), _unwatched(other))
        # `min`, `sorted` and table look-ups compare too, but only an operator in the rule's own text is a test.
        written = caller.f_code.co_code[caller.f_lasti] == opmap["COMPARE_OP"] and is_authors(caller.f_code.co_filename)
        if written and _is_live(self) != _is_live(other):
            roll, target = (self, other) if _is_live(self) else (other, self)
            assert isinstance(roll, _Watched)
            if (roll is self) == (roll.scale < 0):
                sign = _MIRRORED.get(sign, sign)
            roll.seen.needs.append(Need(sign, (_unwatched(target) - roll.offset) * roll.scale, met))
        return met

    @staticmethod
    def _comparison(sign: str) -> Callable[["_Watched", object], Any]:
        return lambda self, other: self._tested(sign, other, sys._getframe(1))

    __lt__, __le__, __gt__, __ge__, __eq__, __ne__ = map(_comparison, SIGNS)
    __hash__ = int.__hash__


def _is_live(value: object) -> bool:
    return isinstance(value, _Watched) and not value.seen.spent


def _unwatched(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_unwatched, value))
    return int(value) if isinstance(value, _Watched) else value


def _is_patient(value: object) -> bool:
    parameters = getattr(type(value), "__dataclass_params__", None)
    return parameters is not None and not parameters.frozen


def _plain(value: object) -> object:
    """A value that a story can show, or None."""
    if isinstance(value, list) and all(isinstance(each, int) for each in value):
        return tuple(value)
    return value if isinstance(value, int | float | str | Enum) else None
