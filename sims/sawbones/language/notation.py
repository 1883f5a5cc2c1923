"""Reads dice notation: sums and products of pools, ranges and numbers."""

import re

from sawbones.language import spread
from sawbones.language.errors import InputError, LimitError
from sawbones.language.pool import POOL, BadDice, faces, pool
from sawbones.language.spread import Spread, TooLarge

MAX_LENGTH = 200

_SPELLINGS = str.maketrans({"–": "-", "—": "-", "−": "-", "×": "x", "*": "x", "≥": ">=", "≤": "<="})
_NUMBER = re.compile(r"\d+")
_RANGE = re.compile(r"(\d+)-(\d+)(?![\dd])")
_SPLIT_NUMBER = re.compile(r"\d\s+\d")


def read(text: str) -> tuple[str, Spread]:
    """The notation in its standard spelling, and what it can roll."""
    if len(text) > MAX_LENGTH:
        raise LimitError(
            f"The dice {text[:20]!r}... are too long: at most {MAX_LENGTH} characters. Roll them in parts."
        )
    tidy = "".join(text.lower().translate(_SPELLINGS).split())
    try:
        if _SPLIT_NUMBER.search(text):
            raise BadDice("two numbers have only a space between them")
        return tidy.replace("df", "dF"), _Reader(tidy).whole()
    except BadDice as problem:
        raise InputError(
            f"Can't roll {text!r}: {problem}. Dice look like d20, 2d6+3, 2-5, 4d6kh3, d6! or 6d6>=5."
        ) from None
    except TooLarge as problem:
        raise LimitError(f"The dice {text!r} are too large: {problem}. Use fewer or smaller dice.") from None


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.position = text, 0

    def whole(self) -> Spread:
        total = self.sum()
        if self.position < len(self.text):
            raise self.stuck()
        return total

    def sum(self) -> Spread:
        total = self.product(self.opening_range() or self.factor())
        while self.text.startswith(("+", "-"), self.position):
            total = spread.added(total, self.product(self.factor()))
        return total

    def product(self, total: Spread) -> Spread:
        while self.take("x"):
            total = spread.multiplied(total, self.factor())
        return total

    def factor(self) -> Spread:
        if self.take("+"):
            return self.factor()
        if self.take("-"):
            return spread.negated(self.factor())
        if self.take("("):
            inside = self.sum()
            if not self.take(")"):
                raise self.stuck()
            return inside
        if found := self.match(POOL):
            return pool(*found.groups())
        if found := self.match(_NUMBER):
            return spread.even(int(found[0]), int(found[0]))
        raise self.stuck()

    def opening_range(self) -> Spread | None:
        """`2-5` is a range only where it opens the dice or a bracket, so that `d6+2-5` is a subtraction."""
        found = _RANGE.match(self.text, self.position)
        if not found:
            return None
        low, high = int(found[1]), int(found[2])
        if "d" in self.text and not self.text.startswith(")", found.end()):
            if low > high or high == 0:
                return None
            raise BadDice(f"{found[0]} could be a range or a subtraction: write ({found[0]}), or put the dice first")
        if low > high:
            raise BadDice(f"a range runs upwards, as in {high}-{low}")
        self.position = found.end()
        return faces(low, high)

    def take(self, symbol: str) -> bool:
        there = self.text.startswith(symbol, self.position)
        self.position += there
        return there

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.text, self.position)
        if found:
            self.position = found.end()
        return found

    def stuck(self) -> BadDice:
        rest = self.text[self.position :]
        if not rest:
            return BadDice("it stops short" if self.text else "it is empty")
        if rest.startswith("/"):
            return BadDice("dice don't divide, but a rule can: roll(...) // 2")
        return BadDice(f"{rest!r} is not dice notation" if self.position else "it is not dice notation")
