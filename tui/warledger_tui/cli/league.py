"""Commands for running a season."""

from typing import Any, get_args

import click

from warledger import InputError, PairingSystem, Receipt, Round, actions, reports, views
from warledger_tui import league_layout
from warledger_tui.cli.common import Run, command
from warledger_tui.cli.flags import (
    answerable,
    army_argument,
    battle_option,
    complete_army,
    dated,
    past,
    recorded,
    season_option,
)
from warledger_tui.cli.printing import draw

battle_argument = click.argument("battle", metavar="REF|BATTLE")
NEXT_MESSAGE = "\n\n(next message)\n\n"


@click.group()
def season() -> None:
    """Begin, end and list seasons."""


@command("begin", season)
@click.argument("name")
@dated
def begin_season(run: Run, name: str) -> None:
    """Begin a season. The battles that follow count in its table."""
    run.record(actions.BeginSeason(name))


@command("end", season)
@dated
def end_season(run: Run) -> None:
    """End the open season, and name its champions."""
    run.record(actions.EndSeason())


@command("list", season)
@past
def list_seasons(run: Run) -> None:
    """List the seasons and their champions."""
    seasons = run.state.seasons
    run.show(seasons, lambda: league_layout.seasons(seasons))


@click.group("round")
def rounds() -> None:
    """Pair a round, and show who has still to play."""


@command("pair", rounds)
@click.option(
    "--system",
    type=click.Choice(get_args(PairingSystem), case_sensitive=False),
    help="Default: that of the last round, or round-robin.",
)
@click.option("--pair", "pairs", nargs=2, multiple=True, metavar="ARMY ARMY", help="A game fixed by hand. Repeatable.")
@click.option(
    "--out", multiple=True, metavar="ARMY", shell_complete=complete_army, help="It sits this round out. Repeatable."
)
@dated
def pair_round(run: Run, **given: Any) -> None:
    """Draw the next round. Its JSON has the round beside the receipt."""
    action = actions.PairRound(**given)

    def drawn(receipt: Receipt) -> Round:
        return views.round_drawn(run.campaign, action, receipt, **run.options)

    run.record(action, more_json=drawn)
    if run.receipt and not run.json:
        draw(league_layout.one_round(run.state, drawn(run.receipt)))


@command("show", rounds)
@click.argument("number", type=int, required=False)
@season_option
@past
def show_round(run: Run, number: int | None, season: str | None) -> None:
    """Show the current round, or another."""
    state = run.state
    found = (
        views.current_rounds(state)
        if season is None
        else [one for one in state.rounds if one.season_id == state.season(season).id]
    )
    if not (found := [one for one in found if number in (None, one.number)]):
        raise InputError("no round has been drawn" if number is None else f"there is no round {number}")
    run.show(found[-1], lambda: league_layout.one_round(state, found[-1]))


@command(context_settings={"ignore_unknown_options": True})
@army_argument
@click.argument("points", type=int)
@click.option("--reason", required=True, help="Why. It shows in the trail of the army's place.")
@battle_option
@season_option
@dated
def award(run: Run, **given: Any) -> None:
    """Give an army league points, or a penalty such as -2."""
    run.record(actions.Award(**given))


@command()
@army_argument
@click.argument("opponent", shell_complete=complete_army)
@click.option("--both", is_flag=True, help="Neither turned up, so both lose.")
@click.option("--on", "day", default="today", metavar="DATE", help="The day of the game. Default: today.")
@recorded
@answerable
def forfeit(run: Run, army: str, opponent: str, both: bool, day: str) -> None:
    """Record that an army gave up its game against an opponent."""
    run.record(views.forfeit(army, opponent, both=both, date=None if day == "today" else day))


@command()
@click.argument("name", metavar="ARMY|PLAYER", shell_complete=complete_army)
@click.option("--player", is_flag=True, help="It is a player's name.")
@dated
def reinstate(run: Run, name: str, player: bool) -> None:
    """Bring back an army or a player that has retired."""
    run.record(actions.Reinstate(name, "player" if player else "army"))


@command()
@click.argument("army", required=False, shell_complete=complete_army)
@click.option("--drop", metavar="NAME", help="Forget this list of the army's.")
@recorded
def lists(run: Run, army: str | None, drop: str | None) -> None:
    """Show the lists that `muster --save` has kept, or drop one."""
    if drop is None:
        found = views.saved_lists(run.campaign, army)
        run.show(found, lambda: league_layout.saved_lists(found))
    elif army is None:
        raise click.UsageError("say whose list it is")
    else:
        run.record(actions.DropList(army, drop))


@command()
@battle_argument
@recorded
def confirm(run: Run, battle: str) -> None:
    """Agree with the other side's report of a battle."""
    run.record(actions.Confirm(battle))


@command()
@battle_argument
@click.option("--reason", required=True, help="What is wrong with it.")
@recorded
def dispute(run: Run, battle: str, reason: str) -> None:
    """Put a report on the to-do list until it is settled."""
    run.record(actions.Dispute(battle, reason))


@command()
@click.option("--date", "day", metavar="DATE", help="An earlier club night.")
def digest(run: Run, day: str | None) -> None:
    """Print the latest club night, to paste into a chat."""
    messages = reports.digest(run.campaign, day)
    run.show(messages, lambda: NEXT_MESSAGE.join(messages))
