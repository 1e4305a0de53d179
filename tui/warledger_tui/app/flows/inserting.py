"""Putting a forgotten entry just before or after a battle."""

from collections.abc import Callable
from functools import partial

from warledger import actions, views
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.flows import amending, spending
from warledger_tui.app.flows.action_forms import Given
from warledger_tui.app.flows.placing import ask_when, in_words, placed
from warledger_tui.app.host import Host

WITH_FORMS: tuple[type, ...] = (actions.Ruling, actions.Equip, actions.Retire, actions.HandOver, actions.Move)
WITH_FORMS += (actions.Gain, actions.Pay, actions.Grant, actions.Revoke, actions.Hire)


def insert(app: Host, given: Given, near: int | None = None) -> None:
    """Asks where, starting from the entry `near`, and then what."""
    ask_when(app, given, _ask_what, near)


def _ask_what(app: Host, given: Given) -> None:
    used = views.features_in_use(app.campaign.state().rules)
    forms = (form for form in map(amending.FORMS.__getitem__, WITH_FORMS) if not form.needs or form.needs in used)
    options = [Option(form.title, partial(form.open, app, given, None), form.about) for form in forms]
    if "spending" in used:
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
