"""The errors that users see. Each names the cause, the place and the way out."""

import linecache
from collections.abc import Iterable, Mapping
from typing import NamedTuple


class Place(NamedTuple):
    """A line of a rule."""

    file: str
    line: int

    @property
    def text(self) -> str:
        return linecache.getline(self.file, self.line).strip()

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"


class SawbonesError(Exception):
    """Something that the user can put right. The message is complete without a traceback."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of our stack."""
        return [f"{type(self).__name__}: {self}"]


class InputError(SawbonesError, ValueError):
    """A bad name, value, expression or file."""


class LimitError(InputError):
    """A job past one of the documented limits."""


class RuleError(SawbonesError):
    """A mistake in a rule, or something in it that the engines cannot run faithfully."""

    def __init__(
        self, problem: str, place: Place | None = None, values: Mapping[str, str] | None = None, way_out: str = ""
    ) -> None:
        super().__init__(problem, place, values, way_out)
        self.problem, self.place, self.values, self.way_out = problem, place, dict(values or {}), way_out
        self._text = place.text if place else ""

    def __str__(self) -> str:
        lines = [f"{self.place}: {self.problem}" if self.place else self.problem]
        if self._text:
            lines.append(f"    {self._text}")
        if self.values:
            lines.append("where " + ", ".join(f"{name} = {value}" for name, value in self.values.items()))
        if self.way_out:
            lines.append(self.way_out)
        return "\n".join(lines)


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence that suggests the nearest known name, or "" if none is near."""
    from difflib import get_close_matches  # only errors pay for the import

    by_lower_case = {each.lower(): each for each in known}
    nearest = get_close_matches(name.lower(), by_lower_case, n=1)
    return f"Did you mean {by_lower_case[nearest[0]]}?" if nearest else ""
