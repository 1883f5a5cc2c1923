"""How do the odds go with some parameters?"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, Any, Unpack

from sawbones.language.errors import InputError, LimitError
from sawbones.questions.asking.axes import MOST_VALUES, Axis, Over, read_axes
from sawbones.questions.asking.basis import Basis
from sawbones.questions.asking.cells import Cell, first_result, run_cells
from sawbones.questions.asking.metrics import Metrics, check_on, chosen_metrics
from sawbones.questions.asking.runner import Options, Runner
from sawbones.results.metrics import fields_for
from sawbones.results.plain import plain
from sawbones.results.showable import Showable
from sawbones.running.progress import reporting
from sawbones.running.scenario import Scenario, as_scenario

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Showable):
    scenario: Scenario
    """What the cells share."""
    over: Mapping[str, tuple[Any, ...]]
    """Each swept parameter's values in order, as numbers, bools or text."""
    metrics: tuple[str, ...]
    """The headline first."""
    cells: Sequence[Cell]
    """Every combination. The last parameter changes fastest."""
    basis: Basis

    @property
    def frame(self) -> "DataFrame":
        """A column for each parameter, then metric, value, low, high, and `problem` if any cell has one."""
        from pandas import DataFrame

        return DataFrame(self._rows()).astype(dict.fromkeys(("value", "low", "high"), float))

    def to_dict(self) -> dict[str, Any]:
        shared = {name: value for name, value in self.scenario.parameters.items() if name not in self.over}
        summary = {"procedure": self.scenario.name, "parameters": shared, **self.basis.to_dict()}
        return dict(plain(summary | {"over": self.over, "metrics": self.metrics, "rows": self._rows()}))

    def __repr__(self) -> str:
        return f"<Sweep of {self.scenario.name} over {', '.join(self.over)}: {len(self.cells):,} cells>"

    def _rows(self) -> list[dict[str, Any]]:
        marked = any(cell.problem for cell in self.cells)
        mark = "problem_" if "problem" in self.over else "problem"
        return [
            {**cell.settings, "metric": metric, **cell.metric(metric).to_dict()}
            | ({mark: cell.problem or None} if marked else {})
            for cell in self.cells
            for metric in self.metrics
        ]


def sweep(scenario: Any, over: Over, *, metrics: Metrics = None, **options: Unpack[Options]) -> Sweep:
    """The odds at every combination of some parameters' values.

    over: `{"con": range(3, 19), "sterile": [False, True]}`, or as typed, `["con=3..18", "sterile=yes,no"]`.
    An illegal combination is a cell with a `problem` and no figures.
    """
    base, runner = as_scenario(scenario), Runner(options)
    axes = axes_to_sweep(base, over)
    names = [axis.parameter.name for axis in axes]

    def combinations(lists: Iterable[Sequence[Any]]) -> list[dict[str, Any]]:
        return [dict(zip(names, each, strict=True)) for each in product(*lists)]

    chosen = chosen_metrics(base, metrics)
    cases = zip(combinations(axis.labels for axis in axes), combinations(axis.values for axis in axes), strict=True)
    with reporting(runner.progress, base.name) as report:
        cells = run_cells(runner, base, cases, fields_for(chosen), report)
    check_on(first_result(cells), chosen)
    return Sweep(base, {axis.parameter.name: axis.labels for axis in axes}, chosen, cells, runner.basis)


def axes_to_sweep(scenario: Scenario, over: Over) -> list[Axis]:
    axes = read_axes(scenario, over)
    if not axes:
        raise InputError('Name a parameter to sweep, as in over={"con": range(3, 19)}.')
    if (size := math.prod(len(axis.values) for axis in axes)) > MOST_VALUES:
        raise LimitError(
            f"A sweep can have {MOST_VALUES:,} cells, and this one has {size:,}. Take larger steps, as in 0..100:5."
        )
    return axes
