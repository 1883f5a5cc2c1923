"""`sawbones audit`."""

from typing import Any

import click

from sawbones.cli.command import Command
from sawbones.cli.options import run_options, scenario_argument
from sawbones.cli.output import output_options


@click.command("audit", cls=Command)
@output_options()
@scenario_argument
@click.option(
    "--over", multiple=True, metavar="NAME=VALUES", help="Vary only this, as in skill=1..30. Repeat for more."
)
@run_options()
def command(**options: Any) -> object:
    """Is this rule broken?

    It varies one parameter at a time, and looks for help that harms, cliffs, ranges where a parameter does
    nothing, certain death, loops that may not end, and branches that no patient reaches.

    Examples:
        sawbones audit victorian.poison
        sawbones audit victorian.amputation hp=3 dead_at=0 --over anesthetic
    """
    from sawbones.questions.audit import audit

    return audit(**options)
