"""Commands for running a season."""

import click

import warledger
from warledger import InputError, actions, views
from warledger_tui import league_layout
from warledger_tui.cli.common import Run, command
from warledger_tui.cli.flags import (
    answerable,
    army_argument,
    complete_army,
    past,
    recorded,
    season_option,
)
from warledger_tui.cli.groups import GroupWithActions

NEXT_MESSAGE = "\n\n(next message)\n\n"


@click.group(cls=GroupWithActions)
def season() -> None:
    """Begin, end and list seasons."""


@command("list", season)
@past
def list_seasons(run: Run) -> None:
    """List the seasons and their champions."""
    seasons = run.state.seasons
    run.show(seasons, lambda: league_layout.seasons(seasons))


@click.group("round", cls=GroupWithActions)
def rounds() -> None:
    """Pair a round, and show who has still to play."""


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
@click.option("--date", "day", metavar="DATE", help="An earlier club night.")
def digest(run: Run, day: str | None) -> None:
    """Print the latest club night, to paste into a chat."""
    messages = warledger.reports.digest(run.campaign, day)
    run.show(messages, lambda: views.Verbatim(NEXT_MESSAGE.join(messages)))
