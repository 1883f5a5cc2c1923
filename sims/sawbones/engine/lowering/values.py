"""What the lowering knows about a Python value, besides plain data, which is an expression."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from types import FunctionType
from typing import TYPE_CHECKING, NamedTuple

from sawbones.engine.program import Expr
from sawbones.engine.source import FunctionNode

if TYPE_CHECKING:
    from sawbones.engine.lowering.scope import Scope


class Mutable(NamedTuple):
    """A dataclass, list, dict or set, known by where it was made. Its fields are variables."""

    site: Hashable
    cls: type
    intact: int = 0
    """A bit of `Builder.assigned` that is cleared if the same place makes a newer object while this is in hand."""

    def anywhere(self) -> Mutable:
        return Mutable(self.site, self.cls)


class Record(NamedTuple):
    """A tuple, frozen dataclass, Outcome or Died whose members are known one by one."""

    cls: type
    members: dict[str, Value]


class Closure(NamedTuple):
    """A lambda or def inside a rule."""

    node: FunctionNode
    scope: Scope


class Either(NamedTuple):
    """One of several kinds of value, where patients may differ in which. `tag` is its position."""

    tag: Expr
    options: tuple[Value, ...]


class View(NamedTuple):
    """An iterator or a view, such as `enumerate(faces)`, which must be used on the spot."""

    items: Expr
    sized: bool = False


class Stream(NamedTuple):
    """A generator: `each(body)` lowers a loop with `body` inside it."""

    each: Callable[[Callable[[Value], object]], object]


class BoundMethod:
    """The class of a Record that holds a function and its first argument."""


Value = Expr | Mutable | Record | Closure | Either | View | Stream
Keywords = dict[str, Value]


def tuple_of(members: list[Value], cls: type = tuple) -> Record:
    return Record(cls, {str(position): member for position, member in enumerate(members)})


def is_sequence(value: Value) -> bool:
    return isinstance(value, Record) and issubclass(value.cls, tuple | list)


def has_identity(value: Value) -> bool:
    """Whether something would be lost by treating the value as plain data."""
    if isinstance(value, Record):
        return any(map(has_identity, value.members.values()))
    if isinstance(value, Either):
        return any(map(has_identity, value.options))
    return isinstance(value, Mutable | Closure)


def function_name(function: object) -> str:
    """A function as the author would write it."""
    name = getattr(function, "__name__", type(function).__name__)
    owner = getattr(function, "__self__", None)
    module = getattr(function, "__module__", None) or type(owner).__module__
    if module == "builtins" or (isinstance(function, FunctionType) and "." in function.__qualname__):
        return str(name)
    return f"{module.lstrip('_').removesuffix('.mtrand')}.{name}"
