"""Players, armies and units: joining, changing hands and leaving."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.event_types import EventType, Feature, Names
from warledger._engine.revision import MODEL_COST, Revision, StatChange, equipment_of
from warledger._engine.world import World
from warledger._features.armies import equipment, payments, relisting, retirement, shields, starting_holdings
from warledger._features.armies.payments import Payment
from warledger._features.promotions.lineage import LAST_MODELS, LastModel
from warledger._features.ranks.climbing import climb, show_rank
from warledger._history.declared import Created, Place, Repeatable
from warledger._values.state import Army, Model, Player, Unit, replace_unit
from warledger_rules import battle_rules, costs, ranks, stats
from warledger_rules.values import Breach, counted, listed, name_key

OPENING = "opening-balance"
MOST_UNITS_NAMED = 2


def _player_joined(world: World, event: ev.PlayerJoined) -> None:
    world.players.put(event.player, Player(event.player, event.name), world.position)


def _assign_player(world: World, army: Army, player_id: str | None) -> None:
    if player := world.players.now.get(player_id or ""):
        army = replace(army, player=player.name, player_id=player.id)
    elif player_id:
        world.missing("player", player_id)
    world.armies.put(army.id, army, world.position)


def _army_raised(world: World, event: ev.ArmyRaised) -> None:
    _assign_player(world, Army(event.army, event.name, event.faction, "", None, note=event.note), event.player)
    world.index_name(world.armies.now[event.army])
    starting_holdings.start_army(world, event)


def _army_handed_over(world: World, event: ev.ArmyHandedOver) -> None:
    if army := world.army(event.army):
        _assign_player(world, army, event.player)


def _unit_enlisted(world: World, event: ev.UnitEnlisted) -> None:
    if (army := world.army(event.army)) is None or event.unit in world.units.now:
        return
    models = tuple(map(relisting.model_of, event.models))
    revision = Revision(world, Unit(event.unit, event.name, army.name, army.id, event.kind, models, 0, 0))
    abilities = event.abilities
    revision.set(equipment=equipment_of(models), abilities=abilities, powers=event.powers, note=event.note)
    revision.mark_value("exp", "enlisted", 0, "Enlisted")
    revision.mark_value("deaths", "enlisted", 0, "Enlisted")
    for ability in abilities:
        revision.mark_value("abilities", "enlisted", ability, "Enlisted")
    for index in range(len(models)):
        _enlist_model(revision, index)
        for item, bonus in event.models[index].shields.items():
            shields.set_bonus(revision, index, item, bonus, f"Carries {item}")
        if prices := event.models[index].prices:
            for item in (item for item in (*models[index].weapons, *models[index].equipment) if item in prices):
                payments.record(world, event.unit, Payment(models[index].id, item, prices[item]))
    if event.extra_cost:
        total = _starting_cost(models, event.extra_cost)
        revision.cost("cost.frozen", "Points on the unit as a whole", starting_cost=total)
    if event.opening:
        _apply_opening_balance(revision, event, event.opening)
    if revision.unit.rank is None:
        advanced_to = event.opening.advanced_to if event.opening else 0
        climb(revision, starting_exp=max(revision.unit.earned, advanced_to))
    revision.save()
    world.index_name(revision.unit)
    starting_holdings.start_unit(world, event)


def _enlist_model(revision: Revision, index: int) -> None:
    unit, model = revision.unit, revision.unit.models[index]
    is_troop = unit.kind == "troop"
    text = f"Enlisted as a {model.name} of {unit.name}" if is_troop and model.name != unit.name else "Enlisted"
    revision.mark_values(model.stats, "enlisted", text, model.id)
    for item in model.equipment:
        revision.mark_value("equipment", "enlisted", item, text, model.id)
    revision.mark_value(MODEL_COST, "cost.frozen", model.cost, text, model.id)
    revision.derive_stat(index, text)
    text = f"Enlisted with {model.count} × {model.name} at {model.cost}" if is_troop else "Enlisted"
    revision.cost("cost.frozen", text, starting_cost=_starting_cost(unit.models[: index + 1], 0))


def _starting_cost(models: tuple[Model, ...], extra: int) -> int:
    return costs.starting_cost(((model.count, model.cost) for model in models), extra)


def _apply_opening_balance(revision: Revision, event: ev.UnitEnlisted, opening: ev.Opening) -> None:
    text = "Opening balance"
    advanced = any(profile.advances for profile in event.models)
    revision.set(
        status=opening.status,
        deaths=opening.deaths,
        veteran=bool(opening.veteran or opening.battles or opening.deaths or advanced),
    )
    revision.set(battles=opening.battles, wounds=opening.wounds_inflicted, casualties=opening.models_lost)
    revision.set(spent=opening.spent)
    if opening.model:
        LAST_MODELS.put(revision.world, event.unit, LastModel(opening.model, None))
    if opening.exp:
        revision.exp(opening.exp, OPENING, text)
    for index, profile in enumerate(event.models):
        numbers = [stat for stat in profile.advances if stats.number(profile.stats.get(stat)) is not None]
        revision.stats(index, [StatChange(stat, profile.advances[stat]) for stat in numbers], OPENING, text)
    if opening.deaths:
        revision.mark("deaths", OPENING, opening.deaths, text)
    surcharge = opening.surcharge
    if surcharge is None:
        surcharge = opening.deaths * battle_rules.death_surcharge(revision.world.game, event.kind)
    if surcharge:
        deaths = f"{text}: {counted(opening.deaths, 'death')}"
        revision.cost("cost.death", deaths, f" (+{surcharge}%)", surcharge=surcharge)
    if opening.adjustment:
        revision.cost(OPENING, f"{text}: rulings", adjustment=opening.adjustment)
    _apply_opening_rank(revision, opening)


def _apply_opening_rank(revision: Revision, opening: ev.Opening) -> None:
    """A settled balance has its ranks' bonuses in its stats already, so they are not given again."""
    world, unit = revision.world, revision.unit
    ladder = world.game.ladders[unit.kind]
    exp = ladder[opening.rank].exp if opening.rank in ladder else max(0, opening.exp)
    if opening.settled and (given := ranks.given_on_enlisting(world.game, unit.kind, exp)):
        show_rank(revision, tuple(rank.name for rank in given))
    faction = world.armies.now[unit.army_id].faction
    for rank, kind in opening.open_choices:
        # An individual's open choices are those of the troop that it came from.
        offered = ranks.choices(world.game, "troop", rank, faction) if rank in world.game.ladders["troop"] else ()
        if choice := next((choice for choice in offered if choice.kind == kind), None):
            revision.set(choices=(*revision.unit.choices, choice))


def _unit_retired(world: World, event: ev.UnitRetired) -> None:
    if (unit := world.unit(event.unit)) is None:
        return
    if unit.status in ("in battle", "promoted", "retired", "dead"):
        cause = "in an open battle" if unit.status == "in battle" else f"already {unit.status}"
        breach = Breach("unit.status", f"{unit.name} cannot retire: it is {cause}")
        world.note_conflict("unfit", breach, unit, stands=False)
        return
    world.units.put(unit.id, replace_unit(unit, status="retired"), world.position)


def _created_by_enlisting(event: ev.UnitEnlisted) -> Iterator[Created]:
    yield Created("unit", event.unit, event.name, event.army)
    yield from (Created("model", profile.model, profile.name, event.unit) for profile in event.models)


def _describe_raising(names: Names, event: ev.ArmyRaised) -> str:
    return f"{event.name} joined, played by {names.name(event.player)}" if event.player else f"{event.name} joined"


def _describe_enlisting(names: Names, event: ev.UnitEnlisted) -> str:
    text = f"{event.name} enlisted in {names.name(event.army)}"
    return f"{text}, with an opening balance" if event.opening else text


def _summarise_enlistment(names: Names, events: Sequence[ev.Event]) -> str:
    units = [event for event in events if isinstance(event, ev.UnitEnlisted)]
    raised = listed((names.name(event.army) for event in events if isinstance(event, ev.ArmyRaised)), "and")
    if 0 < len(units) <= MOST_UNITS_NAMED:
        who = listed((names.name(unit.unit) for unit in units), "and")
    else:
        who = counted(len(units), "unit")
    if raised:
        return f"{raised} joined, with {who}" if units else f"{raised} joined"
    return f"{who} enlisted in {listed(dict.fromkeys(names.name(unit.army) for unit in units), 'and')}"


FEATURE = Feature(
    {
        ev.PlayerJoined: EventType(
            kind="enlistment",
            apply=_player_joined,
            describe=lambda _, event: f"{event.name} joined",
            is_preamble=True,
            place=Place.ENLISTMENT,
            creates=lambda event: [Created("player", event.player, event.name)],
            identity=lambda event: ("player", name_key(event.name)),
            keeps_players=True,
        ),
        ev.ArmyRaised: EventType(
            kind="enlistment",
            apply=_army_raised,
            describe=_describe_raising,
            summarise=_summarise_enlistment,
            place=Place.ENLISTMENT,
            creates=lambda event: [Created("army", event.army, event.name)],
            identity=lambda event: ("army", name_key(event.name)),
            keeps_players=True,
        ),
        ev.UnitEnlisted: EventType(
            kind="enlistment",
            apply=_unit_enlisted,
            describe=_describe_enlisting,
            summarise=_summarise_enlistment,
            place=Place.ENLISTMENT,
            creates=_created_by_enlisting,
            identity=lambda event: ("unit", event.army, name_key(event.name)),
            keeps_players=True,
        ),
        ev.ArmyHandedOver: EventType(
            kind="handover",
            apply=_army_handed_over,
            describe=lambda names, event: f"{names.name(event.army)} handed over to {names.name(event.player)}",
            takes_date=True,
            repeatable=Repeatable(lambda event: [("handover", event.army)], "hand over the same army"),
            keeps_players=True,
        ),
        **retirement.EVENTS,
        **relisting.EVENTS,
        ev.UnitEquipped: equipment.EQUIPPED,
        ev.UnitRetired: EventType(
            kind="retirement",
            apply=_unit_retired,
            describe=lambda names, event: f"{names.name(event.unit)} retired",
            repeatable=Repeatable(lambda event: [event], only_once=True, conflicts_by_itself=True),
            takes_date=True,
            unit_of=lambda event: event.unit,
            stands_alone=True,
        ),
    },
)
