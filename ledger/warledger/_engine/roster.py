"""Players, armies and units: joining, changing hands, refitting and leaving."""

from collections.abc import Sequence

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine import payments, ranks
from warledger._engine.revision import MODEL_COST, Revision, equipment_of, index_of
from warledger._engine.versions import Mark
from warledger._engine.world import World
from warledger._values.state import Army, Model, Player, Unit
from warledger_rules import costs, gear, troops
from warledger_rules.values import Breach, FrozenDict, Item, among, counted, listed

OPENING = "opening-balance"


def player_joined(world: World, event: ev.PlayerJoined) -> None:
    world.players.put(event.player, Player(event.player, event.name), world.position)


def player_renamed(world: World, event: ev.PlayerRenamed) -> None:
    if event.player not in world.players.now:
        world.missing("player", event.player)
        return
    world.players.put(event.player, Player(event.player, event.name), world.position)
    for army in list(world.armies.now.values()):
        if army.player_id == event.player:
            world.armies.put(army.id, replace(army, player=event.name), world.position)


def _owned(world: World, army: Army, player_id: str | None) -> None:
    player = world.players.now.get(player_id or "")
    if player_id and player is None:
        world.missing("player", player_id)
    world.armies.put(
        army.id, replace(army, player=player.name, player_id=player.id) if player else army, world.position
    )


def army_raised(world: World, event: ev.ArmyRaised) -> None:
    _owned(world, Army(event.army, event.name, event.faction, "", None), event.player)
    world.index_name(world.armies.now[event.army])


def _army(world: World, army: str) -> Army | None:
    if (found := world.armies.now.get(army)) is None:
        world.missing("army", army)
    return found


def army_handed_over(world: World, event: ev.ArmyHandedOver) -> None:
    if army := _army(world, event.army):
        _owned(world, army, event.player)


def army_renamed(world: World, event: ev.ArmyRenamed) -> None:
    if army := _army(world, event.army):
        world.armies.put(army.id, replace(army, name=event.name), world.position)
        world.index_name(world.armies.now[army.id])
        for unit in list(world.units.now.values()):
            if unit.army_id == army.id:
                world.units.put(unit.id, replace(unit, army=event.name), world.position)


def _model(profile: ev.Profile) -> Model:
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
    )


def unit_enlisted(world: World, event: ev.UnitEnlisted) -> None:
    if (army := _army(world, event.army)) is None or event.unit in world.units.now:
        return
    models = tuple(map(_model, event.models))
    revision = Revision(world, Unit(event.unit, event.name, army.name, army.id, event.kind, models, 0, 0))
    abilities = (*event.hsas, *event.powers)
    revision.set(equipment=equipment_of(models), abilities=abilities, powers=event.powers, note=event.note)
    revision.start("exp", "enlisted", 0, "Enlisted")
    revision.start("deaths", "enlisted", 0, "Enlisted")
    for ability in abilities:
        revision.start("abilities", "enlisted", ability, "Enlisted")
    for index, model in enumerate(models):
        text = f"Enlisted as a {model.name} of {event.name}" if event.kind == "troop" else "Enlisted"
        text = "Enlisted" if model.name == event.name else text
        revision.marks += [Mark(stat, "enlisted", None, text, model.id, value) for stat, value in model.stats.items()]
        for item in model.equipment:
            revision.start("equipment", "enlisted", item, text, model.id)
        revision.start(MODEL_COST, "cost.frozen", model.cost, text, model.id)
        revision.derive_def(index, text)
        text = f"Enlisted with {model.count} × {model.name} at {model.cost}" if event.kind == "troop" else "Enlisted"
        revision.cost("cost.frozen", text, starting_cost=_starting_cost(models[: index + 1], 0))
    if event.extra_cost:
        total = _starting_cost(models, event.extra_cost)
        revision.cost("cost.frozen", "Points on the unit as a whole", starting_cost=total)
    if event.opening:
        _open_balance(revision, event, event.opening)
    if event.kind == "troop" and revision.unit.rank is None:
        ranks.climb(revision)
    revision.save()
    world.index_name(revision.unit)


def _starting_cost(models: tuple[Model, ...], extra: int) -> int:
    return costs.starting_cost(((model.count, model.cost) for model in models), extra)


def _open_balance(revision: Revision, event: ev.UnitEnlisted, opening: ev.Opening) -> None:
    world, text = revision.world, "Opening balance"
    advanced = any(profile.advances for profile in event.models)
    revision.set(status=opening.status, deaths=opening.deaths, veteran=bool(opening.deaths or advanced))
    revision.keep_track(survivor=opening.model)
    if opening.exp:
        revision.exp(opening.exp, OPENING, text)
    for index, profile in enumerate(event.models):
        advances = [(stat, by, "") for stat, by in profile.advances.items() if isinstance(profile.stats.get(stat), int)]
        revision.stats(index, advances, OPENING, text)
    if opening.deaths:
        revision.mark("deaths", OPENING, opening.deaths, text)
    surcharge = opening.deaths * costs.death_surcharge(world.rules, event.kind)
    if surcharge := surcharge if opening.surcharge is None else opening.surcharge:
        deaths = f"{text}: {counted(opening.deaths, 'death')}"
        revision.cost("cost.death", deaths, f" (+{surcharge}%)", surcharge=surcharge)
    if opening.adjustment:
        revision.cost(OPENING, f"{text}: rulings", adjustment=opening.adjustment)
    names = world.rules.troop.rank
    if opening.settled and event.kind == "troop" and names:
        exp = names[opening.rank].exp if opening.rank in names else max(0, opening.exp)
        ranks.hold(revision, tuple(name for name, _ in troops.reached(world.ladder, exp)))
    faction = world.armies.now[event.army].faction
    for name, kind in opening.open_choices:
        offered = ranks.choices_of(world, name, faction) if name in names else []
        revision.set(choices=(*revision.unit.choices, *[choice for choice in offered if choice.kind == kind][:1]))


def _unit_and_model(world: World, unit_id: str, model: str) -> tuple[Unit, int] | None:
    if (unit := world.unit(unit_id)) is None:
        return None
    if (index := index_of(unit, model)) is None:
        world.missing("model", model)
        return None
    return unit, index


def unit_equipped(world: World, event: ev.UnitEquipped) -> None:
    if (found := _unit_and_model(world, event.unit, event.model)) is None:
        return
    unit, index = found
    model, lead = unit.models[index], f"{unit.name} cannot be re-equipped"
    carried = {"weapons": list(model.weapons), "equipment": list(model.equipment)}
    for item in event.removed:
        held = carried["weapons" if item.kind == "weapon" else "equipment"]
        if (name := among(item.name, held)) is None:
            world.note_conflict(
                "missing", Breach("gear.locked", f"it has no {item.name}"), unit, stands=False, lead=lead
            )
            return
        held.remove(name)
    if breach := gear.locked(world.rules, unit.kind, veteran=unit.veteran):
        world.note_conflict("locked", breach, unit, stands=True, lead=lead)
    parts = [f"took {listed((item.name for item in event.added), 'and')}"] * bool(event.added)
    parts += [f"gave up {listed((item.name for item in event.removed), 'and')}"] * bool(event.removed)
    text = ", ".join([f"{model.name} re-equipped" if unit.kind == "troop" else "Re-equipped", *parts])
    revision = Revision(world, unit)
    _check_refunds(revision, model, event.removed)
    for item in event.added:
        revision.pay(model.id, item.name, item.cost)
        carried["weapons" if item.kind == "weapon" else "equipment"].append(item.name)
        if item.kind != "weapon":
            revision.start("equipment", "gear.locked", item.name, "Re-equipped", model.id)
    points = max(-model.cost, sum(item.cost for item in event.added) - sum(item.cost for item in event.removed))
    revision.model(index, cost=model.cost + points, **{field: tuple(names) for field, names in carried.items()})
    revision.mark(MODEL_COST, "cost.frozen", points, text, model.id)
    revision.cost("cost.frozen", text, starting_cost=unit.starting_cost + points * model.count)
    if points < 0 and revision.unit.cost < 0:
        breach = Breach("cost.frozen", f"it would cost {revision.unit.cost} points", -revision.unit.cost)
        world.note_conflict("range", breach, unit, stands=True, lead=lead)
    if event.shield is not None:
        revision.model(index, shield=event.shield)
        revision.derive_def(index, f"Re-equipped with a +{event.shield} shield")
    revision.save()


def _check_refunds(revision: Revision, model: Model, removed: Sequence[Item]) -> None:
    """A refit stores the points that it gave back, so a correction of what was paid can leave it in the wrong."""
    world, unit, wrong = revision.world, revision.unit, []
    for item in removed:
        payment, rest = payments.taken_out(world.bookkeeping_of(unit.id).payments, model.id, item.name)
        if payment:
            revision.keep_track(payments=rest)
            if payment.points != item.cost:
                wrong.append(
                    (f"{item.cost} for {item.name}, which cost it {payment.points}", item.cost - payment.points)
                )
    if wrong:
        text = f"{unit.name} gets back {listed((words for words, _ in wrong), 'and')}"
        breach = Breach("cost.frozen", text, sum(abs(difference) for _, difference in wrong))
        world.note_conflict("refund", breach, unit, stands=True)


def unit_renamed(world: World, event: ev.UnitRenamed) -> None:
    if unit := world.unit(event.unit):
        revision = Revision(world, replace(unit, name=event.name))
        if unit.models[0].name == unit.name:
            revision.model(0, name=event.name)
        revision.save()
        world.index_name(revision.unit)


def model_renamed(world: World, event: ev.ModelRenamed) -> None:
    if found := _unit_and_model(world, event.unit, event.model):
        revision = Revision(world, found[0])
        revision.model(found[1], name=event.name)
        revision.save()


def unit_retired(world: World, event: ev.UnitRetired) -> None:
    if (unit := world.unit(event.unit)) is None:
        return
    if unit.status in ("in battle", "promoted", "retired"):
        cause = "in an open battle" if unit.status == "in battle" else f"already {unit.status}"
        world.note_conflict(
            "unfit", Breach("unit.status", f"{unit.name} cannot retire: it is {cause}"), unit, stands=False
        )
        return
    world.units.put(unit.id, replace(unit, status="retired"), world.position)


def rederive(world: World, unit: Unit, old_def: str | None) -> None:
    """Brings a unit's DEF in line with new rules. Nothing else about a unit moves until its next battle."""
    revision = Revision(world, unit)
    new_def = world.rules.combat and world.rules.combat.def_name
    for index, model in enumerate(unit.models):
        if old_def != new_def:
            revision.model(index, stats=FrozenDict({k: v for k, v in model.stats.items() if k != old_def}))
        revision.derive_def(index, "The rules changed")
    if revision.unit != unit:
        revision.save()
