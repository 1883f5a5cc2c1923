"""Fixes the first rolls that carry a label, for odds from the middle of a procedure."""

from collections.abc import Mapping
from operator import add, eq, getitem, lt

from sawbones.engine.program import Apply, Choose, Const, If, Op, Roll, Set, Var, with_bodies
from sawbones.language.dice import Dice, as_dice
from sawbones.language.errors import InputError


def fixed_roll(total: int, dice: Dice | str | int, label: str) -> int:
    dice = as_dice(dice)
    if not dice.can_roll(total):
        raise Impossible(f'"{label}" is rolled on {dice}, which can\'t give {total}. Give {dice.low} to {dice.high}.')
    return total


class Impossible(InputError):
    """The user's mistake, and not the rule's."""


def fix_rolls(ops: list[Op], rolled: Mapping[str, tuple[int, ...]]) -> list[Op]:
    def fixed(roll: Roll) -> Op:
        op: Op = roll
        for label, totals in rolled.items():
            if not isinstance(roll.label, Const) or roll.label.value == label:
                used = Var(f"~rolled#{label}")
                total = Apply(getitem, (Const(totals), used), roll.place)
                take: list[Op] = [
                    Set(roll.target, Apply(fixed_roll, (total, roll.dice, Const(label)), roll.place)),
                    Set("", Var(roll.target)),
                    Set(used.name, Apply(add, (used, Const(1)), roll.place)),
                ]
                named = Apply(eq, (roll.label, Const(label)), roll.place)
                left = Apply(lt, (used, Const(len(totals))), roll.place)
                op = If(Choose(named, left, Const(False)), take, [op])
        return op

    def rewrite(ops: list[Op]) -> list[Op]:
        return [fixed(op) if isinstance(op, Roll) else with_bodies(op, rewrite) for op in ops]

    return [*[Set(f"~rolled#{label}", Const(0)) for label in rolled], *rewrite(ops)] if rolled else ops
