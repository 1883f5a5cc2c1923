"""One inlined call of a function: its variables, and where its break, continue and return lead."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from types import FunctionType
from typing import NamedTuple

from sawbones.engine.lowering.values import Value
from sawbones.engine.source import FunctionNode


class LoopLabels(NamedTuple):
    on_break: str
    on_continue: str


class Scope:
    def __init__(self, path: int, function: FunctionType, names: Iterable[str], parent: Scope | None = None) -> None:
        self.path = path
        """The same on every pass of the lowering, so that what one pass learns serves the next."""
        self.function = function
        """Supplies the globals and the closure."""
        self.names, self.parent = frozenset(names), parent
        self.fixed: dict[str, Value] = {}
        """Arguments that never change, and so need no variable of their own."""
        self.loops: list[LoopLabels] = []
        self.handling: list[Value] = []
        self.on_return: Callable[[Value], object] = lambda _: None
        self.comprehension = False

    def owner(self, name: str) -> Scope | None:
        scope: Scope | None = self
        while scope is not None and name not in scope.names:
            scope = scope.parent
        return scope

    def key(self, what: Hashable) -> Hashable:
        return self.path, what


class Bindings(NamedTuple):
    parameters: tuple[str, ...]
    assigned: frozenset[str]
    """Names that the body binds."""
    returns_early: bool
    changing: frozenset[str]
    """Attributes that it sets, and names that it binds more than once."""


@lru_cache(maxsize=4096)
def bindings(node: FunctionNode) -> Bindings:
    taken = node.args
    parameters = [*taken.posonlyargs, *taken.args, *taken.kwonlyargs, *filter(None, (taken.vararg, taken.kwarg))]
    assigned: set[str] = set()
    outer: set[str] = set()
    shared: set[str] = set()
    changing: set[str] = set()
    returns = 0
    pending: list[ast.AST] = list(node.body) if isinstance(node.body, list) else [node.body]
    while pending:
        part = pending.pop()
        if isinstance(part, ast.Name):
            if not isinstance(part.ctx, ast.Load):
                (changing if part.id in assigned else assigned).add(part.id)
        elif isinstance(part, ast.comprehension):
            pending += [part.iter, *part.ifs]
        elif isinstance(part, ast.Nonlocal):
            outer.update(part.names)
        elif isinstance(part, ast.alias):
            assigned.add(part.asname or part.name.partition(".")[0])
        elif isinstance(part, ast.FunctionDef):
            assigned.add(part.name)
            shared.update(name for each in ast.walk(part) if isinstance(each, ast.Nonlocal) for name in each.names)
        elif type(part) not in (ast.Constant, ast.Lambda, ast.Load):
            if isinstance(part, ast.ExceptHandler | ast.MatchAs | ast.MatchStar) and part.name:
                assigned.add(part.name)
            if type(part) is ast.Attribute and type(part.ctx) is ast.Store:
                changing.add(part.attr)
            returns += type(part) is ast.Return
            pending += ast.iter_child_nodes(part)
    ends_with_return = isinstance(node.body, list) and isinstance(node.body[-1], ast.Return)
    names = tuple(each.arg for each in parameters)
    assigned |= shared.intersection(names)
    return Bindings(
        names,
        frozenset(assigned - outer),
        returns > ends_with_return,
        frozenset(changing | assigned.intersection(names)),
    )
