"""`sawbones levers`."""

from typing import Any

import click

from sawbones.cli.command import Command
from sawbones.cli.options import by_as_metric, run_options, scenario_argument
from sawbones.cli.output import output_options


@click.command("levers", cls=Command)
@output_options()
@scenario_argument
@run_options()
@by_as_metric
def command(**options: Any) -> object:
    """What would help this patient most?

    Examples:
        sawbones levers victorian.amputation con=8
        sawbones levers victorian.amputation --metric recovery_days
    """
    from sawbones.questions.levers import levers

    return levers(**options)
