"""The command line. Each command's module is imported only when that command runs."""

import contextlib
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

from warledger_tui.cli.status import interrupts_restored, is_terminal

SECTIONS = {
    "Campaigns": ("campaigns", ("new", "list", "demo", "ui", "completion")),
    "Record": (
        "actions",
        ("enlist", "battle", "spend", "choose", "promote", "equip", "rename", "handover", "retire", "ruling", "note"),
    ),
    "Read": ("reading", ("roster", "show", "why", "offers", "todo", "muster", "log", "battles", "standings", "diff")),
    "Correct and share": ("corrections", ("undo", "redo", "amend", "accept", "merge", "verify", "repair", "schema")),
    "Rules and catalogue": ("reference", ("rules", "catalogue")),
    "Live battles": ("live", ("live",)),
    "At the table": (
        "table",
        ("resolve", "odds", "charge", "hit", "heavy", "backblast", "shotgun", "cover", "indirect", "deviate"),
    ),
    "Files out": ("output", ("export", "starter", "cards", "print", "site")),
}
MODULES = {name: module for module, names in SECTIONS.values() for name in names}


class Commands(click.Group):
    def main(self, args: Sequence[str] | None = None, *more: Any, **keywords: Any) -> Any:
        # On Windows click would expand ~, * and %NAME% in every argument, a note's text included.
        keywords["windows_expand_args"] = False
        with contextlib.nullcontext() if args is None else interrupts_restored():
            return super().main(args, *more, **keywords)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in MODULES:
            return None
        found = vars(import_module(f"warledger_tui.cli.{MODULES[cmd_name]}")).values()
        return next(c for c in reversed(found) if isinstance(c, click.Command) and c.name == cmd_name)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in MODULES and not ctx.resilient_parsing and not args[0].startswith("-"):
            from difflib import get_close_matches

            near = "".join(f' Did you mean "{name}"?' for name in get_close_matches(args[0].lower(), MODULES, n=1))
            ctx.fail(f"No such command {args[0]!r}.{near}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for section, (_, names) in SECTIONS.items():
            commands = ((name, self.get_command(ctx, name)) for name in names)
            with formatter.section(section):
                formatter.write_dl([(name, command.get_short_help_str(66)) for name, command in commands if command])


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
        from warledger_tui.cli.campaigns import ui

        ctx.invoke(ui)
