"""Which handler takes which event."""

from collections.abc import Callable, Sequence
from typing import Any

from warledger import events as ev
from warledger._engine import battles, ranks, roster, spending
from warledger._engine.world import SHIFT, World
from warledger._history.slots import Slot
from warledger._values.state import Note
from warledger_rules import settings, troops
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import Breach, Item, name_key


def _campaign_named(world: World, event: ev.CampaignBegun | ev.CampaignRenamed) -> None:
    world.titles.put("", event.name, world.position)


def _rules_adopted(world: World, event: ev.RulesAdopted) -> None:
    _adopt(world, event.rules)


def _rules_changed(world: World, event: ev.RulesChanged) -> None:
    try:
        _adopt(world, settings.changed(world.rules, event.changes))
    except ValueError as error:
        world.note_conflict(
            "rules", Breach("rules", f"The rule change does not fit the rules: {error}"), None, stands=False
        )


def _adopt(world: World, rules: RuleSet) -> None:
    old, ladder = world.rules.combat, world.ladder
    world.rule_sets.put("", rules, world.position)
    world.use(rules)
    ranks.rename(world, troops.renamed(ladder, world.ladder))
    if rules.combat != old:
        for unit in list(world.units.now.values()):
            roster.rederive(world, unit, old.def_name if old else None)


def item_key(item: Item) -> str:
    """A profile can share its name with a weapon, or with another faction's profile."""
    return f"{name_key(item.name)}\0{name_key(item.faction)}" if item.kind == "profile" else name_key(item.name)


def _items_catalogued(world: World, event: ev.ItemsCatalogued) -> None:
    for item in event.items:
        world.items.put(item_key(item), item, world.position)


def _note_added(world: World, event: ev.NoteAdded) -> None:
    if event.unit is None or world.unit(event.unit):
        note = Note(world.slot.ref, event.text, event.unit, event.battle, event.entry)
        world.notes.put(world.slot.id, note, world.position)


def _already_applied(world: World, event: ev.Event) -> None:
    """Corrections decide what reaches the fold, and leave it nothing to do."""


HANDLERS: dict[type, Callable[[World, Any], None]] = {
    ev.CampaignBegun: _campaign_named,
    ev.CampaignRenamed: _campaign_named,
    ev.RulesAdopted: _rules_adopted,
    ev.RulesChanged: _rules_changed,
    ev.ItemsCatalogued: _items_catalogued,
    ev.NoteAdded: _note_added,
    ev.PlayerJoined: roster.player_joined,
    ev.PlayerRenamed: roster.player_renamed,
    ev.ArmyRaised: roster.army_raised,
    ev.ArmyRenamed: roster.army_renamed,
    ev.ArmyHandedOver: roster.army_handed_over,
    ev.UnitEnlisted: roster.unit_enlisted,
    ev.UnitEquipped: roster.unit_equipped,
    ev.UnitRenamed: roster.unit_renamed,
    ev.ModelRenamed: roster.model_renamed,
    ev.UnitRetired: roster.unit_retired,
    ev.BattleBegun: battles.battle_begun,
    ev.BattleRenamed: battles.battle_renamed,
    ev.UnitFielded: battles.unit_fielded,
    ev.WoundDealt: battles.wound_dealt,
    ev.WoundSaved: battles.only_recorded,
    ev.AttackResolved: battles.only_recorded,
    ev.ModelRemoved: battles.model_removed,
    ev.WeaponPickedUp: battles.weapon_picked_up,
    ev.ModelLost: battles.model_lost,
    ev.UnitDied: battles.unit_died,
    ev.BattleWon: battles.battle_ended,
    ev.BattleDrawn: battles.battle_ended,
    ev.ExpSpent: spending.exp_spent,
    ev.RulingMade: spending.ruling_made,
    ev.RankChosen: ranks.rank_chosen,
    ev.SurvivorPromoted: ranks.survivor_promoted,
    ev.ConflictAccepted: _already_applied,
    ev.EntryUndone: _already_applied,
    ev.EntryRedone: _already_applied,
    ev.EntryAmended: _already_applied,
}


def fold(world: World, slots: Sequence[Slot], start: int) -> None:
    handlers = HANDLERS
    for index in range(start, len(slots)):
        slot = world.slot = slots[index]
        for position, event in enumerate(slot.events, index << SHIFT):
            world.position = position
            handlers[type(event)](world, event)
