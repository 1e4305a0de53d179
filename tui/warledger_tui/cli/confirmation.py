"""Asking at the terminal before an action is recorded. The answer applies to what was shown, or is asked for again."""

import sys
from collections.abc import Callable
from functools import partial

import click

from warledger import Campaign, LedgerError, Receipt, WouldConflict, views
from warledger_tui.cli.printing import indented, say
from warledger_tui.cli.status import is_terminal

Job = Callable[..., Receipt]  # It takes any of `warledger.Options`.


def confirmed_job(campaign: Campaign, job: Job, preview: Receipt, cascade: Job | None) -> Callable[[], Receipt]:
    """What the user says to go ahead with. `cascade` is an undo that takes its dependants along."""
    warnings = [f"Warning: {warning}" for warning in preview.warnings if warning not in campaign.warnings]
    say(f"Preview: {preview.summary}", *indented(views.effects(preview)), *warnings, err=True)
    if not is_terminal(sys.stdin):
        ways = "Give --yes to go ahead and settle that later"
        if cascade and cascade(dry_run=True).targets != preview.targets:
            ways += ", or --cascade to undo those entries too"
        raise WouldConflict("That would leave entries in conflict", hint=f"{ways}.")
    if cascade and preview.conflicts:
        widened = cascade(dry_run=True)
        dependants = (f"#{entry.ref} {entry.summary}" for entry in views.dependants(campaign, preview, widened))
        say("Undoing those too:", *indented([*dependants, *views.effects(widened)]), err=True)
        question = "[u]ndo them too, [k]eep them as conflicts, or do [n]othing?"
        choice = click.prompt(question, type=click.Choice("ukn"), default="n", show_choices=False, err=True)
        if choice == "u":
            return _as_previewed(cascade, widened)
        if choice == "k":
            return _as_previewed(job, preview)
    elif click.confirm("Go ahead, and settle that later?" if preview.conflicts else "Go ahead?", err=True):
        return _as_previewed(job, preview)
    raise LedgerError("Stopped")


def _as_previewed(job: Job, preview: Receipt) -> Callable[[], Receipt]:
    return partial(job, confirm=True, expect=preview)
