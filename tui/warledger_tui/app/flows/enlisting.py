"""Adding an army or a unit, by form, and correcting one."""

from functools import partial
from typing import Any, cast

import msgspec
from msgspec.structs import replace

from warledger import ArmySheet, Receipt, State, UnitSheet, actions, events, views
from warledger.forms import Control, Values, models_of, plain, unit_controls, unit_data, unit_values
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.flows.actions import Given
from warledger_tui.app.flows.controls import army_control
from warledger_tui.app.flows.recording import Amending, ask_and_record, effects, run
from warledger_tui.app.host import Host


def _army_controls(state: State) -> list[Control]:
    return [
        Control("name", "Army", "its name"),
        Control("player", "Player", "optional", suggestions=[player.name for player in state.players]),
        Control("faction", "Faction", "optional; a handicap goes by it", suggestions=views.factions(state)),
    ]


def select(app: Host, receipt: Receipt) -> None:
    """Moves the roster's cursor to what was added, so that the next form opens on its army."""
    if receipt.changes:
        app.home.select_in_roster(receipt.changes[-1].id)


def add_army(app: Host) -> None:
    def make(v: Values) -> actions.Enlist:
        return actions.Enlist(ArmySheet(v.needed("name", "fill in the army's name"), v["player"], v["faction"]))

    def onward(receipt: Receipt) -> None:
        select(app, receipt)
        army = app.campaign.state().armies[-1]
        add_unit(app, {"army": army.id}, f"{army.name} has joined. Now add its first unit")

    ask_and_record(app, "Add an army", _army_controls(app.campaign.state()), make, then=onward)


def add_unit(app: Host, given: Given, heading: str = "Add a unit") -> None:
    state = app.campaign.state()
    army = army_control(state, keeping=given.get("army", ""))

    def make(v: Values) -> actions.Enlist:
        return actions.Enlist({"name": state.army(v["army"]).name, "unit": [unit_data(state, v, {})]})

    form = ask_and_record(
        app,
        heading,
        lambda v: [army, *unit_controls(state, v)],
        make,
        given=given,
        output=lambda v: effects(app, run(app, make(v), dry_run=True)),
        then=partial(select, app),
    )
    form.add_class("long")
    form.AUTO_FOCUS = "Input"  # type: ignore[misc]


def amend_enlistment(app: Host, amending: Amending, sheets: list[ArmySheet], name: str = "") -> None:
    """Asks which army or unit of the entry is wrong, unless it holds one called `name`."""
    state, ref = app.campaign.state(), amending.ref
    action = cast("actions.Enlist", amending.actions[amending.part])
    raised = {
        event.army: event.name
        for at, event in app.campaign.events()
        if at == ref and isinstance(event, events.ArmyRaised)
    }
    elsewhere = [army.name for army in state.armies if army.id not in raised]

    def amend_army(army: ArmySheet) -> None:
        def make(v: Values) -> actions.Enlist:
            new = replace(
                army, name=v.needed("name", "fill in the army's name"), player=v["player"], faction=v["faction"]
            )
            changed = [new if sheet is army else sheet for sheet in sheets]
            return replace(action, source=changed, match={army.name: new.name})

        given = {"name": army.name, "player": army.player, "faction": army.faction}
        ask_and_record(app, army.name, _army_controls(state), make, given=given, amends=amending)

    def amend_unit(army: ArmySheet, unit: UnitSheet) -> None:
        old = msgspec.to_builtins(unit)
        armies = Control("army", "Army", options=plain(*(sheet.name for sheet in sheets), *elsewhere))

        def make(v: Values) -> actions.Enlist:
            new = unit_data(state, v, old)
            lists: dict[str, list[Any]] = {sheet.name: list(sheet.units) for sheet in sheets}
            if v["army"] == army.name:
                lists[army.name][army.units.index(unit)] = new
            else:
                lists[army.name].remove(unit)
                lists.setdefault(v["army"], []).append(new)
            heads = {sheet.name: msgspec.to_builtins(sheet) for sheet in sheets}
            changed: Any = [
                {**heads.get(name, {}), "name": name, "unit": units}
                for name, units in lists.items()
                if units or name in raised.values()
            ]
            pairs = zip([old, *models_of(old)], [new, *new["model"]], strict=False)
            return replace(action, source=changed, match={was["name"]: now["name"] for was, now in pairs})

        given = {**unit_values(state, old), "army": army.name}
        ask_and_record(app, unit.name, lambda v: [*unit_controls(state, v), armies], make, given=given, amends=amending)

    options = [Option(unit.name, partial(amend_unit, army, unit), army.name) for army in sheets for unit in army.units]
    options += [Option(army.name, partial(amend_army, army), "The army's name, player or faction") for army in sheets]
    if named := [option for option in options if option.label == name]:
        named[0].act()
    else:
        app.push_screen(Pick(f"What is wrong in #{ref}?", options))
