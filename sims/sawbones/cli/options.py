"""The arguments and options that commands share, as decorators."""

import functools
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import click

from sawbones.language.errors import InputError

Callback = Callable[..., Any]
_COUNT = re.compile(r"(\d{1,3}(?:[, _]\d{3})+|\d{1,30}(?:\.\d+)?(?:e\+?\d{1,2})?) ?([a-z]*)")
_SCALES = {"": 1, "k": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6, "b": 10**9, "g": 10**9, "billion": 10**9}


def count(text: str) -> int:
    """Reads 10M, 1e7 and 10,000,000."""
    found = _COUNT.fullmatch(str(text).strip().lower())
    # 10.000 is ten thousand in much of the world, and ten in the rest.
    if found and found[2] in _SCALES and not re.fullmatch(r"\d+\.\d{3}", found[0]):
        number = Decimal(re.sub("[, _]", "", found[1])) * _SCALES[found[2]]
        if number >= 1 and number == int(number):
            return int(number)
    raise ValueError(f"{text!r} is not a whole number of 1 or more. Write it like 50000, 10M, 1e7 or 10,000,000.")


def share(text: str) -> float:
    """Reads 0.001 and 0.1%."""
    try:
        return float(text.strip().removesuffix("%")) / (100 if text.strip().endswith("%") else 1)
    except ValueError:
        raise ValueError(f"{text!r} is not a number. Write it like 0.001 or 0.1%.") from None


_RUN_OPTIONS = {
    "patients": click.option("--patients", type=count, metavar="N", help="How many to simulate: 50000, 10M, 1e7."),
    "precision": click.option(
        "--precision", type=share, metavar="P", help="In place of --patients, the ± of every chance: 0.001 or 0.1%."
    ),
    "seed": click.option("--seed", type=click.IntRange(min=0), metavar="N", help="The same seed repeats a run."),
    "engine": click.option(
        "--engine",
        type=click.Choice(["cohort", "exact", "rows", "scalar"], case_sensitive=False),
        help="How the rule is run.",
    ),
    "horizon": click.option("--horizon", type=count, metavar="N", help="Turns after which a loop counts as endless."),
    "jobs": click.option("--jobs", type=click.IntRange(min=1), metavar="N", help="Processes that share the work."),
    "metrics": click.option(
        "--metric",
        "metrics",
        multiple=True,
        metavar="METRIC",
        help='survival, success, infection, recovery_days, or an expression such as "days <= 42". Repeat for more.',
    ),
}
_EXACT = click.option("--exact", is_flag=True, help="Work the odds out with no sampling error (--engine exact).")


def run_options(*, without: tuple[str, ...] = ()) -> Callable[[Callback], Callback]:
    """The library's keywords as options. Only those that the user gave are passed on, so its defaults stand."""

    def decorate(callback: Callback) -> Callback:
        @functools.wraps(callback)
        def with_run(exact: bool = False, **options: Any) -> Any:
            if exact:
                if options["engine"] not in (None, "exact"):
                    raise InputError(f"--exact and --engine {options['engine']} disagree. Keep one of them.")
                options["engine"] = "exact"
            unset = [name for name in _RUN_OPTIONS if name not in without and options[name] in (None, ())]
            return callback(**{name: value for name, value in options.items() if name not in unset})

        for name, option in reversed(_RUN_OPTIONS.items()):
            if name not in without:
                option(_EXACT(with_run) if name == "engine" else with_run)
        return with_run

    return decorate


def scenario_argument(callback: Callback) -> Callback:
    """SCENARIO, name=value and --rolled, passed on as one `scenario`."""

    @functools.wraps(callback)
    def with_scenario(scenario: tuple[str, ...], rolled: tuple[str, ...], **options: Any) -> Any:
        from sawbones.cli.scenarios import read_rolled, read_scenario  # --help needs no engine

        found = read_scenario(scenario)
        return callback(scenario=found.with_rolled(read_rolled(rolled)) if rolled else found, **options)

    click.option(
        "--rolled", multiple=True, metavar="LABEL=ROLLS", help='Rolls already made: "stop the bleeding=15,17".'
    )(with_scenario)
    return click.argument("scenario", nargs=-1, metavar="SCENARIO [NAME=VALUE]...")(with_scenario)


force_option = click.option("--force", is_flag=True, help="Replace a file that may be your own work.")
