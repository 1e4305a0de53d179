"""Amending an entry: the form that would have made it, filled in with what it says."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

import msgspec

from warledger import ArmySheet, InputError, Item, Report, State, Unit
from warledger import events as ev
from warledger_tui.app.dialogs.form import Values, joined
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.flows import advancing, enlisting, live, reference, upkeep
from warledger_tui.app.flows.fields import DATE_ORDER, DAY_FIRST, file_field
from warledger_tui.app.flows.recording import Action, ask_and_record
from warledger_tui.app.report.screen import amend_report
from warledger_tui.app.widgets.fields import Field

if TYPE_CHECKING:
    from warledger_tui.app.main import Warledger

Flow = Callable[["Warledger", dict[str, str], int], None]


def amend(app: "Warledger", ref: int, unit_name: str = "") -> None:
    campaign = app.campaign
    entry = campaign.entry(ref)
    entry = campaign.entry(entry.targets[0]) if entry.kind == "amendment" and entry.targets else entry
    if entry.undone:
        raise InputError(f"#{entry.ref} is undone", hint="Redo it before amending it.")
    if entry.kind in ("enlistment", "battle", "opening"):
        sheets = campaign.sheets(entry.ref)
        reports = [sheet for sheet in sheets if isinstance(sheet, Report)]
        options = [Option(f"{r.date} {r.name}", partial(amend_report, app, entry.ref, r)) for r in reports]
        if len(options) == 1:
            options[0].act()
        elif options:
            app.push_screen(Pick(f"Which battle of #{entry.ref}?", options))
        else:
            enlisting.amend_enlistment(app, entry.ref, [s for s in sheets if isinstance(s, ArmySheet)], unit_name)
        return
    said = campaign.entry(entry.amended_by or entry.ref).events
    events = [
        event
        for event in getattr(said[0], "events", said)
        if not isinstance(event, ev.PlayerJoined | ev.ConflictAccepted)
    ]
    if not events or (found := _form_for(app, campaign.state(), events)) is None:
        raise InputError(
            f"#{entry.ref} is of kind {entry.kind}, which has no form", hint="Undo it, and record it again."
        )
    found[0](app, found[1], entry.ref)


def amend_profile(app: "Warledger", unit: Unit) -> None:
    amend(app, app.campaign.why(unit.id, "deaths")[0].ref, unit.name)


def amend_army(app: "Warledger", given: dict[str, str]) -> None:
    campaign = app.campaign
    raised = {event.army: (ref, event.name) for ref, event in campaign.events() if isinstance(event, ev.ArmyRaised)}
    options = {army.id: Option(army.name, partial(amend, app, *raised[army.id])) for army in campaign.state().armies}
    if selected := options.get(given.get("army", "")):
        selected.act()
    else:
        app.push_screen(Pick("Which army?", list(options.values())))


def _priced(items: Sequence[Item]) -> str:
    return joined([f"{item.name}={item.cost}" for item in items])


def _form_for(app: "Warledger", state: State, events: Sequence[ev.Event]) -> tuple[Flow, dict[str, str]] | None:
    event = events[-1]
    given = {key: str(value) for key, value in msgspec.structs.asdict(event).items() if isinstance(value, str | int)}
    models = {model.id: model.name for unit in state.units for model in unit.models}
    given["model"] = models.get(given.get("model", ""), "")
    match event:
        case ev.ExpSpent(bought=Item() as item):
            return advancing.purchase, given | {"what": item.name}
        case ev.ExpSpent():
            return advancing.purchase, given | {"what": given["bought"]}
        case ev.RankChosen():
            return advancing.named_choice, given | {"picks": joined([getattr(e, "pick", "") for e in events])}
        case ev.SurvivorPromoted():
            return advancing.promote, given | {"unit": event.troop, "weapons": _priced(event.weapons)}
        case ev.RulingMade():
            return advancing.ruling, given
        case ev.UnitEquipped():
            weapons = [item for item in event.added if item.kind == "weapon"]
            others = [item for item in event.added if item not in weapons]
            return upkeep.equip, given | {
                "weapons": _priced(weapons),
                "equipment": _priced(others),
                "remove": _priced(event.removed),
            }
        case ev.UnitRenamed() | ev.ModelRenamed() | ev.ArmyRenamed() | ev.PlayerRenamed() | ev.BattleRenamed():
            return upkeep.rename, given | {"kind": event.__struct_fields__[-2]}
        case ev.CampaignRenamed():
            return upkeep.rename, given | {"kind": "campaign"}
        case ev.ArmyHandedOver():
            return upkeep.hand_over, given | {
                "player": next((p.name for p in state.players if p.id == event.player), "")
            }
        case ev.UnitRetired():
            return upkeep.retire, given
        case ev.NoteAdded():
            about = [str(entry.ref) for entry in app.campaign.log() if entry.id == event.entry] if event.entry else []
            return upkeep.note, given | {"ref": "".join(about)}
        case ev.RulesChanged():
            return reference.set_rule, {"when": "start" * event.from_start}
        case ev.ItemsCatalogued():
            return reference.import_catalogue, {}
        case ev.WoundDealt() if len(events) == 1:
            return live.wound, given | {"ignored": "yes" * event.ignored}
        case ev.ModelRemoved():
            return live.lose, given
        case ev.BattleWon() | ev.BattleDrawn():
            return live.close, given
    return None


def amend_from_file(app: "Warledger", ref: int | None = None) -> None:
    fields = [
        file_field("a corrected report or army list"),
        Field("ref", "Entry", "its number", value=str(ref or "")),
        Field("add", "The file", options={"": "replaces it", "yes": "is the other player's half"}),
        DATE_ORDER,
    ]

    def make(v: Values) -> Action:
        v.needed("ref", "the entry's number")
        file, day_first = v.needed("file", "the file"), DAY_FIRST[v["order"]]
        return partial(app.campaign.amend, v.whole("ref") or 0, file, add=bool(v["add"]), day_first=day_first)

    ask_and_record(app, "Amend from a file", fields, make, preview=True)
