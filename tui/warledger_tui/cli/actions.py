"""Commands that record what happens in a campaign."""

import shutil
from typing import Any, Literal

import click
from msgspec.structs import replace

from warledger import FileSource, actions
from warledger_tui import listing
from warledger_tui.cli.common import Run, command
from warledger_tui.cli.flags import (
    also_option,
    answerable,
    army_argument,
    as_ref,
    battle_option,
    complete_unit,
    date_order,
    dated,
    file_argument,
    match_option,
    model_option,
    recorded,
    unit_argument,
)
from warledger_tui.cli.printing import progress, say, warn

weapon_option = click.option(
    "--weapon", "weapons", multiple=True, metavar="NAME[=POINTS]", help="A weapon to take. Repeatable."
)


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
    """Raise an army, add units to one, or bring one up to date, from a file.

    FILE is TOML, a spreadsheet, or a BattleScribe or New Recruit roster. `warledger starter army` prints one.
    """
    action = actions.Enlist(file, **names)
    if run.options.get("dry_run") and not run.json:
        preview = run.campaign.preview(action, **run.options)
        warn(*preview.warnings)
        lines = listing.lines(replace(preview, warnings=()), shutil.get_terminal_size().columns - 2)
        say(f"Preview: {preview.receipt.summary}", *(f"  {line.text}" for line in lines), "Nothing was recorded.")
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


@command()
@unit_argument
@click.argument("what")
@click.option("--points", type=int, help="The item's points, if it is not in the catalogue.")
@click.option("--kind", type=click.Choice(["equipment", "hsa"], case_sensitive=False), help="What sort of item it is.")
@click.option("--shield", "--parry", "shield", type=int, help="The item's parry bonus, if it is not the catalogue's.")
@dated
def spend(run: Run, unit: str, what: str, **item: Any) -> None:
    """Spend Exp on a stat, Special Equipment or an HSA."""
    run.record(actions.Spend(unit, what, **item))


@command()
@unit_argument
@click.argument("picks", nargs=-1, required=True)
@click.option(
    "--kind", type=click.Choice(["hsa"], case_sensitive=False), help="Take an HSA that is not in the catalogue."
)
@dated
def choose(run: Run, unit: str, picks: tuple[str, ...], kind: Literal["hsa"] | None) -> None:
    """Make a rank's choices: a stat, a Special Power or an HSA."""
    run.record(actions.Choose(unit, picks, kind))


@command()
@click.argument("troop", shell_complete=complete_unit)
@click.option("--name", help="What the survivor is called from now on.")
@weapon_option
@model_option
@recorded
def promote(run: Run, troop: str, **details: Any) -> None:
    """Make a troop's lone survivor, or its new hero, an individual."""
    run.record(actions.Promote(troop, **details))


@command()
@unit_argument
@model_option
@weapon_option
@click.option("--equipment", multiple=True, metavar="NAME[=POINTS]", help="Special Equipment to take. Repeatable.")
@click.option("--remove", multiple=True, metavar="NAME[=POINTS]", help="Something to give up. Repeatable.")
@click.option("--shield", type=int, help="The parry bonus of its shield, or 0 for none.")
@dated
def equip(run: Run, unit: str, **changes: Any) -> None:
    """Change a unit's equipment, or an army's stash."""
    run.record(actions.Equip(unit, **changes))


@command()
@click.argument("name", shell_complete=complete_unit)
@click.argument("new_name")
@click.option(
    "--kind",
    type=click.Choice(["unit", "army", "player", "battle", "model", "campaign"]),
    default="unit",
    show_default=True,
)
@click.option("--unit", shell_complete=complete_unit, help="The unit that a model belongs to.")
@dated
def rename(run: Run, name: str, new_name: str, kind: Any, unit: str | None) -> None:
    """Rename a unit, army, player, battle, model or the campaign."""
    run.record(actions.Rename(name, new_name, "model" if unit else kind, unit))


@command()
@army_argument
@click.argument("player")
@dated
def handover(run: Run, army: str, player: str) -> None:
    """Give an army to another player."""
    run.record(actions.HandOver(army, player))


@command()
@unit_argument
@click.option(
    "--army", "kind", flag_value="army", help="The name is an army's. It leaves the pairings, and keeps its past."
)
@click.option("--player", "kind", flag_value="player", help="The name is a player's. Their armies leave the pairings.")
@dated
def retire(run: Run, unit: str, kind: Any) -> None:
    """End a unit's career, or retire an army or a player.

    A lone survivor is let go in this way too.
    """
    run.record(actions.Retire(unit, kind or "unit"))


@command(context_settings={"ignore_unknown_options": True})
@unit_argument
@click.argument("figure")
@click.argument("change", type=int)
@click.option("--reason", required=True, help="Why. It shows in the figure's trail.")
@model_option
@battle_option
@also_option
@dated
def ruling(run: Run, **given: Any) -> None:
    """Adjust a unit's exp, its cost or a stat, by +N or -N.

    An army in place of the UNIT stands for each of its serving units, or with --battle for those in it.
    """
    run.record(actions.Ruling(**given))


@command()
@click.argument("text")
@click.option("--unit", shell_complete=complete_unit, help="The unit that it is about.")
@click.option("--battle", help="The battle that it is about.")
@click.option("--ref", type=as_ref, help="The entry that it is about.")
@dated
def note(run: Run, text: str, **about: Any) -> None:
    """Add a note to a unit, battle or entry, or the campaign."""
    run.record(actions.Note(text, **about))
