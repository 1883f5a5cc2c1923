"""A whole procedure boiled down to one roll on one table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from sawbones.engine.job import HORIZON
from sawbones.language.dice import Dice, as_dice
from sawbones.language.errors import InputError, LimitError
from sawbones.questions.tabling.parts import Divider, Part, share_out
from sawbones.questions.tabling.wording import Wording
from sawbones.results.columns import is_number, where
from sawbones.results.fields import STANDARD_FIELDS
from sawbones.results.metrics import as_metrics, fields_for
from sawbones.results.plain import plain
from sawbones.results.result import Result
from sawbones.results.showable import Showable
from sawbones.running.settings import Amount, read_count
from sawbones.running.simulate import simulate

if TYPE_CHECKING:
    import pandas as pd

ROWS = 20
MOST_ROWS = 1000
MOST_FACES = 10_000
UNFINISHED = "Never ends"
_INTEREST_OF_THE_DEAD = 0.35  # the day of a recovery matters more at the table than the day of a death
_WORST_FIRST = {"major": -2, "minor": -1, False: -1}


class Row(NamedTuple):
    first: int
    last: int
    outcome: str
    probability: float
    """The true chance, which the faces from `first` to `last` come close to."""
    survived: bool | None
    """None for patients in a loop that does not end."""

    @property
    def faces(self) -> int:
        return self.last - self.first + 1

    @property
    def roll(self) -> str:
        return f"{self.first}–{self.last}" if self.faces > 1 else str(self.first)


class Rare(NamedTuple):
    outcome: str
    probability: float


@dataclass(frozen=True, eq=False, repr=False)
class RollTable(Showable):
    """Rows that cover every face of the die once, the worst fates first."""

    result: Result
    faces: int
    rows: tuple[Row, ...]
    too_rare: tuple[Rare, ...]
    """The outcomes that got no face, the commonest first."""

    @property
    def die(self) -> str:
        return f"d{self.faces}"

    @property
    def rounding_error(self) -> float:
        """The largest difference between an outcome's chance on the table and its true chance."""
        errors = [abs(row.faces / self.faces - row.probability) for row in self.rows]
        return max(errors + [rare.probability for rare in self.too_rare])

    def look_up(self, roll: int) -> str:
        """The outcome of a roll of the die."""
        for row in self.rows:
            if row.first <= roll <= row.last:
                return row.outcome
        raise InputError(f"A {self.die} shows 1 to {self.faces}, not {roll}.")

    @property
    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.rows)

    def to_dict(self) -> dict[str, Any]:
        table = {"die": self.die, "rows": self.rows, "too_rare": self.too_rare, "rounding_error": self.rounding_error}
        return dict(plain(self.result.provenance | table))

    def __repr__(self) -> str:
        width = max(len(row.roll) for row in self.rows)
        return "\n".join([f"{self.die:<{width}}", *(f"{row.roll:<{width}}  {row.outcome}" for row in self.rows)])


def table(
    scenario: Any,
    die: Dice | str | int = "d100",
    *,
    rows: int = ROWS,
    fields: Iterable[str] | None = None,
    metrics: str | Iterable[str] | None = None,
    patients: Amount = None,
    precision: Amount = None,
    seed: int | None = None,
    engine: str | None = None,
    horizon: int = HORIZON,
) -> RollTable:
    """One table of readable outcomes, for a GM who would rather roll one die than forty.

    rows: how many rows to aim for. Each fate that deserves a face gets a row all the same.
    fields, metrics: tell outcomes apart by these alone, beside death and its cause.
    engine: by default `exact`, or `cohort` if that is out of reach or you give `patients` or `precision`.
    """
    _read_size(die, rows)
    if fields is not None or metrics:
        fields = [
            "cause",
            *([fields] if isinstance(fields, str) else fields or ()),
            *fields_for(as_metrics(metrics or ())),
        ]
    run = partial(simulate, scenario, patients=patients, precision=precision, seed=seed, fields=fields, horizon=horizon)
    if engine is not None or patients is not None or precision is not None:
        return table_of(run(engine=engine or "cohort"), die, rows=rows)
    try:
        result = run(engine="exact")
    except LimitError:
        result = run(engine="cohort")
    return table_of(result, die, rows=rows)


def table_of(result: Result, die: Dice | str | int = "d100", *, rows: int = ROWS) -> RollTable:
    """The table of a run that has been made, by the fields that it kept."""
    faces, rows = _read_size(die, rows)
    weights = result.tally.weights
    dues = weights * (faces * (1 - result.unfinished) / (weights.sum() or 1))
    divider = Divider(result.tally.fields, dues)
    alive = where(result.tally.fields["survived"], bool)
    fates = [Part(outcomes, float(dues[outcomes].sum())) for outcomes in map(np.flatnonzero, (~alive, alive))]
    *fates, endless = share_out(faces, [*fates, Part(np.empty(0, np.intp), faces * result.unfinished)])

    layout = _Layout(result, divider, rows)
    parts = layout.divide([part for part in fates if part.due])
    lines = [(part, layout.outcome(part), layout.wording.is_alive(part)) for part in parts]
    listed, too_rare, next_face = [], [], 1
    for part, outcome, survived in [*lines, (endless, UNFINISHED, None)]:
        if part.faces:
            listed.append(Row(next_face, next_face + part.faces - 1, outcome, part.due / faces, survived))
            next_face += part.faces
        elif part.due:
            too_rare.append(Rare(outcome, part.due / faces))
    return RollTable(result, faces, tuple(listed), tuple(sorted(too_rare, key=lambda rare: -rare.probability)))


class _Layout:
    """Which fields tell the rows apart: the fate always, other kinds while there is room, and then one amount."""

    def __init__(self, result: Result, divider: Divider, rows: int) -> None:
        fields = result.tally.fields
        self.divider, self.rows = divider, rows
        varying = [name for name, field in fields.items() if len(field.values) + (field.codes < 0).any() > 1]
        own = [name for name in fields if name not in STANDARD_FIELDS and not name.startswith("start_")]
        leading = fields_for([result.headline])
        own = sorted([name for name in own if name in varying] or own, key=lambda name: name not in leading)
        alive = where(fields["survived"], bool)
        can_fail = "success" in fields and (alive & ~where(fields["success"], bool)).any()
        self.fates = ["success"] * bool(can_fail) + [name for name in ("recovered", "infection") if name in fields]
        self.amounts = [name for name in ("days", *own) if name in fields and _is_amount(fields[name].values)]
        self.kinds = [name for name in own if name not in self.amounts]
        # What else became of the dead matters only if nobody lives, or if the user asked for it.
        self.shown_for_the_dead = [] if alive.any() and result.kept is None else [*own]
        if "days" in fields and (~alive & where(fields["days"], bool)).any():
            self.shown_for_the_dead.append("days")
        self.wording = Wording(divider, self.amounts, result.scenario.procedure.success, mortal=not alive.all())

    def divide(self, parts: list[Part]) -> list[Part]:
        for name in ["cause"] * ("cause" in self.divider.fields) + self.fates:
            parts = self._by_value(parts, name)
        room = self.rows * 2 // 3 if self.amounts else self.rows
        for name in self.kinds:
            finer = self._by_value(parts, name)
            if _count(finer) <= room or (name == self.kinds[0] and _count(parts) <= 2):
                parts = finer
        amounts = [self._shown(part, self.amounts) if part.faces else [] for part in parts]
        interest = [1 if self.wording.is_alive(part) else _INTEREST_OF_THE_DEAD for part in parts]
        return self.divider.in_bands(parts, amounts, interest, self.rows + len(parts) - _count(parts))

    def outcome(self, part: Part) -> str:
        return self.wording.outcome(part, self._shown(part, [*self.fates, *self.kinds, *self.amounts]))

    def _shown(self, part: Part, names: Sequence[str]) -> list[str]:
        alive = self.wording.is_alive(part)
        return [name for name in names if alive or name == "cause" or name in self.shown_for_the_dead]

    def _by_value(self, parts: list[Part], name: str) -> list[Part]:
        divide = partial(self.divider.by_value, name=name, most=self.rows, rank=lambda v: _WORST_FIRST.get(v, 0))
        return [
            each for part in parts for each in (divide(part) if part.faces and self._shown(part, [name]) else [part])
        ]


def _count(parts: Iterable[Part]) -> int:
    return sum(part.faces > 0 for part in parts)


def _is_amount(values: Sequence[object]) -> bool:
    return all(is_number(value) for value in values) and not all(isinstance(value, bool) for value in values)


def _read_size(die: Dice | str | int, rows: int) -> tuple[int, int]:
    """The die's faces, and the rows to aim for."""
    dice = as_dice(f"d{die}" if str(die).strip().isdecimal() else die if isinstance(die, Dice) else str(die))
    if not (dice.uniform and dice.low == 1 and 2 <= dice.high <= MOST_FACES):
        raise InputError(f"A table needs one plain die, from d2 to d{MOST_FACES}, such as d20 or d100, not {die}.")
    if read_count(rows, "rows") > MOST_ROWS:
        raise LimitError(f"A table can have up to {MOST_ROWS:,} rows. For every outcome, use `sawbones odds --csv`.")
    return dice.high, read_count(rows, "rows")
