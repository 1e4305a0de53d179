"""Putting a forgotten entry just before or after a battle."""

from collections.abc import Callable
from functools import partial

from warledger import Battle, InputError, actions, views
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.flows import amending, spending
from warledger_tui.app.flows.action_forms import Given
from warledger_tui.app.flows.recording import in_words, placed
from warledger_tui.app.host import Host

WITH_FORMS = (actions.Ruling, actions.Equip, actions.Retire, actions.HandOver)


def insert(app: Host, given: Given, near: int | None = None) -> None:
    """Asks where, starting from the entry `near`, and then what."""
    battles = app.campaign.state().battles
    if not battles:
        raise InputError("there is no battle yet to put an entry before or after")
    options = [
        Option(
            f"{side.capitalize()} {battle.name}", partial(_ask_what, app, {**given, side: battle.id}), str(battle.date)
        )
        for battle in battles
        for side in ("before", "after")
    ]
    app.push_screen(Pick("When did the forgotten entry happen?", options, cursor=_place_of(app, battles, near)))


def _place_of(app: Host, battles: tuple[Battle, ...], near: int | None) -> int:
    """The option for just after the last battle up to that entry, or else the one for before the first."""
    places = {ref: place for place, ref in enumerate(app.campaign.refs(order="played"))}
    end = places.get(near or 0, len(places))
    return max(0, 2 * sum(places[battle.ref] <= end for battle in battles) - 1)


def _ask_what(app: Host, given: Given) -> None:
    forms = (amending.FORMS[action] for action in WITH_FORMS)
    options = [Option(form.title, partial(form.open, app, given, None), form.about) for form in forms]
    if views.has_exp(app.campaign.state()):
        options.insert(0, Option("Spend Exp", _purchase(app, given), "From the menu as it stood then"))
    app.push_screen(Pick(f"What happened{in_words(app, placed(given))}?", options))


def _purchase(app: Host, given: Given) -> Callable[[], object]:
    if "unit" in given:
        return partial(spending.spend_then, app, given)
    units = [
        Option(unit.name, partial(spending.spend_then, app, {**given, "unit": unit.id}), unit.army)
        for unit in app.campaign.state().roster()
    ]
    return lambda: app.push_screen(Pick("Which unit?", units))
