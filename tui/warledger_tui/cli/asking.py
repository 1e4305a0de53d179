"""Asking at the terminal before an action is recorded. The answer applies to what was shown, or is asked for again."""

import sys
from collections.abc import Callable
from typing import Any

import click

from warledger import Campaign, LedgerError, Receipt, WouldConflict
from warledger_tui import words
from warledger_tui.cli.printing import say
from warledger_tui.cli.status import is_terminal


def answer(campaign: Campaign, preview: Receipt, cascaded: Callable[[], Receipt] | None) -> dict[str, Any]:
    """The options that go ahead as the user says. `cascaded` previews an undo that takes its dependants along."""
    warnings = [f"Warning: {warning}" for warning in preview.warnings if warning not in campaign.warnings]
    say(f"Preview: {preview.summary}", *(f"  {line}" for line in words.effects(preview)), *warnings, err=True)
    if not is_terminal(sys.stdin):
        ways = "Give --yes to go ahead and settle that later"
        if cascaded:
            ways += ", or --cascade to undo those entries too"
        raise WouldConflict("That would leave entries in conflict", hint=f"{ways}.")
    agreed = {"confirm": True, "upgrade": True, "expect": preview}
    if cascaded and preview.conflicts:
        widened = cascaded()
        lines = (*words.dependants(campaign, preview, widened), *words.effects(widened))
        say("Undoing those too:", *(f"  {line}" for line in lines), err=True)
        question = "[u]ndo them too, [k]eep them as conflicts, or do [n]othing?"
        choice = click.prompt(question, type=click.Choice("ukn"), default="n", show_choices=False, err=True)
        if choice == "u":
            return agreed | {"cascade": True, "expect": widened}
        if choice == "k":
            return agreed
    elif click.confirm("Go ahead, and settle that later?" if preview.conflicts else "Go ahead?", err=True):
        return agreed
    raise LedgerError("Stopped")
