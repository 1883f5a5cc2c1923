"""`sawbones table`."""

from typing import Any

import click

from sawbones.cli.command import Command
from sawbones.cli.options import run_options, scenario_argument
from sawbones.cli.output import output_options


@click.command("table", cls=Command)
@output_options()
@scenario_argument
@click.option("--die", default="d100", metavar="DIE", help="The die to roll: d20, d100 (the default), d1000.")
@click.option("--rows", default="20", metavar="N", help="How many rows to aim for (20).")
@click.option("--field", "fields", multiple=True, metavar="FIELD", help="Tell rows apart by this. Repeat for more.")
@run_options(without=("jobs", "metrics"))
def command(fields: tuple[str, ...], **options: Any) -> object:
    """Boil a whole procedure down to one roll on one table.

    Examples:
        sawbones table victorian.amputation con=12
        sawbones table victorian.amputation --die d20 --field infection    # a short one
        sawbones table house.py --markdown > table.md                      # for your notes
    """
    from sawbones.questions.table import table

    return table(fields=fields or None, **options)
