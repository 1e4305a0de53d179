"""The command line. Its modules are imported only until the command is found."""

import contextlib
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

from warledger_tui.cli.status import interrupts_restored, is_terminal

# Each module of commands, and its heading in the help.
SECTIONS = {
    "campaigns": "Campaigns",
    "actions": "Record",
    "reading": "Read",
    "league": "Seasons",
    "mechanisms": "Counters, traits and tables",
    "corrections": "Correct and share",
    "reference": "Rules and catalogue",
    "phones": "Phones",
    "live": "Live battles",
    "table": "At the table",
    "output": "Files out",
}
MOST_USED = ("reading", "actions", "corrections", "mechanisms")  # A command is looked for in these first.


def _commands_in(section: str) -> dict[str, click.Command]:
    """The commands that a module defines, in their order, less those that are inside one of its groups."""
    module = import_module(f"warledger_tui.cli.{section}")
    found = [value for value in vars(module).values() if isinstance(value, click.Command)]
    inner = [command for group in found if isinstance(group, click.Group) for command in group.commands.values()]
    own = (command for command in found if command.callback.__module__ == module.__name__ and command not in inner)
    return {command.name: command for command in own if command.name}


class Commands(click.Group):
    def main(self, args: Sequence[str] | None = None, *more: Any, **keywords: Any) -> Any:
        # On Windows click would expand ~, * and %NAME% in every argument, a note's text included.
        keywords["windows_expand_args"] = False
        with contextlib.nullcontext() if args is None else interrupts_restored():
            return super().main(args, *more, **keywords)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for section in SECTIONS for name in _commands_in(section)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Having looked everywhere, it has told click of every command, from which click suggests one."""
        for section in dict.fromkeys([*MOST_USED, *SECTIONS]):
            if cmd_name in self.commands:
                break
            self.commands.update(_commands_in(section))
        return self.commands.get(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for section, heading in SECTIONS.items():
            commands = _commands_in(section)
            with formatter.section(heading):
                formatter.write_dl([(name, command.get_short_help_str(66)) for name, command in commands.items()])


@click.group(cls=Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "-c", "--campaign", metavar="PATH", help="The ledger. Default: $WARLEDGER_CAMPAIGN, or the one used last."
)
@click.version_option(package_name="warledger", prog_name="warledger")
@click.pass_context
def main(ctx: click.Context, campaign: str | None) -> None:
    """Track a wargames campaign in a ledger that can be audited and corrected.

    With no command, this opens the terminal UI. New here? Try `warledger demo`.
    """
    for stream in (sys.stdout, sys.stderr):
        # Pipes and files get UTF-8 everywhere, so that a name is never mangled by a Windows code page.
        if isinstance(stream, io.TextIOWrapper):
            with contextlib.suppress(ValueError):
                stream.reconfigure(encoding=stream.encoding if is_terminal(stream) else "utf-8", errors="replace")
    if ctx.invoked_subcommand is None:
        ctx.invoke(_commands_in("campaigns")["ui"])
