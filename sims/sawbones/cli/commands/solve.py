"""`sawbones solve`."""

from typing import Any

import click

from sawbones.cli.command import Command
from sawbones.cli.options import run_options, scenario_argument
from sawbones.cli.output import output_options


@click.command("solve", cls=Command)
@output_options()
@scenario_argument
@click.option(
    "--for",
    "parameter",
    required=True,
    metavar="NAME[=VALUES]",
    help="The parameter: con, or with the values to try, skill=1..20.",
)
@click.option("--goal", required=True, metavar="GOAL", help='A metric against a number, in quotes: "survival >= 95%".')
@run_options()
def command(**options: Any) -> object:
    """What value of a parameter meets a goal?

    It gives the least value that does, or for == the nearest.

    Examples:
        sawbones solve victorian.amputation --for con --goal "survival >= 95%"
        sawbones solve victorian.amputation --for dead_at=-10..0 --goal "survival == 70%"
    """
    from sawbones.questions.solve import solve

    return solve(**options)
