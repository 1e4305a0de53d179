"""Commands that record an army or a battle from a file."""

import shutil
from typing import Any

import click
from msgspec.structs import replace

from warledger import FileSource, actions
from warledger.views import Verbatim
from warledger_tui import army_preview_layout
from warledger_tui.cli.common import Run, command
from warledger_tui.cli.flags import (
    answerable,
    date_order,
    dated,
    file_argument,
    match_option,
    recorded,
)
from warledger_tui.cli.printing import progress, say, warn


@command()
@file_argument
@click.option("--army", help="The army's name, in place of the file's.")
@click.option("--player", help="Its player, in place of the file's.")
@click.option("--faction", help="Its faction, in place of the file's.")
@click.option("--update", is_flag=True, help="It is a newer list: add, change and retire units to fit it.")
@click.option(
    "--keep", multiple=True, metavar="UNIT", help="With --update, a unit that stays though unlisted. Repeatable."
)
@match_option
@dated
def enlist(run: Run, file: FileSource, **names: Any) -> None:
    """Add an army or its units from a file, or take a newer list.

    FILE is TOML, a spreadsheet, or a BattleScribe or New Recruit roster. `warledger starter army` prints one.
    """
    action = actions.Enlist(file, **names)
    if run.options.get("dry_run") and not run.json:
        preview = run.campaign.preview(action, **run.options)
        warn(*preview.warnings)
        lines = army_preview_layout.lines(replace(preview, warnings=()), shutil.get_terminal_size().columns - 2)
        shown = (Verbatim(f"  {line.text}") for line in lines)
        say(f"Preview: {preview.receipt.summary}", *shown, "Nothing was recorded.")
        return
    with progress("Reading") as advance:
        run.record(action, advance)


@command()
@file_argument
@click.option("--force", is_flag=True, help="Record it although it looks like a battle that is already there.")
@date_order
@recorded
@answerable
def battle(run: Run, file: FileSource, **flags: Any) -> None:
    """Record a battle report, or a spreadsheet of them.

    `warledger starter battle ARMY ARMY` prints a report to fill in.
    """
    with progress("Reading") as advance:
        run.record(actions.Battle(file, **flags), advance)
