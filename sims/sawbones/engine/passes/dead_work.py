"""Drops the work that no wanted field depends on."""

from operator import floordiv, getitem, index, mod

from sawbones.engine.passes.liveness import Backward
from sawbones.engine.primitives import ARITHMETIC, Build
from sawbones.engine.program import (
    NOTHING,
    Apply,
    Block,
    Choose,
    Const,
    Exit,
    Expr,
    If,
    Loop,
    Names,
    Note,
    Op,
    Roll,
    Set,
    Var,
    exits_of,
    walk,
    with_bodies,
)
from sawbones.language.outcome import cause_of, has_recovered, has_survived

_SAFE = ARITHMETIC | {index, cause_of, has_survived, has_recovered}


def may_raise(value: Expr) -> bool:
    if isinstance(value, Choose):
        return may_raise(value.test) or may_raise(value.then) or may_raise(value.otherwise)
    if not isinstance(value, Apply):
        return False
    last = value.arguments[-1] if value.arguments else None
    divides_safely = value.function in (floordiv, mod) and isinstance(last, Const) and bool(last.value)
    safe = divides_safely or value.function in _SAFE or isinstance(value.function, Build)
    return not safe or any(map(may_raise, value.arguments))


def without_notes(ops: list[Op], keep_branches: bool) -> list[Op]:
    """Also drops the many variables that nothing reads, which makes every later pass quicker."""
    read: set[str] = set()
    for op in walk(ops):
        for part in op if isinstance(op, Set | Roll | If) else ():
            read |= getattr(part, "reads", NOTHING)

    def strip(ops: list[Op]) -> list[Op]:
        kept: list[Op] = []
        for op in ops:
            if isinstance(op, Set):
                if op.target in read or op.target.startswith("$"):
                    kept.append(op)
                elif not isinstance(op.value, Const | Var) and (not op.target or not op.target.startswith("~")):
                    kept.append(Set("", op.value))
                elif may_raise(op.value) and getattr(op.value, "function", None) is not getitem:
                    kept.append(op)
            elif not isinstance(op, Note) or (keep_branches and op.kind == "branch"):
                kept.append(with_bodies(op, strip))
        return kept

    return strip(ops)


class DeadWork(Backward):
    def __init__(self, constants: Names, keep_rolls: bool, keep_errors: bool) -> None:
        """`keep_rolls` keeps every patient's dice in step with CPython's. `keep_errors` keeps what may raise."""
        super().__init__(constants)
        self.keep_rolls, self.keep_errors = keep_rolls, keep_errors

    def operation(self, op: Op, live: Names) -> tuple[list[Op], Names]:
        if isinstance(op, Set) and op.target:
            if isinstance(op.value, Var) and op.value.name == op.target:
                return [], live
            if op.target not in live:
                if not (self.keep_errors and may_raise(op.value)):
                    return [], live
                op = Set("", op.value)
        elif isinstance(op, Roll):
            if op.target not in live:
                checks_dice = self.keep_errors and not isinstance(op.dice, Var)
                if not (self.keep_rolls or checks_dice):
                    return [], live
                op = Roll("", op.dice if checks_dice else Const(1), op.label, op.place)
            op = op._replace(label=Const(""))
        elif isinstance(op, Block):
            rewritten, before = super().operation(op, live)
            return ([], live) if _does_nothing(rewritten) else (rewritten, before)
        return super().operation(op, live)

    def branches(self, op: If, within: Names, after: Names) -> tuple[list[Op], Names]:
        if op.then or op.otherwise:
            return super().branches(op, within, after)
        if self.keep_errors and may_raise(op.test):
            return self.operation(Set("", op.test), after)
        return [], after


def _does_nothing(ops: list[Op]) -> bool:
    """True of jumps that lead nowhere else, and of a `for` that does nothing but count."""
    for op in walk(ops):
        counts = isinstance(op, Set) and op.target.startswith("~left")
        if not (counts or isinstance(op, Block | Exit | If) or (isinstance(op, Loop) and op.counted)):
            return False
        if isinstance(op, If) and may_raise(op.test):
            return False
    return not exits_of(ops)
