"""The `sawbones` command, which finds the others."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

import click

from sawbones.cli.command import Command
from sawbones.language.errors import InputError, did_you_mean


class Commands(click.Group, Command):
    """Each module in `commands/` is a command. Only the one that runs is imported."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(path.stem for path in Path(__file__).with_name("commands").glob("[a-z]*.py"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        names = self.list_commands(ctx)
        if cmd_name.lower() not in names:
            hint = f"For its odds, write: sawbones odds {cmd_name}" if "." in cmd_name else ""
            hint = hint or did_you_mean(cmd_name, names) or f"The commands are {', '.join(names)}."
            raise click.UsageError(f"There is no command {cmd_name}. {hint}", ctx)
        command: click.Command = import_module(f"sawbones.cli.commands.{cmd_name.lower()}").command
        return command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="sawbones", message="sawbones %(version)s")
def sawbones() -> None:
    """The odds of survival, infection and recovery under the medical rules of tabletop games.

    Examples:
        sawbones rules                                  # the procedures that are built in
        sawbones odds victorian.amputation con=12       # what becomes of this patient
        sawbones levers victorian.amputation con=12     # what would help most
        sawbones new house.py                           # start a rule of your own
        sawbones odds --help                            # every command has examples
    """


def dispatch(arguments: Sequence[str]) -> int:
    """Run a command, and return its exit status. click's own `main` would give a closed pipe a failed `verify`'s."""
    try:
        with sawbones.make_context("sawbones", list(arguments) or ["--help"]) as context:
            status = sawbones.invoke(context)
    except click.exceptions.Exit as early:  # after --help or --version
        return early.exit_code
    except click.ClickException as error:
        at = getattr(error, "ctx", None)
        raise InputError(error.format_message() + (f"\nSee `{at.command_path} --help`." if at else "")) from None
    return status if isinstance(status, int) else 0
