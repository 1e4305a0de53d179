"""What a campaign is played under: its rules and its catalogue."""

from collections.abc import Sequence

import msgspec

from warledger import events as ev
from warledger._engine.event_types import EventType, Feature, Names
from warledger._engine.revision import Revision
from warledger._engine.world import ONLY, World
from warledger._features.armies import carried_stats
from warledger._features.battles import careers
from warledger._features.choices import evolve as choices
from warledger._features.counters import balances
from warledger._features.formulas import changes, figures, limits
from warledger._features.ranks.climbing import rename_ranks
from warledger._features.traits import held_traits
from warledger._history.declared import Place, Repeatable
from warledger._values.state import Unit
from warledger_rules import settings
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import Breach, FrozenDict, counted, item_key

MOST_SETTINGS_NAMED = 3


def _campaign_begun(world: World, event: ev.CampaignBegun) -> None:
    world.titles.put(ONLY, event.name, world.position)


def _rules_changed(world: World, event: ev.RulesChanged) -> None:
    try:
        _adopt(world, settings.changed(world.rules, event.changes) if event.changes else world.rules)
    except ValueError as error:
        breach = Breach("rules", f"The rule change does not fit the rules: {error}")
        world.note_conflict("rules", breach, None, stands=False)


def _adopt(world: World, rules: RuleSet) -> None:
    """Nothing else about a unit moves until its next battle."""
    old = world.game
    world.adopt(rules)
    new = world.game
    rename_ranks(world, old)
    if new.derived_stat != old.derived_stat:
        for unit in list(world.units.now.values()):
            _derive_stat_again(world, unit, old.derived_stat.name if old.derived_stat else None)
    if old.traits or new.traits:
        held_traits.update_sidelined(world)
    if old.counters or new.counters:
        balances.follow_rule_change(world, old)
    if old.item_stats != new.item_stats:
        carried_stats.follow_gear(world, list(world.units.now))
    if new.has_formulas and not old.has_formulas:
        careers.add_past_battles(world)
    if old.traits or new.traits:
        choices.follow_rule_change(world)
    if old.figures or new.figures or old.rating or new.rating:
        figures.follow_rule_change(world)
    if new.limits:
        limits.check_standing_limits(world, changes.everything(world), is_a_rule_change=True)


def _derive_stat_again(world: World, unit: Unit, old_name: str | None) -> None:
    revision, derived = Revision(world, unit), world.game.derived_stat
    for index, model in enumerate(unit.models):
        if old_name != (derived.name if derived else None):
            others = {stat: value for stat, value in model.stats.items() if stat != old_name}
            revision.model(index, stats=FrozenDict(others))
        revision.derive_stat(index, "The rules changed")
    if revision.unit != unit:
        revision.save()


def _items_catalogued(world: World, event: ev.ItemsCatalogued) -> None:
    for item in event.items:
        world.items.put(item_key(item), item, world.position)


def _summarise_beginning(_: Names, events: Sequence[ev.Event]) -> str:
    title = next(event.name for event in events if isinstance(event, ev.CampaignBegun))
    rules = next((event.rules for event in events if isinstance(event, ev.RulesAdopted)), None)
    return f"{title} begun, under the {rules.name} rules" if rules else f"{title} begun"


def _describe_change(_: Names, event: ev.RulesChanged) -> str:
    texts = {key: msgspec.json.encode(value).decode() for key, value in settings.leaves(event.changes)}
    values = [key if key.endswith(".rows") else f"{key} = {text}" for key, text in texts.items()]
    what = ", ".join(values) if len(values) <= MOST_SETTINGS_NAMED else counted(len(values), "setting")
    return f"Rules changed from the start: {what}" if event.from_start else f"Rules changed: {what}"


FEATURE = Feature(
    {
        ev.CampaignBegun: EventType(
            kind="campaign",
            apply=_campaign_begun,
            describe=lambda _, event: f"{event.name} begun",
            summarise=_summarise_beginning,
        ),
        ev.RulesAdopted: EventType(
            kind="rules",
            apply=lambda world, event: _adopt(world, event.rules),
            describe=lambda _, event: f"The {event.rules.name} rules adopted",
            takes_date=True,
        ),
        ev.RulesChanged: EventType(
            kind="rules",
            apply=_rules_changed,
            describe=_describe_change,
            takes_date=True,
            place=Place.RULE_CHANGE,
            repeatable=Repeatable(
                lambda event: [("rule", key) for key, _ in settings.leaves(event.changes)], "change the same rule"
            ),
        ),
        ev.ItemsCatalogued: EventType(
            kind="catalogue",
            apply=_items_catalogued,
            describe=lambda _, event: f"Catalogue: {counted(len(event.items), 'item')} imported",
        ),
    }
)
