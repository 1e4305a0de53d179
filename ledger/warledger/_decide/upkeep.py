"""Refits, new names, changes of hands and notes."""

from collections.abc import Sequence
from typing import Literal

from warledger import events as ev
from warledger._decide import profiles
from warledger._decide.advancing import check_free
from warledger._decide.desk import Desk
from warledger._decide.enlisting import player
from warledger._read import scalars
from warledger._values.errors import InputError
from warledger._values.names import Named, find, matching, unknown
from warledger._values.state import Model, Unit
from warledger_rules import gear, purchases
from warledger_rules.values import Item, among, listed, name_key

Renamable = Literal["unit", "army", "player", "battle", "model", "campaign"]


def which_model(unit: Unit, name: str | None, among_these: Sequence[Model] | None = None) -> Model:
    """The model that is named, or the only one that could be meant."""
    options = unit.models if among_these is None else among_these
    if not name and len(options) != 1:
        raise InputError(f"which model of {unit.name}? Say {listed(model.name for model in options)}")
    return unit.model(name) if name else options[0]


def equip(
    desk: Desk,
    name: str,
    model_name: str | None,
    weapons: Sequence[str],
    equipment: Sequence[str],
    remove: Sequence[str],
    shield: int | None,
) -> list[ev.Event]:
    unit = desk.unit_then(name)
    model, lead = which_model(unit, model_name), f"{unit.name} cannot be re-equipped"
    if not (weapons or equipment or remove) and shield is None:
        raise InputError("nothing is added or removed")
    # Without this, a locked unit would first be asked for the points of things that it cannot have.
    priced = desk.waiving or not gear.locked(desk.rules, unit.kind, veteran=unit.veteran)
    kept = {"weapon": list(model.weapons), "equipment": list(model.equipment)}
    removed = []
    for text in remove:
        item = desk.gear(text, "weapon", priced=False)[0]
        kind: Literal["weapon", "equipment"] = "equipment" if among(item.name, model.equipment) else "weapon"
        if (held := among(item.name, kept[kind])) is None:
            raise unknown(
                f"weapon or equipment of {model.name}", item.name, (*model.weapons, *model.equipment), list_up_to=9
            )
        kept[kind].remove(held)
        removed.append(Item(held, kind, desk.gear(text, kind, priced=priced)[0].cost))
    added = [desk.gear(text, "weapon", priced=priced)[0] for text in weapons]
    added += [desk.gear(text, "equipment", priced=priced)[0] for text in equipment]
    for item in added:
        desk.breach(gear.banned(desk.rules, item), lead, unit=unit.id)
        if item.kind == "equipment":
            desk.breach(purchases.held_twice(item.name, kept["equipment"]), lead, unit=unit.id)
            desk.breach(purchases.past_slots(desk.rules, item.kind, len(kept["equipment"]) + 1), lead, unit=unit.id)
        kept[item.kind].append(item.name)
    if (points := model.cost + sum(item.cost for item in added) - sum(item.cost for item in removed)) < 0:
        raise InputError(f"that would leave {model.name} costing {points} points")
    if any(item.kind == "weapon" for item in added):
        source = profiles.find_profile(desk, model.profile, desk.army(unit.army_id).faction)
        carried = [desk.gear(weapon, "weapon", priced=False)[1] for weapon in kept["weapon"]]
        profiles.check_weapons(desk, source, model.name, carried, "", unit.id)
    bonus = None if shield is None else scalars.whole(shield, 0, 999)
    return [ev.UnitEquipped(unit.id, model.id, tuple(added), tuple(removed), bonus)]


def rename(desk: Desk, what: Renamable, name: str, new_name: str, unit_name: str | None) -> list[ev.Event]:
    new = scalars.name(new_name)
    if what == "campaign":
        if name_key(name) != name_key(title := desk.world.titles.now[""]):
            raise InputError(f'the campaign is called "{title}", not "{name}"')
        return [ev.CampaignRenamed(new)]
    if what == "battle":
        return [ev.BattleRenamed(desk.battle(name).id, new)]
    if what == "unit":
        unit = desk.unit(name)
        if name_key(new) != name_key(unit.name):
            check_free(desk, new, unit)
        return [ev.UnitRenamed(unit.id, new)]
    if what == "model":
        if unit_name is None:
            raise InputError("renaming a model needs its unit")
        unit = desk.unit(unit_name)
        _check_unused(unit.models, unit.model(name).id, new, what)
        return [ev.ModelRenamed(unit.id, unit.model(name).id, new)]
    if what == "army":
        _check_unused(desk.armies(), army := desk.army(name).id, new, what)
        return [ev.ArmyRenamed(army, new)]
    if what != "player":
        raise InputError(f'a unit, army, player, battle, model or campaign can be renamed, not "{what}"')
    players = list(desk.world.players.now.values())
    _check_unused(players, person := find(players, name, what).id, new, what)
    return [ev.PlayerRenamed(person, new)]


def _check_unused(things: Sequence[Named], renamed: str, name: str, what: str) -> None:
    if any(thing.id != renamed for thing in matching(things, name)):
        raise InputError(f'another {what} is already called "{name}"')


def hand_over(desk: Desk, army: str, name: str) -> list[ev.Event]:
    events: list[ev.Event] = []
    handed = ev.ArmyHandedOver(desk.army(army).id, player(desk, scalars.name(name), events))
    return [*events, handed]


def note(desk: Desk, text: str, unit: str | None, battle: str | int | None, ref: int | None) -> list[ev.Event]:
    if not (words := scalars.text(text, 10_000)):
        raise InputError("the note is empty")
    about = desk.unit(unit).id if unit else None, desk.battle(battle).id if battle else None
    return [ev.NoteAdded(words, *about, None if ref is None else desk.projection.record(ref).id)]
