"""The command line. Only the module of the command that is run is imported."""

import contextlib
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NamedTuple

import click

from warledger_tui.cli.examples import with_example
from warledger_tui.cli.groups import command_for, described_in
from warledger_tui.cli.status import interrupts_restored, is_terminal


class HelpSection(NamedTuple):
    """A heading in the help. It has the commands that are written in a `module`, and the described actions of its `topics`."""

    heading: str
    module: str = ""
    commands: str = ""
    topics: tuple[str, ...] = ()


# The commands are named here so that running one loads no other module.
SECTIONS = (
    HelpSection("Campaigns", "campaigns", "new list demo ui completion"),
    HelpSection("Record", "imports", "enlist battle", ("advancing", "upkeep")),
    HelpSection("Read", "reading", "roster show army why audit offers todo muster log battles standings diff"),
    HelpSection("Seasons", "league", "season round forfeit lists digest", ("league", "lists")),
    HelpSection("Counters, traits and tables", topics=("holdings",)),
    HelpSection(
        "Correct and share", "corrections", "undo redo amend accept merge settle verify repair schema", ("requests",)
    ),
    HelpSection("Rules and catalogue", "rules", "rules catalogue", ("rules",)),
    HelpSection("Phones", "phones", "serve invite"),
    HelpSection("Live battles", "live", "live", ("live",)),
    HelpSection(
        "At the table", "calculators", "resolve odds charge hit heavy backblast shotgun cover indirect deviate"
    ),
    HelpSection("Files out", "output", "export starter cards print site"),
    HelpSection("Help", "helping", "help"),
)
MODULE_OF = {name: section.module for section in SECTIONS for name in section.commands.split()}


def _own_command(name: str) -> click.Command:
    """A command that is written by hand. One inside a group may have the same name."""
    module = import_module(f"warledger_tui.cli.{MODULE_OF[name]}")
    found = [value for value in vars(module).values() if isinstance(value, click.Command)]
    inner = [command for group in found if isinstance(group, click.Group) for command in group.commands.values()]
    return next(command for command in found if command.name == name and command not in inner)


def _names_in(section: HelpSection) -> list[str]:
    described = (name for name, description in described_in("").items() if description.topic in section.topics)
    return [*section.commands.split(), *described]


class Commands(click.Group):
    def main(self, args: Sequence[str] | None = None, *more: Any, **keywords: Any) -> Any:
        # On Windows click would expand ~, * and %NAME% in every argument, a note's text included.
        keywords["windows_expand_args"] = False
        with contextlib.nullcontext() if args is None else interrupts_restored():
            return super().main(args, *more, **keywords)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for section in SECTIONS for name in _names_in(section)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in MODULE_OF:
            return with_example(_own_command(cmd_name), cmd_name)
        if description := described_in("").get(cmd_name):
            return with_example(command_for(description), cmd_name)
        # click suggests one of those that it has been told of.
        self.commands.update({name: click.Command(name) for name in self.list_commands(ctx)})
        return None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if not ctx.meta.get("lists_every_command"):
            import_module("warledger_tui.cli.helping").write_short_help(ctx.params.get("campaign"), formatter)
            return
        described = described_in("")
        for section in SECTIONS:
            rows = [
                (
                    name,
                    f"{described[name].summary}." if name in described else _own_command(name).get_short_help_str(66),
                )
                for name in _names_in(section)
            ]
            with formatter.section(section.heading):
                formatter.write_dl(rows)


@click.group(cls=Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("-c", "--campaign", metavar="PATH", is_eager=True, help="The ledger, if not the one used last.")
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
        ctx.invoke(_own_command("ui"))
