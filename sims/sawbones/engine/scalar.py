"""The reference engine: CPython calls the rule, one patient at a time."""

import traceback
from collections import Counter
from collections.abc import Hashable
from typing import Any

import numpy as np

from sawbones.engine.failures import explain
from sawbones.engine.guards import Guard, Unfinished
from sawbones.engine.identity import identity
from sawbones.engine.job import Job, Progress
from sawbones.engine.machine.columns import Pool
from sawbones.engine.machine.rows import Rows
from sawbones.engine.passes.rolled import fixed_roll
from sawbones.engine.plan import kept_fields, lowered
from sawbones.engine.primitives import as_outcome, within_int64
from sawbones.engine.program import field_variable
from sawbones.engine.source import function_node
from sawbones.engine.streams import PatientDice
from sawbones.engine.tally import plain_value
from sawbones.language.dice import Dice
from sawbones.language.errors import Place
from sawbones.language.outcome import Died, Outcome, given_fields
from sawbones.language.rolling import ROLLER, Roller

_GIVE_UP_AFTER = 300
"""If none of this many patients finishes, the rest are not tried."""


class Ward:
    """Treats the patients of one job."""

    def __init__(self, job: Job, printing: bool = False) -> None:
        self.job = job
        self.fields = kept_fields(job, lowered(job.procedure, printing))  # it refuses what the other engines refuse
        self._rule = Guard(job.horizon).guarded(job.procedure.function)
        self._arguments = None if job.population else job.procedure.arguments(job.values)

    def treat(self, roller: Roller) -> dict[str, Any] | Place:
        """One patient's fields, or the loop that did not end."""
        job = self.job
        start = {name: roller(dice, f"start_{name}") for name, dice in job.population.items()}
        arguments = self._arguments or job.procedure.arguments({**job.values, **start})
        token = ROLLER.set(_with_fixed_rolls(roller, job) if job.rolled else roller)
        try:
            outcome = as_outcome(self._rule(**arguments))
            fields = {name: within_int64(value) for name, value in given_fields(outcome).items()}
        except Died as death:
            outcome, fields = Outcome(survived=False, cause=death.cause), {}
        except Unfinished as stuck:
            return stuck.args[0]  # type: ignore[no-any-return]
        except Exception as error:
            raise self._explained(error) from None
        finally:
            ROLLER.reset(token)
        fields |= {"survived": outcome.survived, "cause": outcome.cause, "recovered": outcome.recovered}
        if not fields["survived"] and fields.get("success") is None:
            fields["success"] = False
        fields |= {f"start_{name}": value for name, value in start.items()}
        return {name: fields.get(name) for name in self.fields}

    def _explained(self, error: Exception) -> Exception:
        frames = [
            each
            for each in traceback.walk_tb(error.__traceback__)
            if each[0].f_code.co_qualname.startswith("_sawbones.")
        ]
        if not frames:
            function: Any = self.job.procedure.function
            body = function_node(function).body
            last = body[-1] if isinstance(body, list) else body
            return explain(error, Place(function.__code__.co_filename, last.lineno), {})
        frame, line = frames[-1]
        variables = dict(frame.f_locals)
        for value in list(variables.values()):
            variables = {
                name: getattr(value, name, None) for name in getattr(value, "__dataclass_fields__", ())
            } | variables
        if isinstance(error, NameError):
            variables = frame.f_globals | variables
        return explain(error, Place(frame.f_code.co_filename, line), variables)


def _with_fixed_rolls(roller: Roller, job: Job) -> Roller:
    waiting = {label: list(totals) for label, totals in job.rolled.items()}

    def roll(dice: Dice, label: str) -> int:
        return fixed_roll(waiting[label].pop(0), dice, label) if waiting.get(label) else roller(dice, label)

    return roll


def play_one(job: Job, roller: Roller) -> dict[str, object] | Place:
    """One patient's fields, or the loop that did not end. The roller also rolls a population, as `start_<name>`."""
    fields = Ward(job, printing=True).treat(roller)
    if isinstance(fields, Place):
        return fields
    return {name: plain_value(name, value) for name, value in fields.items() if value is not None}


def treat_all(job: Job, patients: int, seed: int, pool: Pool, progress: Progress) -> tuple[Rows | None, Counter[Place]]:
    ward = Ward(job)
    outcomes: dict[Hashable, list[Any]] = {}
    unfinished: Counter[Place] = Counter()
    for patient in range(patients):
        fields = ward.treat(PatientDice(seed, patient))
        if isinstance(fields, Place):
            unfinished[fields] += 1
            if patient + 1 >= _GIVE_UP_AFTER and not outcomes:
                unfinished[fields] += patients - patient - 1
                break
        else:
            outcomes.setdefault(identity(tuple(fields.values())), [fields, 0])[1] += 1
        if not patient % 1024:
            progress(patient / patients)
    if not outcomes:
        return None, unfinished
    values = {field_variable(name): pool.column([each[name] for each, _ in outcomes.values()]) for name in ward.fields}
    return Rows(values, np.array([count for _, count in outcomes.values()])), unfinished
