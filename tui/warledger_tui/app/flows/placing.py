"""Choosing a place just before or after a battle, which a form is then given as "before" or "after"."""

from collections.abc import Callable, Mapping
from functools import partial

from warledger import Battle, InputError, Options
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.host import Host


def ask_when(
    app: Host, given: Mapping[str, str], then: Callable[[Host, Mapping[str, str]], None], near: int | None = None
) -> None:
    """The list opens at the entry `near`. `then` has what was given, and the place."""
    battles = app.campaign.state().battles
    if not battles:
        raise InputError("there is no battle yet to put an entry before or after")
    options = [
        Option(f"{side.capitalize()} {battle.name}", partial(then, app, {**given, side: battle.id}), str(battle.date))
        for battle in battles
        for side in ("before", "after")
    ]
    app.push_screen(Pick("When did it happen?", options, cursor=_place_of(app, battles, near)))


def _place_of(app: Host, battles: tuple[Battle, ...], near: int | None) -> int:
    """The option for just after the last battle up to that entry, or else the one for before the first."""
    places = {ref: place for place, ref in enumerate(app.campaign.refs(order="played"))}
    end = places.get(near or 0, len(places))
    return max(0, 2 * sum(places[battle.ref] <= end for battle in battles) - 1)


def place_options(given: Mapping[str, str]) -> Options:
    """The option that puts an entry next to a battle, if a form is given one."""
    if "before" in given:
        return Options(before=given["before"])
    return Options(after=given["after"]) if "after" in given else Options()


def describe_place(app: Host, beside: Options) -> str:
    """To follow a heading, such as ", just before Week 3"."""
    return "".join(f", just {side} {app.campaign.state().battle(str(battle)).name}" for side, battle in beside.items())
