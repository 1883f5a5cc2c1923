"""`sawbones verify`."""

from typing import Any

import click

from sawbones.cli.command import Command
from sawbones.cli.options import run_options, scenario_argument
from sawbones.cli.output import output_options


@click.command("verify", cls=Command)
@output_options()
@scenario_argument
@click.option("--scalar-patients", metavar="N", help="How many the slow reference engine runs (10,000).")
@click.option("--field", "fields", multiple=True, metavar="FIELD", help="Check only this field. Repeat for more.")
@run_options(without=("jobs", "engine"))
def command(fields: tuple[str, ...], **options: Any) -> object:
    """Check the four engines against each other.

    Exits with status 1 if they disagree. Sound engines do so once in a million runs.

    Examples:
        sawbones verify victorian.amputation
        sawbones verify house.py skill=9 --patients 100M    # a finer check, of your own rule
    """
    from sawbones.questions.verify import verify

    return verify(fields=fields or None, **options)
