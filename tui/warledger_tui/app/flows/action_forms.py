"""What the app needs to know of an action's form, to offer it in the palette and to amend an entry with it."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import msgspec

from warledger import Campaign, views
from warledger.actions import AnyAction
from warledger_tui.app.dialogs.form import joined
from warledger_tui.app.flows.recording import Amending
from warledger_tui.app.host import Host

Given = Mapping[str, str]
NAMING_A_UNIT_OR_ARMY = ("unit", "troop", "attacker", "target", "holder", "to")


def values_of(campaign: Campaign, action: AnyAction) -> dict[str, str]:
    """An action's fields as a form with the same keys holds them. A choice of unit, army or battle holds its id."""
    state, values = campaign.state(), {}
    for key, value in msgspec.structs.asdict(action).items():
        if value is None or value is False:
            values[key] = ""
        elif value is True:
            values[key] = "yes"
        elif key in NAMING_A_UNIT_OR_ARMY:
            values[key] = views.army_meant(campaign, value) or state.unit(value).id
        elif key == "army":
            values[key] = state.army(value).id
        elif key == "battle":
            values[key] = state.battle(value).id
        elif key == "ref":
            values[key] = str(campaign.entry(value).ref)
        else:
            values[key] = joined(list(map(str, value))) if isinstance(value, tuple) else str(value)
    return values


class ActionForm(NamedTuple):
    """`open` takes the values to start from, and what is being amended, if anything.

    `values` gives those for amending an action. A form with no `title` is only for that, and is not in the palette.
    It is offered only under rules that use what it `needs`.
    """

    action: type
    open: Callable[[Host, Given, Amending | None], None]
    title: str = ""
    about: str = ""
    values: Callable[[Campaign, Any], Given] = values_of
    needs: str = ""
