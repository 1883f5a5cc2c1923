"""Copies of a rule's functions whose loops stop at the horizon. CPython runs them; nothing else is changed."""

import ast
from collections.abc import Iterable, Iterator
from copy import deepcopy
from functools import lru_cache, partial
from itertools import islice, repeat
from types import CellType, CodeType, FunctionType, MethodType
from typing import Any

from sawbones.engine.source import FunctionNode, function_node, is_authored
from sawbones.language.errors import Place
from sawbones.language.procedure import Procedure

_GUARD = "_sawbones_guard"
_MADE_BY = "_sawbones."
_STUCK_PATIENTS = 10
_LEAST_PATIENCE = 1000


class Unfinished(BaseException):
    """A loop reached its horizon. It carries the loop's place, and no rule can catch it."""


class Guard:
    """For one run. Once a few patients are stuck in a loop, others get only a few times the longest that ended."""

    def __init__(self, horizon: int) -> None:
        self.horizon = horizon
        self._copies: dict[Any, Any] = {}
        self._stuck: dict[Place, int] = {}
        self._longest: dict[Place, int] = {}

    def guarded(self, callee: Any) -> Any:
        kind = type(callee)
        if kind is FunctionType:
            if callee.__code__.co_qualname.startswith(_MADE_BY):  # an inner function of a copy
                return callee
            return self._copies.get(callee) or self._copies.setdefault(callee, self._copy(callee))
        if kind is MethodType:
            return MethodType(self.guarded(callee.__func__), callee.__self__)
        if kind is partial:
            return partial(self.guarded(callee.func), *callee.args, **callee.keywords)
        if kind is Procedure:
            return lambda *given, **named: self.guarded(callee.function)(**callee.bind(*given, **named))
        return callee

    def _copy(self, function: FunctionType) -> Any:
        original = function.__code__
        if not is_authored(function):
            return function
        code = _guarded_code(function_node(function), original.co_filename, original.co_freevars)
        cells = dict(zip(original.co_freevars, function.__closure__ or (), strict=True)) | {_GUARD: CellType(self)}
        closure = tuple(cells[name] for name in code.co_freevars)
        copy = FunctionType(code, function.__globals__, function.__name__, function.__defaults__, closure)
        copy.__kwdefaults__ = function.__kwdefaults__
        return copy

    def items(self, iterable: Iterable[Any], file: str, line: int) -> Iterable[Any]:
        if type(iterable) in (tuple, range) and not iterable[self.horizon :]:  # type: ignore[index]
            return iterable
        return self._limited(iter(iterable), Place(file, line))

    def _limited(self, items: Iterator[Any], place: Place) -> Iterator[Any]:
        yield from islice(items, self.horizon)
        for _ in items:
            raise Unfinished(place)

    def turns(self, file: str, line: int) -> Iterator[bool]:
        place = Place(file, line)
        limit = self.horizon
        if self._stuck.get(place, 0) >= _STUCK_PATIENTS:
            limit = min(limit, max(_LEAST_PATIENCE, 20 * self._longest.get(place, 0)))
        allowed = repeat(True, limit)
        try:
            yield from allowed
        except GeneratorExit:
            self._longest[place] = max(self._longest.get(place, 0), limit - allowed.__length_hint__())
            raise
        self._stuck[place] = self._stuck.get(place, 0) + 1
        raise Unfinished(place)


class _AddGuards(ast.NodeTransformer):
    def __init__(self, file: str) -> None:
        self.file = file

    def _ask(self, method: str, *arguments: ast.expr, line: int = 0) -> ast.Call:
        place = [ast.Constant(self.file), ast.Constant(line)] if line else []
        return ast.Call(ast.Attribute(ast.Name(_GUARD, ast.Load()), method, ast.Load()), [*arguments, *place], [])

    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        if getattr(node.func, "id", "") != "roll":
            node.func = self._ask("guarded", node.func)
        return node

    def visit_For(self, node: ast.For) -> ast.For:
        self.generic_visit(node)
        node.iter = self._ask("items", node.iter, line=node.lineno)
        return node

    def visit_comprehension(self, node: ast.comprehension) -> ast.comprehension:
        self.generic_visit(node)
        node.iter = self._ask("items", node.iter, line=node.target.lineno)
        return node

    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        self.generic_visit(node)
        turns = f"_sawbones_turns_{node.lineno}"
        next_turn = ast.Call(ast.Attribute(ast.Name(turns, ast.Load()), "__next__", ast.Load()), [], [])
        node.test = ast.BoolOp(ast.And(), [next_turn, node.test])
        start = ast.Assign([ast.Name(turns, ast.Store())], self._ask("turns", line=node.lineno))
        return [ast.copy_location(start, node), node]


@lru_cache(maxsize=1024)
def _guarded_code(node: FunctionNode, file: str, enclosed: tuple[str, ...]) -> CodeType:
    guarded = _AddGuards(file).visit(deepcopy(node))
    guarded.args.defaults, guarded.args.kw_defaults = [], [None] * len(guarded.args.kwonlyargs)
    factory: Any = ast.parse(f"def _sawbones({', '.join((_GUARD, *enclosed))}): pass")
    if isinstance(guarded, ast.FunctionDef):
        guarded.decorator_list = []
        own_name = [] if guarded.name in enclosed else [ast.Global([guarded.name])]
        factory.body[0].body = [*own_name, guarded]
    else:
        factory.body[0].body = [ast.Expr(guarded)]
    code = compile(ast.fix_missing_locations(factory), file, "exec", dont_inherit=True)
    for name in ("_sawbones", getattr(guarded, "name", "<lambda>")):
        code = next(each for each in code.co_consts if isinstance(each, CodeType) and each.co_name == name)
    return _marked(code)


def _marked(code: CodeType) -> CodeType:
    constants = tuple(_marked(each) if isinstance(each, CodeType) else each for each in code.co_consts)
    return code.replace(co_consts=constants, co_qualname=_MADE_BY + code.co_name)
