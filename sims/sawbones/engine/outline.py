"""What a procedure's text shows without running it."""

from sawbones.engine.job import Outline
from sawbones.engine.plan import lowered
from sawbones.engine.program import Apply, Choose, Const, Expr, Roll, walk
from sawbones.language.procedure import Procedure


def outline(procedure: Procedure) -> Outline:
    program = lowered(procedure, printing=True)
    rolls = [op for op in walk(program.ops) if isinstance(op, Roll)]
    rolls.sort(key=lambda roll: int(roll.target.rpartition("#t")[2]))  # as they were lowered
    labels = [label for roll in rolls for label in _labels(roll.label) if label]
    return Outline(program.fields, tuple(dict.fromkeys(labels)), program.deaths)


def _labels(label: Expr) -> list[str]:
    if isinstance(label, Const):
        return [str(label.value)]
    if isinstance(label, Choose):
        return _labels(label.then) + _labels(label.otherwise)
    template = getattr(label.function, "__self__", None) if isinstance(label, Apply) else None
    return [template if isinstance(template, str) else "{}"]
