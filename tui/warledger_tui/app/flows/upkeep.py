"""Refits, new names, changes of hands, retirements and notes."""

from functools import partial
from typing import TYPE_CHECKING, Any

from warledger_tui.app.dialogs.form import Values
from warledger_tui.app.flows.advancing import Given
from warledger_tui.app.flows.fields import (
    DATED,
    army_field,
    battle_options,
    item_names,
    model_fields,
    unit_field,
    unit_options,
)
from warledger_tui.app.flows.recording import Action, ask_and_record
from warledger_tui.app.widgets.fields import Field, plain

if TYPE_CHECKING:
    from warledger_tui.app.main import Warledger


def equip(app: "Warledger", given: Given, amends: int | None = None) -> None:
    state = app.campaign.state()
    unit, hint = unit_field(state), "catalogue names, or Name=points"

    def fields(v: Values) -> list[Field]:
        return [
            unit,
            *model_fields(state, v["unit"]),
            Field("weapons", "Takes weapons", hint, suggestions=item_names(state, "weapon")),
            Field("equipment", "Takes equipment", hint, suggestions=item_names(state, "equipment")),
            Field("remove", "Gives up", hint),
            Field("shield", "Shield", "its parry bonus, or 0 for none"),
            DATED,
        ]

    def make(v: Values) -> Action:
        lists: dict[str, Any] = {key: v.names(key) for key in ("weapons", "equipment", "remove")}
        return partial(app.campaign.equip, v["unit"], model=v["model"] or None, shield=v.whole("shield"), **lists)

    ask_and_record(app, "Re-equip", fields, make, given=given, amends=amends)


def rename(app: "Warledger", given: Given, amends: int | None = None) -> None:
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

    def make(v: Values) -> Action:
        kind: Any = v["kind"]
        unit = v.needed("unit", "the unit") if kind == "model" else None
        old = v[kind] or (state.unit(unit).models[0].id if unit else v.needed(kind, f"the {kind}"))
        return partial(app.campaign.rename, old, v.needed("name", "the new name"), kind=kind, unit=unit)

    ask_and_record(app, "Rename", fields, make, given=given, amends=amends)


def hand_over(app: "Warledger", given: Given, amends: int | None = None) -> None:
    state = app.campaign.state()
    fields = [
        army_field(state),
        Field("player", "New player", suggestions=[player.name for player in state.players]),
        DATED,
    ]

    def make(v: Values) -> Action:
        return partial(app.campaign.hand_over, v["army"], v.needed("player", "the player"))

    ask_and_record(app, "Hand an army over", fields, make, given=given, amends=amends)


def retire(app: "Warledger", given: Given, amends: int | None = None) -> None:
    fields = [unit_field(app.campaign.state()), DATED]
    ask_and_record(
        app,
        "Retire a unit",
        fields,
        lambda v: partial(app.campaign.retire, v["unit"]),
        given=given,
        amends=amends,
        verb="Retire",
    )


def note(app: "Warledger", given: Given, amends: int | None = None) -> None:
    state = app.campaign.state()
    fields = [
        Field("text", "Note"),
        Field("unit", "About a unit", options={"": "none", **unit_options(state.roster())}),
        Field("battle", "About a battle", options={"": "none", **battle_options(state)}),
        Field("ref", "About an entry", "its number"),
    ]

    def make(v: Values) -> Action:
        return partial(
            app.campaign.note, v["text"], unit=v["unit"] or None, battle=v["battle"] or None, ref=v.whole("ref")
        )

    ask_and_record(app, "Add a note", fields, make, given=given, amends=amends)
