"""New names, changes of hands and notes."""

from collections.abc import Sequence
from typing import Literal

from warledger import events as ev
from warledger._decide.advancing import check_free
from warledger._decide.enlisting import player
from warledger._engine.deciding import Context
from warledger._input import scalars
from warledger._values.errors import InputError
from warledger._values.names import Named, find, matching
from warledger._values.state import Model, Unit
from warledger_rules.values import listed, name_key

Renamable = Literal["unit", "army", "player", "battle", "model", "campaign"]


def which_model(unit: Unit, name: str | None, among_these: Sequence[Model] | None = None) -> Model:
    """The model that is named, or the only one that could be meant."""
    options = unit.models if among_these is None else among_these
    if not name and len(options) != 1:
        raise InputError(f"which model of {unit.name}? Say {listed(model.name for model in options)}")
    return unit.model(name) if name else options[0]


def rename(context: Context, what: Renamable, name: str, new_name: str, unit_name: str | None) -> list[ev.Event]:
    new = scalars.name(new_name)
    if what == "campaign":
        if name_key(name) != name_key(title := context.world.titles.now[""]):
            raise InputError(f'the campaign is called "{title}", not "{name}"')
        return [ev.CampaignRenamed(new)]
    if what == "battle":
        return [ev.BattleRenamed(context.battle(name).id, new)]
    if what == "unit":
        unit = context.unit(name)
        if name_key(new) != name_key(unit.name):
            check_free(context, new, unit)
        return [ev.UnitRenamed(unit.id, new)]
    if what == "model":
        if unit_name is None:
            raise InputError("renaming a model needs its unit")
        unit = context.unit(unit_name)
        _check_unused(unit.models, unit.model(name).id, new, what)
        return [ev.ModelRenamed(unit.id, unit.model(name).id, new)]
    if what == "army":
        _check_unused(context.armies(), army := context.army(name).id, new, what)
        return [ev.ArmyRenamed(army, new)]
    if what != "player":
        raise InputError(f'a unit, army, player, battle, model or campaign can be renamed, not "{what}"')
    players = list(context.world.players.now.values())
    _check_unused(players, person := find(players, name, what).id, new, what)
    return [ev.PlayerRenamed(person, new)]


def _check_unused(things: Sequence[Named], renamed: str, name: str, what: str) -> None:
    if any(thing.id != renamed for thing in matching(things, name)):
        raise InputError(f'another {what} is already called "{name}"')


def hand_over(context: Context, army: str, name: str) -> list[ev.Event]:
    events: list[ev.Event] = []
    handed = ev.ArmyHandedOver(context.army(army).id, player(context, scalars.name(name), events))
    return [*events, handed]


def note(context: Context, text: str, unit: str | None, battle: str | int | None, ref: int | None) -> list[ev.Event]:
    if not (words := scalars.text(text, 10_000)):
        raise InputError("the note is empty")
    about = context.unit(unit).id if unit else None, context.battle(battle).id if battle else None
    return [ev.NoteAdded(words, *about, None if ref is None else context.projection.record(ref).id)]
