"""Amending an entry: the form that would have made it, filled in with what it says."""

from functools import partial

import msgspec

from warledger import ArmySheet, InputError, Report, Unit, actions, forms
from warledger import events as ev
from warledger.forms import Control, Values
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.flows import attacks, enlisting, rolling, spending
from warledger_tui.app.flows.actions import Given, open_draft
from warledger_tui.app.flows.controls import DATE_ORDER, DAY_FIRST, file_control
from warledger_tui.app.flows.recording import Amending, ask_and_record
from warledger_tui.app.flows.report.screen import amend_report
from warledger_tui.app.host import Host


def amend(app: Host, ref: int, unit_name: str = "") -> None:
    """For a batch, it first asks which part."""
    campaign = app.campaign
    entry = campaign.entry(ref)
    if entry.kind == "amendment" and entry.targets:
        entry = campaign.entry(entry.targets[0])
    if entry.undone:
        raise InputError(f"#{entry.ref} is undone", hint="Redo it before amending it.")
    said = campaign.actions(entry.ref)
    ways = [partial(_amend_part, app, Amending(entry.ref, said, part), unit_name) for part in range(len(said))]
    if len(ways) == 1:
        ways[0]()
        return
    parts = campaign.entry(entry.amended_by or entry.ref).parts
    options = [Option(part.summary, way) for part, way in zip(parts, ways, strict=True)]
    app.push_screen(Pick(f"Which part of #{entry.ref}?", options))


def _amend_part(app: Host, amending: Amending, unit_name: str) -> None:
    action = amending.actions[amending.part]
    match action:
        case actions.Enlist():
            enlisting.amend_enlistment(app, amending, msgspec.convert(action.source, list[ArmySheet]), unit_name)
        case actions.Battle() | actions.OpenBattle():
            _amend_battle(app, amending, msgspec.convert(action.source, Report | list[Report]))
        case actions.Spend():
            spending.amend_purchase(app, action, amending)
        case actions.Roll():
            rolling.amend_roll(app, action, amending)
        case actions.Attack():
            attacks.amend_attack(app, action, amending)
        case _:
            open_draft(app, forms.filled_draft(app.campaign, action, amends=amending.ref), amending)


def _amend_battle(app: Host, amending: Amending, reported: Report | list[Report]) -> None:
    if isinstance(reported, Report):
        amend_report(app, amending, reported)
        return
    options = [Option(f"{one.date} {one.name}", partial(amend_report, app, amending, one)) for one in reported]
    app.push_screen(Pick(f"Which battle of #{amending.ref}?", options))


def amend_one_battle(app: Host, battle_id: str) -> None:
    """Goes straight to its report, even if its entry has a whole season's."""
    battle = app.campaign.state().battle(battle_id)
    said = app.campaign.actions(battle.ref)
    for part, action in enumerate(said):
        if isinstance(action, actions.Battle):
            reported = msgspec.convert(action.source, Report | list[Report])
            for report in [reported] if isinstance(reported, Report) else reported:
                if (report.name, report.date) == (battle.name, battle.date):
                    amend_report(app, Amending(battle.ref, said, part), report)
                    return
    amend(app, battle.ref)


def amend_profile(app: Host, unit: Unit) -> None:
    amend(app, app.campaign.career(unit.id)[0].ref, unit.name)


def amend_army(app: Host, given: Given) -> None:
    state, options = app.campaign.state(), {}
    for ref, event in app.campaign.events():
        if isinstance(event, ev.ArmyRaised):
            options[event.army] = Option(state.army(event.army).name, partial(amend, app, ref, event.name))
    if selected := options.get(given.get("army", "")):
        selected.act()
    else:
        app.push_screen(Pick("Which army?", list(options.values())))


def amend_from_file(app: Host, ref: int | None = None) -> None:
    fields = [
        file_control("a corrected report or army list"),
        Control("ref", "Entry", "its number", value=str(ref or "")),
        Control("add", "The file", options={"": "replaces it", "yes": "is the other player's half"}),
        DATE_ORDER,
    ]

    def make(v: Values) -> actions.Amend:
        v.needed("ref", "fill in the entry's number")
        file = v.needed("file", "fill in the file")
        return actions.Amend(v.whole("ref") or 0, file, add=bool(v["add"]), day_first=DAY_FIRST[v["order"]])

    ask_and_record(app, "Amend from a file", fields, make, preview=True)
