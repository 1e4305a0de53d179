"""Putting a forgotten entry just before or after a battle."""

from collections.abc import Callable
from functools import partial

from warledger import actions, forms
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.flows import spending
from warledger_tui.app.flows.actions import Given, open_action
from warledger_tui.app.flows.placing import ask_when, describe_place, place_options
from warledger_tui.app.host import Host


def insert(app: Host, given: Given, near: int | None = None) -> None:
    """Asks where, starting from the entry `near`, and then what."""
    ask_when(app, given, _ask_what, near)


def _ask_what(app: Host, given: Given) -> None:
    options = []
    for description in forms.available(app.campaign.state().rules):
        if description.action is actions.Spend:
            options.append(Option(description.title, _purchase(app, given), "From the menu as it stood then"))
        elif description.is_dated and description.topic in ("upkeep", "holdings"):
            open_it = partial(open_action, app, description.action, given)
            options.append(Option(description.title, open_it, description.summary))
    app.push_screen(Pick(f"What happened{describe_place(app, place_options(given))}?", options))


def _purchase(app: Host, given: Given) -> Callable[[], object]:
    if "unit" in given:
        return partial(spending.spend_at_battle, app, given)
    units = [
        Option(unit.name, partial(spending.spend_at_battle, app, {**given, "unit": unit.id}), unit.army)
        for unit in app.campaign.state().roster()
    ]
    return lambda: app.push_screen(Pick("Which unit?", units))
