"""`sawbones diff`."""

from typing import Any

import click

from sawbones.cli.command import Command
from sawbones.cli.options import run_options
from sawbones.cli.output import output_options
from sawbones.cli.scenarios import read_settings


@click.command("diff", cls=Command)
@output_options()
@click.argument("old")
@click.argument("new")
@click.argument("settings", nargs=-1, metavar="[NAME=VALUE]...")
@click.option(
    "--over", multiple=True, metavar="NAME=VALUES", help="Vary only this, as in skill=1..30. Repeat for more."
)
@run_options()
def command(old: str, new: str, settings: tuple[str, ...], **options: Any) -> object:
    """Did a revision change anything that was not intended?

    OLD and NEW are two procedures, or two sets: a built-in set, a folder or a .py file. Any name=value is set in both.

    Examples:
        sawbones diff victorian.amputation house.py:mine
        sawbones diff imperium mine/ --jobs 2
    """
    from sawbones.questions.diff import diff

    return diff(old, new, at=read_settings(settings), **options)
