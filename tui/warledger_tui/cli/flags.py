"""The flags and arguments that many commands have."""

import os
import shlex
from collections.abc import Callable
from typing import Any

import click
from click.shell_completion import CompletionItem

import warledger
from warledger import LedgerError
from warledger_tui import memory, words

Function = Callable[..., Any]


def _stack(*decorators: Callable[[Function], Function]) -> Callable[[Function], Function]:
    """Several decorators as one."""

    def decorate(function: Function) -> Function:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


previewed = _stack(
    click.option("--dry-run", is_flag=True, help="Show what would change, and write nothing."),
    click.option("-y", "--yes", "confirm", is_flag=True, help="Go ahead even if that creates conflicts."),
)
by_option = click.option(
    "--by", metavar="NAME", help="Who is recording this. Default: $WARLEDGER_BY, or the login name."
)
correction = _stack(
    previewed,
    by_option,
    click.option("--note", metavar="TEXT", help="A remark to keep with the entry."),
    click.option("--ask", metavar="REASON", help="Make it a request, for someone else to agree to."),
    click.option("--key", metavar="TEXT", help="Your own name for this entry. A retry with it is not recorded twice."),
)


def as_ref(text: str) -> int:
    """A parameter's type: 12, or #12 as the log prints it."""
    try:
        return int(text.removeprefix("#"))
    except ValueError:
        raise click.BadParameter(f"{text!r} is not an entry's number") from None


def _as_answers(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if wrong := [text for text in given if "=" not in text]:
        raise click.BadParameter(f"{wrong[0]!r} should be a question's id, =, and its answer, as in 3fa2c1=same")
    return dict(text.split("=", 1) for text in given)


answerable = click.option(
    "--answer",
    "answers",
    multiple=True,
    metavar="ID=ANSWER",
    callback=_as_answers,
    help="The answer to a question, where nobody is at the terminal to be asked.",
)
waivable = click.option("--waive", metavar="REASON", help="Allow it although it breaks a rule, as a ruling.")
amendable = click.option(
    "--amend", "amends", type=as_ref, metavar="REF", help="Replace that entry instead of adding one."
)
beside = _stack(
    click.option("--before", metavar="REF|BATTLE", help="It happened just before that battle."),
    click.option("--after", metavar="REF|BATTLE", help="It happened just after that battle."),
)
joining = _stack(previewed, by_option, answerable)
recorded = _stack(correction, waivable, amendable)
dated = _stack(
    recorded, click.option("--date", metavar="DATE", help="When it happened. Default: after the latest battle."), beside
)
past = _stack(
    click.option("--at", metavar="REF|DATE", help="After that entry or day, with every correction applied."),
    click.option("--as-known", metavar="REF|DATE", help="As the ledger had it then."),
)
encoding_option = click.option(
    "--encoding", metavar="NAME", help="The file's code page, such as cp1250, if it is misread."
)
file_argument = click.argument("file", type=click.Path(readable=False))  # A command that has one gets --encoding too.
match_option = click.option(
    "--match",
    multiple=True,
    metavar="OLD=NEW",
    callback=lambda _, __, pairs: {old: new for old, _equals, new in (pair.partition("=") for pair in pairs)},
    help="Which unit or model is which. Repeatable.",
)
date_order = click.option("--day-first/--month-first", default=None, help="How to read a date such as 03/04/2026.")


def _completing(field: str) -> Callable[[click.Context, click.Parameter, str], list[CompletionItem]]:
    def complete(ctx: click.Context, _: click.Parameter, typed: str) -> list[CompletionItem]:
        path = (
            ctx.params.get("campaign") or ctx.find_root().params.get("campaign") or os.environ.get("WARLEDGER_CAMPAIGN")
        )
        try:
            names = [thing.name for thing in getattr(warledger.open(path or memory.recall().recent[0]).state(), field)]
        except (LedgerError, IndexError):
            return []
        found = [words.safe(name) for name in dict.fromkeys(names) if name.casefold().startswith(typed.casefold())]
        if os.environ.get("_WARLEDGER_COMPLETE", "").startswith("bash"):
            # Bash puts a completion on the line as it is, where zsh and fish quote it.
            found = [shlex.quote(name) for name in found]
        return list(map(CompletionItem, found))

    return complete


complete_unit, complete_army = _completing("units"), _completing("armies")
unit_argument = click.argument("unit", shell_complete=complete_unit)
army_argument = click.argument("army", shell_complete=complete_army)
season_option = click.option("--season", metavar="NAME", help="One season, by its name.")
