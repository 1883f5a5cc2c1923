"""The entry point: finds the command, and turns every expected failure into a message and an exit status."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

import click

from sawbones.cli.command import Command
from sawbones.cli.output import tell
from sawbones.language.errors import SawbonesError, did_you_mean

BAD_INPUT = 2
INTERRUPTED = 130
CLOSED_PIPE = 141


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

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # click would exit with 1, which is a failed `verify`'s status
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python's last flush complains
            return CLOSED_PIPE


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


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command line, and return its exit status."""
    try:
        status = sawbones.main(arguments, prog_name="sawbones", standalone_mode=False, windows_expand_args=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        tell(f"Error: {error.format_message()}" + (f"\nSee `{context.command_path} --help`." if context else ""))
    except (SawbonesError, OSError) as error:
        tell(f"Error: {error}")
    except MemoryError:
        tell("Error: Out of memory. Keep fewer fields, or ask for fewer scenarios at once.")
    except (click.Abort, KeyboardInterrupt):
        tell("Stopped.")
        return INTERRUPTED
    else:
        return status if isinstance(status, int) else 0
    return BAD_INPUT


def main() -> None:
    # The engines do no linear algebra, and starting a thread for each core would slow numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # starting up makes many objects, and next to no garbage
    status = run()
    gc.freeze()  # the process ends here, so spare it a last search for garbage
    sys.exit(status)
