"""What a newer list changes in a unit. Its Exp, deaths, ranks and traits stay, and so do its gains and purchases."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.event_types import EventType, Names
from warledger._engine.revision import MODEL_COST, Revision, equipment_of
from warledger._engine.world import World
from warledger._features.armies import equipment, payments, shields
from warledger._features.armies.payments import PAYMENTS, Payment, Payments
from warledger._features.counters import balances
from warledger._features.formulas.subjects import check_unique_traits
from warledger._features.ranks.choosing import RANKS_HAD
from warledger._features.ranks.climbing import climb
from warledger._features.traits.held_traits import COST_EACH
from warledger._history.declared import Place, Repeatable
from warledger._values.state import Model, Unit
from warledger_rules import costs
from warledger_rules import stats as stat_rules
from warledger_rules.game import Game
from warledger_rules.mechanisms import Moment
from warledger_rules.values import Breach, Stat, UnitKind, counted, find_name, listed, name_key

RULE = "enlisted"
TEXT = "Brought up to date"


def model_of(profile: ev.Profile) -> Model:
    return Model(
        id=profile.model,
        name=profile.name,
        count=profile.count,
        cost=profile.cost,
        stats=profile.stats,
        enlisted=profile.stats,
        weapons=profile.weapons,
        equipment=profile.equipment,
        shield=profile.shield,
        specialist=profile.specialist,
        profile=profile.profile,
        ordinary=profile.ordinary,
    )


def kind_change_breach(unit: Unit, kind: UnitKind) -> Breach | None:
    """A troop's Exp buys ranks and an individual's buys stats, so neither can become the other once it has any."""
    has_a_career = unit.exp or unit.deaths or any(model.raised(stat) for model in unit.models for stat in model.stats)
    if has_a_career and (kind == "troop") != (unit.kind == "troop"):
        return Breach("unit.status", f"its career is that of {'a troop' if unit.kind == 'troop' else 'one model'}")
    return None


def _equipment(old: Model, profile: ev.Profile, paid: Payments) -> tuple[str, ...]:
    """What it got for no points, as with Exp, is in no army list and stays."""
    earned = [one.item for one in paid if one.model == old.id and not one.points and one.item in old.equipment]
    return (*profile.equipment, *(item for item in earned if not find_name(item, profile.equipment)))


def changes_gear(unit: Unit, event: ev.UnitUpdated, paid: Payments) -> bool:
    """Whether its numbers, its gear or its points would change."""
    olds = {model.id: model for model in unit.models if model.count}
    if olds.keys() != {profile.model for profile in event.models} or _cost_of(event) != unit.starting_cost:
        return True
    for new in event.models:
        old = olds[new.model]
        before = old.count, old.cost, sorted(old.weapons), sorted(old.equipment)
        if before != (new.count, new.cost, sorted(new.weapons), sorted(_equipment(old, new, paid))):
            return True
    return False


def moments(unit: Unit, event: ev.UnitUpdated) -> dict[Moment, int]:
    """Whether it hires, and how many, and whether it refits. More models with the same gear, or new points, are no refit."""

    def gear(models: Sequence[Model | ev.Profile]) -> set[str]:
        return {name_key(name) for model in models if model.count for name in (*model.weapons, *model.equipment)}

    hired = sum(model.count for model in event.models) - unit.strength
    found: dict[Moment, int] = {"hired": hired} if hired > 0 else {}
    return found | {"refitted": 0} if gear(unit.models) != gear(event.models) else found


def changes_stats_or_names(unit: Unit, event: ev.UnitUpdated) -> bool:
    """Whether its kind, its note, or a model's name or printed stats would change."""
    pairs = [(old, new) for old in unit.models for new in event.models if old.id == new.model]
    is_any_new = any(
        _changed_printed_stats(old, new) or (old.name != new.name and unit.kind == "troop") for old, new in pairs
    )
    return is_any_new or event.kind != unit.kind or event.note not in ("", unit.note)


def _changed_printed_stats(old: Model, profile: ev.Profile) -> dict[str, Stat]:
    """A list that gives a stat as it is now, gains and all, does not change it."""
    known = old.enlisted, old.stats
    return {stat: value for stat, value in profile.stats.items() if all(value != one.get(stat) for one in known)}


def _cost_of(event: ev.UnitUpdated) -> int:
    return costs.starting_cost(((model.count, model.cost) for model in event.models), event.extra_cost)


def _with_the_gains_of(game: Game, model: Model, printed: Mapping[str, Stat]) -> dict[str, Stat]:
    found = dict(printed)
    for stat, value in printed.items():
        now, first = (stat_rules.number(one.get(stat)) for one in (model.stats, model.enlisted))
        if now is not None and first is not None and now != first:
            found[stat] = stat_rules.with_bonus(
                game, stat, value, stat_rules.change_for(game, stat, value, now - first)
            )
    return found


def _unit_updated(world: World, event: ev.UnitUpdated) -> None:
    if (unit := world.unit(event.unit)) is None:
        return
    lead, paid_for = f"{unit.name} cannot be brought up to date", PAYMENTS.get(world, unit.id)
    breach = None if unit.status in ("active", "retired") else Breach("unit.status", f"it is {unit.status}")
    if breach := breach or kind_change_breach(unit, event.kind):
        world.note_conflict("unfit", breach, unit, stands=False, lead=lead)
        return
    if changes_gear(unit, event, paid_for):
        equipment.check_may_refit(world, unit, lead)
    revision, olds = Revision(world, unit), {model.id: model for model in unit.models}
    models = tuple(olds.get(profile.model) or model_of(profile) for profile in event.models)
    revision.set(kind=event.kind, status="active", models=models, note=event.note or unit.note)
    PAYMENTS.put(world, unit.id, ())
    for index, profile in enumerate(event.models):
        _update_stats(
            revision, index, profile, olds.get(profile.model), max(unit.models, key=lambda model: model.count)
        )
        _update_gear(revision, index, profile, olds.get(profile.model), paid_for)
    revision.set(equipment=equipment_of(revision.unit.models))
    adjustment = unit.adjustment + (revision.unit.strength - unit.strength) * COST_EACH.get(world, unit.id)
    if (_cost_of(event), adjustment) != (unit.starting_cost, unit.adjustment):
        revision.cost("cost.frozen", TEXT, starting_cost=_cost_of(event), adjustment=adjustment)
    if event.kind != unit.kind and unit.rank not in world.game.ladders[event.kind]:
        revision.set(rank=None, next_rank=None, next_rank_exp=None)
        RANKS_HAD.put(world, unit.id, ())
    if revision.unit.rank is None:
        climb(revision, starting_exp=unit.earned)
    revision.save()
    if unit.gone:
        check_unique_traits(world, revision.unit)
    price = revision.unit.cost - unit.cost
    # Old lines keep their meaning, in which what it gave up paid for what it took.
    least = _price_of_new_gear(unit, event) if world.slot.record.format > 2 else 0
    paid = max(price, least) if equipment.has_fought(world, unit) else price
    balances.charge(world, unit.army_id, paid, f"{unit.name}: brought up to date", lead)
    for moment, amount in moments(unit, event).items():
        world.trigger(unit.id, moment, amount)


def _price_of_new_gear(unit: Unit, event: ev.UnitUpdated) -> int:
    """Once a unit has fought, nothing is paid back for what it gives up, so this is charged in full."""
    held = {model.id: (*model.weapons, *model.equipment) for model in unit.models}
    return sum(
        profile.count * profile.prices.get(item, 0)
        for profile in event.models
        for item in (*profile.weapons, *profile.equipment)
        if profile.model in held and item not in held[profile.model]
    )


def _update_stats(revision: Revision, index: int, profile: ev.Profile, old: Model | None, most_numerous: Model) -> None:
    """A new kind of model has the gains of the troop's rank and file."""
    game, model = revision.world.game, revision.unit.models[index]
    printed = _changed_printed_stats(old, profile) if old else dict(profile.stats)
    if not printed:
        return
    current = _with_the_gains_of(game, old or most_numerous, printed)
    for stat, value in current.items():
        text = TEXT if old else f"Joined {revision.unit.name}"
        gains = "" if value == printed[stat] else f", at {printed[stat]} with its gains"
        revision.mark_value(stat, RULE, value, text + gains, model.id)
    shared = revision.world.shared
    revision.model(index, stats=shared({**model.stats, **current}), enlisted=shared({**model.enlisted, **printed}))
    if game.derived_stat and (old is None or game.derived_stat.source in printed):
        revision.derive_stat(index, TEXT)


def _update_gear(revision: Revision, index: int, profile: ev.Profile, old: Model | None, paid: Payments) -> None:
    held = _equipment(old, profile, paid) if old else profile.equipment
    carried, before = (*profile.weapons, *held), (*old.weapons, *old.equipment) if old else ()
    fields = {name: getattr(profile, name) for name in ("name", "count", "cost", "weapons", "specialist", "ordinary")}
    revision.model(index, equipment=held, **fields)
    if old is None or old.cost != profile.cost:
        revision.mark_value(MODEL_COST, "cost.frozen", profile.cost, TEXT, profile.model)
    kept = [one for one in paid if one.model == profile.model and one.item in carried]
    for item in carried:
        if item not in before and item in profile.prices:
            kept.append(Payment(profile.model, item, profile.prices[item]))
        if item not in before and item in held:
            revision.mark_value("equipment", RULE, item, TEXT, profile.model)
        if item not in before and item in profile.shields:
            shields.set_bonus(revision, index, item, profile.shields[item], f"Took {item}")
    for item in (item for item in before if item not in carried):
        shields.set_bonus(revision, index, item, 0, f"Gave up {item}")
    payments.record(revision.world, revision.unit.id, *kept)


def _army_updated(world: World, event: ev.ArmyUpdated) -> None:
    if (army := world.army(event.army)) and event.note:
        world.put(replace(army, note=event.note))


def _summarise(names: Names, events: Sequence[ev.Event]) -> str:
    kinds = {"added": ev.UnitEnlisted, "changed": ev.UnitUpdated, "renamed": ev.UnitRenamed, "dropped": ev.UnitRetired}
    counts = {word: sum(isinstance(event, kind) for event in events) for word, kind in kinds.items()}
    done = listed((f"{counted(count, 'unit')} {word}" for word, count in counts.items() if count), "and")
    army = next(names.name(event.army) for event in events if isinstance(event, ev.ArmyUpdated))
    return f"{army} brought up to date: {done or 'a new note'}"


EVENTS: dict[type, EventType] = {
    ev.ArmyUpdated: EventType(
        kind="enlistment",
        apply=_army_updated,
        describe=lambda names, event: f"{names.name(event.army)} brought up to date",
        summarise=_summarise,
        takes_date=True,
        place=Place.ENLISTMENT,
        repeatable=Repeatable(lambda event: [("update", event.army)], "bring the same army up to date"),
    ),
    ev.UnitUpdated: EventType(
        kind="enlistment",
        apply=_unit_updated,
        describe=lambda names, event: f"{names.name(event.unit)} brought up to date",
        unit_of=lambda event: event.unit,
    ),
}
