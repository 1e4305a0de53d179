"""Commands that correct the history, join copies and look after the file."""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

import warledger
from warledger import FileSource, actions, views
from warledger_tui import paths, words
from warledger_tui.cli import questions
from warledger_tui.cli.common import Run, command
from warledger_tui.cli.flags import (
    answerable,
    as_ref,
    correction,
    date_order,
    file_argument,
    joining,
    match_option,
    waivable,
)
from warledger_tui.cli.printing import emit, indented, say, warn
from warledger_tui.cli.status import is_terminal


@command()
@click.argument("ref", type=as_ref, required=False)
@click.option("--cascade", is_flag=True, help="Also undo the entries that depend on it.")
@correction
@waivable
def undo(run: Run, ref: int | None, cascade: bool) -> None:
    """Undo the latest entry, or any other by its ref."""
    run.record(actions.Undo(ref, cascade))


@command()
@click.argument("ref", type=as_ref, required=False)
@click.option("--force", is_flag=True, help="Bring a battle back although one like it has been reported since.")
@correction
@waivable
def redo(run: Run, ref: int | None, force: bool) -> None:
    """Take back the latest undo, or bring back an entry."""
    run.record(actions.Redo(ref, force))


@command()
@click.argument("ref", type=as_ref)
@file_argument
@click.option("--add", is_flag=True, help="FILE is the other player's half of the report.")
@match_option
@date_order
@correction
@waivable
@answerable
def amend(run: Run, ref: int, file: FileSource, **flags: Any) -> None:
    """Replace a battle report or an enlistment.

    `warledger export entry REF` prints it as a file to edit. Amend any other entry by repeating its command with
    --amend REF.
    """
    run.record(actions.Amend(ref, file, **flags))


@command()
@click.argument("ref", type=as_ref, required=False)
@click.option("--reason", required=True, help="Why it may stand.")
@click.option("--distinct", is_flag=True, help="It is not a repeat of the other copy's entry, so both count.")
@click.option("--lost", is_flag=True, help="In place of a REF: go on without the entries that have gone from the file.")
@click.option("--battle", help="Only the doubt about this one of the entry's battles.")
@correction
@waivable
def accept(run: Run, ref: int | None, reason: str, distinct: bool, lost: bool, battle: str | None) -> None:
    """Let a conflict or a doubtful report stand, or accept a loss."""
    if lost == (ref is not None) or (lost and distinct):
        raise click.UsageError("give either an entry's REF or --lost")
    if ref is None:
        run.record(actions.AcceptLoss(reason))
    else:
        run.record(actions.Accept(ref, reason, distinct, battle))


@command()
@click.argument("other", type=click.Path(readable=False), required=False)
@joining
def merge(run: Run, other: str | None) -> None:
    """Take in the entries of another copy of this campaign.

    Where both copies may have recorded one thing, it shows the two and asks. With no OTHER, it mends a ledger
    that git has joined or left with conflict markers, and keeps the original.
    """
    preview = bool(run.options.get("dry_run"))
    if other is not None and not _is_itself(run, other):
        run.merge(other)
        return
    found = warledger.verify(run.path)
    if found.lost:
        raise warledger.DamagedLedger(*found.problems, hint="That is damage, not a fork. Use `warledger repair`.")
    mended = _repaired(run)
    summary = (
        f"Joined both sides into {mended.entries} entries"
        if not found.ok
        else "The file is whole, with nothing to join"
    )
    warn(*mended.warnings)
    receipt = warledger.Receipt(
        mended.entries, summary, bool(mended.original), (), mended.warnings, mended.conflicts, kind="merge"
    )
    lines = [f"Preview: {summary}." if preview else f"{summary}.", *indented(views.effects(receipt))]
    if mended.original:
        lines.append(f"The original is kept as {mended.original}")
    run.show(receipt, lambda: "\n".join(lines))


@command()
@click.argument("ref", type=as_ref, required=False)
@joining
def settle(run: Run, ref: int | None) -> None:
    """Say whether the lookalikes on the to-do list are the same."""
    if not run.options.get("answers"):
        found = run.campaign.questions(ref)
        if run.json or not found:
            run.show({"recorded": False, "questions": found}, lambda: "No lookalikes are waiting for an answer.")
            return
        if not is_terminal(sys.stdin):
            questions.show(found, err=False)
            return
        run.options["answers"] = questions.asked(found)
    run.join(run.campaign.settle)


def _repaired(run: Run) -> warledger.Checkup:
    def job() -> warledger.Checkup:
        options = run.options
        flags = {"dry_run": bool(options.get("dry_run")), "confirm": bool(options.get("confirm"))}
        return warledger.repair(run.path, **flags, answers=options.get("answers"), by=options.get("by"))

    watched = Path(paths.target(run.path))
    return run.with_answers(partial(run.outcome.of, job, lambda checkup: checkup.original is not None, watched))


def _is_itself(run: Run, other: str) -> bool:
    try:
        return other == run.path or Path(paths.target(other)).samefile(paths.target(run.path))
    except OSError:
        return False


def _report(run: Run, checkup: warledger.Checkup) -> None:
    say(*map(str, checkup.problems), err=True)
    warn(*checkup.warnings)
    conflicts = [f"  Conflict: {conflict}" for conflict in checkup.conflicts] if checkup.original else []
    run.show(checkup, lambda: "\n".join([*words.checkup_verdict(checkup), *conflicts]))


@command()
def verify(run: Run) -> None:
    """Check every line of the ledger, and replay it."""
    _report(run, found := warledger.verify(run.path))
    if not found.ok:
        sys.exit(1)


@command()
@joining
def repair(run: Run) -> None:
    """Save all that can be saved of a damaged ledger."""
    _report(run, _repaired(run))


@command()
def schema(_: Run) -> None:
    """Print the JSON Schema of a ledger's lines."""
    emit(warledger.schema())
