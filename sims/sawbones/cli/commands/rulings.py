"""`sawbones rulings`."""

from typing import Any

import click

from sawbones.cli.command import Command
from sawbones.cli.options import by_as_metric, run_options, scenario_argument
from sawbones.cli.output import output_options


@click.command("rulings", cls=Command)
@output_options()
@scenario_argument
@run_options()
@by_as_metric
def command(**options: Any) -> object:
    """Which reading of the text matters?

    Examples:
        sawbones rulings victorian.amputation
        sawbones rulings tao.amputation --metric survival --metric recovery_days
    """
    from sawbones.questions.rulings import rulings

    return rulings(**options)
