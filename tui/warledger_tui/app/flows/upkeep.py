"""Refits, new names, changes of hands, retirements and notes."""

from typing import Any

from warledger import Campaign, actions
from warledger_tui.app.dialogs.form import Values
from warledger_tui.app.flows import league
from warledger_tui.app.flows.action_forms import ActionForm, Given, values_of
from warledger_tui.app.flows.fields import (
    DATED,
    army_field,
    battle_options,
    item_names,
    model_fields,
    unit_field,
    unit_options,
)
from warledger_tui.app.flows.recording import Amending, ask_and_record
from warledger_tui.app.host import Host
from warledger_tui.app.widgets.fields import Field, plain


def equip(app: Host, given: Given, amends: Amending | None = None) -> None:
    state = app.campaign.state()
    stashes = {army.id: f"{army.name} (its stash)" for army in state.armies if army.counters or army.stash}
    unit = Field("unit", "Unit", options={**unit_options(state.roster()), **stashes}) if stashes else unit_field(state)
    given, hint = {"unit": given.get("army", ""), **given}, "catalogue names, or Name=points"

    def fields(v: Values) -> list[Field]:
        return [
            unit,
            *model_fields(state, v["unit"]),
            Field("weapons", "Takes weapons", hint, suggestions=item_names(state, "weapon")),
            Field("equipment", "Takes equipment", hint, suggestions=item_names(state, "equipment")),
            Field("remove", "Gives up", hint),
            *(
                [Field("shield", "Shield", "its parry bonus, or 0 for none")]
                if state.rules.combat or v["shield"]
                else []
            ),
            DATED,
        ]

    def make(v: Values) -> actions.Equip:
        weapons, equipment, remove = v.names("weapons"), v.names("equipment"), v.names("remove")
        return actions.Equip(v["unit"], v["model"] or None, weapons, equipment, remove, v.whole("shield"))

    ask_and_record(app, "Re-equip", fields, make, given=given, amends=amends)


def rename(app: Host, given: Given, amends: Amending | None = None) -> None:
    state = app.campaign.state()
    things = {
        "unit": unit_options(state.roster()),
        "army": {army.id: army.name for army in state.armies},
        "player": {player.id: player.name for player in state.players},
        "battle": battle_options(state),
        "campaign": plain(state.name),
    }

    def fields(v: Values) -> list[Field]:
        kind = v["kind"] if v["kind"] in things else "unit"
        return [
            Field("kind", "Rename a", options=plain(*things, "model")),
            Field(kind, kind.capitalize(), options=things[kind]),
            *(model_fields(state, v["unit"]) if v["kind"] == "model" else ()),
            Field("name", "New name"),
        ]

    def make(v: Values) -> actions.Rename:
        kind: Any = v["kind"]
        unit = v.needed("unit", "the unit") if kind == "model" else None
        old = v[kind] or (state.unit(unit).models[0].id if unit else v.needed(kind, f"the {kind}"))
        return actions.Rename(old, v.needed("name", "the new name"), kind, unit)

    ask_and_record(app, "Rename", fields, make, given=given, amends=amends)


def hand_over(app: Host, given: Given, amends: Amending | None = None) -> None:
    state = app.campaign.state()
    fields = [
        army_field(state, retired=True),
        Field("player", "New player", suggestions=[player.name for player in state.players]),
        DATED,
    ]

    def make(v: Values) -> actions.HandOver:
        return actions.HandOver(v["army"], v.needed("player", "the player"))

    ask_and_record(app, "Hand an army over", fields, make, given=given, amends=amends)


def retire(app: Host, given: Given, amends: Amending | None = None) -> None:
    if "member" in given:
        league.retire(app, given, amends)
        return
    fields = [unit_field(app.campaign.state()), DATED]

    def make(v: Values) -> actions.Retire:
        return actions.Retire(v["unit"])

    ask_and_record(app, "Retire a unit", fields, make, given=given, amends=amends, verb="Retire")


def note(app: Host, given: Given, amends: Amending | None = None) -> None:
    state = app.campaign.state()
    fields = [
        Field("text", "Note"),
        Field("unit", "About a unit", options={"": "none", **unit_options(state.roster())}),
        Field("battle", "About a battle", options={"": "none", **battle_options(state)}),
        Field("ref", "About an entry", "its number"),
    ]

    def make(v: Values) -> actions.Note:
        return actions.Note(v["text"], v["unit"] or None, v["battle"] or None, v.whole("ref"))

    ask_and_record(app, "Add a note", fields, make, given=given, amends=amends)


def _renaming_values(campaign: Campaign, action: actions.Rename) -> Given:
    """The form has a field for each kind of thing, which holds the one that is renamed."""
    state, thing = campaign.state(), action.name
    if action.kind == "unit":
        thing = state.unit(action.name).id
    elif action.kind == "army":
        thing = state.army(action.name).id
    elif action.kind == "battle":
        thing = state.battle(action.name).id
    elif action.kind == "player":
        thing = next((player.id for player in state.players if player.name == action.name), "")
    return values_of(campaign, action) | {action.kind: thing, "name": action.new_name}


def _retiring_values(campaign: Campaign, action: actions.Retire) -> Given:
    return (
        values_of(campaign, action)
        if action.kind == "unit"
        else league.member_values(campaign, action.unit, action.kind)
    )


FORMS = (
    ActionForm(
        actions.Rename, rename, "Rename", "A unit, army, player, battle, model or the campaign", _renaming_values
    ),
    ActionForm(actions.Equip, equip, "Re-equip", "Take or give up weapons and equipment"),
    ActionForm(actions.Note, note, "Add a note", "On a unit, battle or entry"),
    ActionForm(actions.Retire, retire, "Retire a unit", "End its career", _retiring_values),
    ActionForm(actions.HandOver, hand_over, "Hand an army over", "To another player"),
)
