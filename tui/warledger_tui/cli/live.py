"""Commands for a battle that is logged as it is played."""

from typing import Any

import click

import warledger
from warledger import FileSource, actions, views
from warledger_tui import layout, tables
from warledger_tui.cli.calculators import ask_for_dice, dice_options
from warledger_tui.cli.common import Run, command
from warledger_tui.cli.flags import (
    answerable,
    complete_army,
    complete_unit,
    file_argument,
    past,
    recorded,
)
from warledger_tui.cli.groups import GroupWithActions


@click.group(cls=GroupWithActions)
def live() -> None:
    """Log a battle as it is played, and replay it."""


@command("open", live)
@click.argument("name")
@click.argument("units", nargs=-1, shell_complete=complete_unit)
@click.option(
    "--army", "armies", multiple=True, shell_complete=complete_army, help="Field all its fit units. Repeatable."
)
@click.option("--guest", "guests", multiple=True, help="An opponent with no roster. Repeatable.")
@click.option("--side", "sides", multiple=True, metavar="A,B", help="Armies that play together. Repeatable.")
@click.option("--points", type=int, help="The size of the battle.")
@click.option("--date", "day", metavar="DATE", help="Default: today.")
@click.option("--stake", "stakes", multiple=True, metavar="TRAIT", help="What the winner takes. Repeatable.")
@click.option("--board", help="The board that it is played on.")
@click.option("--force", is_flag=True, help="Open it although it looks like a battle that is already there.")
@recorded
@answerable
def open_battle(
    run: Run,
    units: tuple[str, ...],
    armies: tuple[str, ...],
    sides: tuple[str, ...],
    day: str | None,
    force: bool,
    **facts: Any,
) -> None:
    """Open a battle with these units, or whole armies."""
    mustered = [unit.id for army in armies for unit in run.campaign.muster(army).units]
    report = {
        "unit": [*mustered, *units],
        "armies": armies,
        "sides": [side.split(",") for side in sides],
        "date": day,
        **facts,
    }
    run.record(actions.OpenBattle({key: value for key, value in report.items() if value is not None}, force))


@command("attack", live)
@file_argument
@click.argument("target", shell_complete=complete_unit)
@click.option("--attacker", shell_complete=complete_unit, help="The unit that the wounds are credited to.")
@dice_options
@recorded
def attack(run: Run, file: FileSource, target: str, attacker: str | None, **dice: Any) -> None:
    """40k: resolve an attack on a unit, and log every wound."""
    campaign = run.campaign
    given: dict[str, Any] = dict(dice, rolls=warledger.table.dice(dice["rolls"] or ""))
    if run.options.get("amends") is None:
        given = ask_for_dice(campaign.line_up(file, target), run.rules, **dice)
    run.record(actions.Attack(file, target, attacker, **given))


@command("show", live)
@past
def show(run: Run) -> None:
    """Show who is alive and wounded in each open battle."""
    state = run.state
    found = [battle for battle in state.battles if battle.status == "open"]
    run.show(
        found,
        lambda: (
            tables.stack(*(layout.battle(run.campaign, state, battle) for battle in found))
            if found
            else "No battle is open."
        ),
    )


@command("replay", live)
@click.argument("battle")
def replay(run: Run, battle: str) -> None:
    """Go through a battle wound by wound, with its dice."""
    moments = views.replay(run.campaign, battle)
    rows = [(f"#{one.ref}", one.text, sum(one.alive.values()) if one.alive else "") for one in moments]
    run.show(moments, lambda: tables.table((">Ref", "What happened", ">Left"), rows))
