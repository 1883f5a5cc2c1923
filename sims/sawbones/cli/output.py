"""Where an answer goes: the terminal, JSON, CSV or a chart."""

import functools
import json
import shutil
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import click

from sawbones.cli.options import Callback, force_option
from sawbones.display.description import describe
from sawbones.display.terminal import WIDTH, as_text, printable
from sawbones.files import atomic
from sawbones.language.errors import InputError

CHART_TYPES = (".png", ".svg", ".pdf")
STANDARD_OUTPUT = "-"
WIDEST = 120


class Presented(NamedTuple):
    """An answer, and what else was asked of it."""

    answer: Any
    wording: dict[str, Any]
    """Options for its `describe`."""
    extra: dict[str, Any]
    """More entries for its JSON."""


def show(answer: object) -> None:
    """Print any answer, or a description, to fit the terminal."""
    width = min(shutil.get_terminal_size((WIDTH, 24)).columns, WIDEST)
    bold = functools.partial(click.style, bold=True)
    click.echo(as_text(answer, width=width, encoding=sys.stdout.encoding or "utf-8", bold=bold))


def show_json(data: object) -> None:
    click.echo(json.dumps(data, indent=2, default=str))


def show_csv(text: str) -> None:
    click.echo(text.encode(errors="backslashreplace"), nl=False)


def tell(message: str) -> None:
    """Say something that is no part of the answer."""
    click.echo(printable(message, sys.stderr.encoding or "utf-8"), err=True)


def output_options(*, csv: bool = True, chart: bool = True) -> Callable[[Callback], Callback]:
    """Send the answer that a command returns where the user asked. One whose `passed` is False exits with 1."""

    def decorate(callback: Callback) -> Callback:
        @functools.wraps(callback)
        def with_output(
            as_json: bool, csv: str = "", chart: str = "", theme: str = "", force: bool = False, **options: Any
        ) -> int:
            _check(as_json, csv, chart, force)
            returned = callback(**options)
            answer, wording, extra = returned if isinstance(returned, Presented) else (returned, {}, {})
            if csv:
                _write_csv(answer, csv, force)
            if chart:
                import_module("sawbones.display.charts").save(answer, Path(chart), **{"theme": theme} if theme else {})
            if as_json:
                show_json(answer.to_dict() | extra)
            elif csv != STANDARD_OUTPUT:
                show(describe(answer, **wording))
                for path in filter(None, (csv, chart)):
                    tell(f"Wrote {path}")
            return 1 if getattr(answer, "passed", True) is False else 0

        if csv or chart:
            force_option(with_output)
        if chart:
            themes = click.Choice(["screen", "print"], case_sensitive=False)
            click.option("--theme", type=themes, help="The chart's look: print is black and white.")(with_output)
            click.option("--chart", metavar="FILE", help="Draw it, as .png, .svg or .pdf.")(with_output)
        if csv:
            about = "Write the figures as CSV, to FILE or else to standard output."
            click.option("--csv", is_flag=False, flag_value=STANDARD_OUTPUT, metavar="[FILE]", help=about)(with_output)
        return click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")(with_output)

    return decorate


def _check(as_json: bool, csv: str, chart: str, force: bool) -> None:
    """Refuse before the run what would be refused after it."""
    if as_json and csv == STANDARD_OUTPUT:
        raise InputError("--json and --csv cannot both print. Give --csv a file, as in --csv odds.csv.")
    if csv and csv != STANDARD_OUTPUT:
        atomic.check_writable(csv, replace=True)
    if chart:
        if Path(chart).suffix.lower() not in CHART_TYPES:
            raise InputError(f"Cannot draw {chart}. End its name in .png, .svg or .pdf.")
        atomic.check_writable(chart, replace=force or atomic.signed)


def _write_csv(answer: Any, path: str, force: bool) -> None:
    from sawbones.files.csv_text import frame_as_csv

    text = frame_as_csv(answer.frame)
    if path == STANDARD_OUTPUT:
        show_csv(text)
    else:
        atomic.write(path, text, replace=force or (lambda old: _last_headings(old) == _last_headings(text.encode())))


def _last_headings(csv: bytes) -> list[bytes]:
    """An earlier answer of the same kind ends in the same columns, such as metric, value, low, high."""
    return csv.partition(b"\n")[0].split(b",")[-4:]
