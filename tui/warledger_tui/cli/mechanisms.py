"""Commands for a club's own counters, traits and tables."""

from typing import Any

import click

from warledger import actions
from warledger_tui import layout
from warledger_tui.cli.common import Run, command
from warledger_tui.cli.flags import (
    also_option,
    army_argument,
    battle_option,
    complete_unit,
    dated,
    model_option,
    past,
    unit_argument,
)

holder_argument = click.argument("holder", metavar="UNIT|ARMY", shell_complete=complete_unit)
reason_option = click.option("--reason", default="", help="Why. It shows in the figure's trail.")
pick_option = click.option(
    "--pick", "picks", multiple=True, metavar="NAME", help="An option, or a name for a trait. Repeatable, in turn."
)
TAKES_A_MINUS = {"ignore_unknown_options": True}


@command()
@army_argument
@past
def army(run: Run, army: str) -> None:
    """Show an army's counters, traits, rating, stash and units."""
    found = run.campaign.army(army, **run.when)
    run.show(found, lambda: layout.army(run.state, found))


@command()
@holder_argument
@click.argument("table")
@click.argument("dice", nargs=-1)
@pick_option
@click.option("--auto", is_flag=True, help="Warledger rolls any dice that are not given, and records that it did.")
@click.option("--battle", metavar="REF|BATTLE", help="The battle that it is for. Default: the earliest that is due.")
@model_option
@dated
def roll(run: Run, **given: Any) -> None:
    """Record a roll on a table.

    Each of the DICE is one table's whole result: `roll Nix injury 34 2` is a 34, and then a 2 on the table that it
    leads to. `warledger todo` lists the rolls that are due.
    """
    run.record(actions.Roll(**given))


@command(context_settings=TAKES_A_MINUS)
@holder_argument
@click.argument("counter")
@click.argument("amount", type=int)
@reason_option
@battle_option
@also_option
@dated
def gain(run: Run, **given: Any) -> None:
    """Add to a counter, or to a unit's exp.

    Where the counter is a unit's, an army stands for each of its serving units, or with --battle for those in it.
    """
    run.record(actions.Gain(**given))


@command(context_settings=TAKES_A_MINUS)
@holder_argument
@click.argument("counter")
@click.argument("amount", type=int)
@reason_option
@battle_option
@also_option
@dated
def pay(run: Run, **given: Any) -> None:
    """Take from a counter, which must have that much."""
    run.record(actions.Pay(**given))


@command()
@holder_argument
@click.argument("trait")
@click.argument("dice", nargs=-1)
@pick_option
@reason_option
@battle_option
@dated
def grant(run: Run, **given: Any) -> None:
    """Give a unit or an army a trait.

    DICE are for a trait that calls for a roll. One that the player names is given as "Skill: Dodge".
    """
    run.record(actions.Grant(**given))


@command()
@holder_argument
@click.argument("trait")
@reason_option
@battle_option
@dated
def revoke(run: Run, **given: Any) -> None:
    """Take a trait away, with what it gave."""
    run.record(actions.Revoke(**given))


@command()
@unit_argument
@click.argument("count", type=int, default=1)
@model_option
@dated
def hire(run: Run, **given: Any) -> None:
    """Add models to a troop, with its Exp and stats."""
    run.record(actions.Hire(**given))


@command()
@holder_argument
@click.argument("to", shell_complete=complete_unit)
@click.option("--item", metavar="NAME[=POINTS]", help="Move this, between units or armies' stashes.")
@click.option("--model", help="The kind of model that has the item.")
@click.option("--to-model", help="The kind of model that takes it.")
@dated
def move(run: Run, **given: Any) -> None:
    """Move a unit to an army, or an item to a unit or a stash."""
    run.record(actions.Move(**given))
