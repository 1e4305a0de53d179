"""A troop's ranks, the choices that come with them, and its lone survivor."""

from collections.abc import Mapping

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.revision import Revision, index_of
from warledger._engine.world import World, conflict
from warledger._values.history import Conflict
from warledger._values.state import Unit
from warledger_rules import purchases, troops
from warledger_rules.values import Breach, Choice, listed


def hold(revision: Revision, ranks: tuple[str, ...]) -> None:
    """Shows the last of the ranks that a troop has had, and the next that it can reach."""
    world, unit, name = revision.world, revision.unit, ranks[-1]
    exp = rank.exp if (rank := world.rules.troop.rank.get(name)) else unit.rank_exp
    following, higher = next(iter(troops.ahead(world.ladder, ranks, exp)), (None, None))
    if ranks != world.bookkeeping_of(unit.id).ranks:
        revision.keep_track(ranks=ranks)
    if name != unit.rank:
        revision.start("rank", "troop.rank", name, f"Reached {exp} Exp" if exp else "Every troop starts so")
    revision.set(rank=name, rank_exp=exp, next_rank=following, next_rank_exp=higher and higher.exp)


def rename(world: World, names: Mapping[str, str]) -> None:
    for unit, books in list(world.bookkeeping.now.items()) if names else ():
        world.bookkeeping.put(
            unit, replace(books, ranks=tuple(names.get(rank, rank) for rank in books.ranks)), world.position
        )


def choices_of(world: World, rank: str, faction: str) -> list[Choice]:
    if (rank, faction) not in world.choices:
        world.choices[rank, faction] = troops.choices(world.rules, rank, world.rules.troop.rank[rank], faction)
    return world.choices[rank, faction]


def climb(revision: Revision) -> None:
    """Gives a troop every rank that its Exp has reached."""
    world, unit = revision.world, revision.unit
    if (had := world.bookkeeping_of(unit.id).ranks) and world.rules_have_changed:
        hold(revision, had)
    for name, rank in troops.reached(troops.ahead(world.ladder, had, revision.unit.rank_exp), max(0, unit.exp)):
        hold(revision, had := (*had, name))
        if rank.bonus:
            _bonus(revision, rank.bonus, f"Became {name}")
        if offered := choices_of(world, name, world.armies.now[unit.army_id].faction):
            revision.set(choices=(*revision.unit.choices, *offered))
        _stop_waiting(revision, name)


def _bonus(revision: Revision, bonus: Mapping[str, int], text: str) -> None:
    rules = revision.world.rules
    for index, model in enumerate(revision.unit.models):
        changes = []
        for stat, amount in bonus.items():
            value, aside = model.stats.get(stat), ""
            if (gain := troops.raised(rules, stat, value, amount)) < amount:
                cause = (
                    f"to the cap of {rules.troop.cap.get(stat)}" if isinstance(value, int) else f"for want of {stat}"
                )
                aside = f" (+{amount - gain} lost {cause})"
            changes.append((stat, gain, aside))
        revision.stats(index, changes, "troop.rank", text)


def _stop_waiting(revision: Revision, rank: str) -> None:
    world = revision.world
    waiting = world.bookkeeping_of(revision.unit.id).waiting
    if due := [early for early in waiting if early[2].rank == rank]:
        revision.keep_track(waiting=tuple(early for early in waiting if early not in due))
    for ref, entry, event in due:
        revision.ref = ref
        if breach := _choose(revision, event):
            world.conflicts.append((world.position, conflict(ref, entry, "no choice", breach, revision.unit, False)))
        revision.ref = None


def open_choice(unit: Unit, rank: str, kind: str) -> Choice | None:
    return next((choice for choice in unit.choices if (choice.rank, choice.kind) == (rank, kind)), None)


def _choose(revision: Revision, event: ev.RankChosen) -> Breach | None:
    unit = revision.unit
    lead = f"{unit.name} cannot choose {event.pick}"
    if (choice := open_choice(unit, event.rank, event.kind)) is None:
        return Breach("troop.rank", f"{lead}: it has no such choice open for {event.rank}")
    breach = troops.not_offered(choice, event.pick)
    if breach := breach or (None if event.kind == "stat" else purchases.held_twice(event.pick, unit.abilities)):
        return replace(breach, text=f"{lead}: {breach.text}")
    rest = list(unit.choices)
    rest.remove(choice)
    revision.set(choices=tuple(rest))
    if event.kind == "stat":
        _bonus(revision, {event.pick: choice.options[event.pick]}, f"Chosen as {event.rank}")
    else:
        powers = (*unit.powers, event.pick) if event.kind == "power" else unit.powers
        revision.set(abilities=(*unit.abilities, event.pick), powers=powers)
        revision.start("abilities", "troop.rank", event.pick, f"Chosen as {event.rank}")
        revision.marks[-1] = replace(revision.marks[-1], ref=revision.ref)
    return None


def heir_or_self(world: World, unit: str) -> Unit | None:
    """A promotion goes straight after its battle, so what was recorded for the troop since then passes on."""
    return world.unit(world.bookkeeping_of(unit).heir or unit)


def rank_chosen(world: World, event: ev.RankChosen) -> None:
    if (unit := heir_or_self(world, event.unit)) is None:
        return
    revision = Revision(world, unit)
    reached = event.rank in world.bookkeeping_of(unit.id).ranks or open_choice(unit, event.rank, event.kind)
    if not reached:
        revision.keep_track(waiting=(*world.bookkeeping_of(unit.id).waiting, (world.slot.ref, world.slot.id, event)))
        world.have_waited.add(unit.id)
    elif breach := _choose(revision, event):
        world.note_conflict("no choice", breach, unit, stands=False)
    else:
        if event.kind == "hsa" and (full := purchases.past_slots(world.rules, "hsa", len(revision.unit.hsas))):
            world.note_conflict("slots", full, unit, stands=True, lead=f"{unit.name} cannot choose {event.pick}")
        revision.save()


def never_reached(world: World) -> list[Conflict]:
    """The choices that are still waiting for their rank when the history ends."""
    found = []
    for unit_id in sorted(world.have_waited):
        for ref, entry, event in world.bookkeeping_of(unit_id).waiting:
            unit = world.units.now[unit_id]
            breach = Breach(
                "troop.rank", f"{unit.name} chose {event.pick} as {event.rank}, a rank that it never reaches"
            )
            found.append(conflict(ref, entry, "unreached", breach, unit, False))
    return found


def survivor_promoted(world: World, event: ev.SurvivorPromoted) -> None:
    if (troop := world.unit(event.troop)) is None or event.unit in world.units.now:
        return
    if (index := index_of(troop, event.model)) is None:
        world.missing("model", event.model)
        return
    books, model = world.bookkeeping_of(troop.id), troop.models[index]
    if troop.status != "lone survivor" or books.survivor != model.id:
        causes = {"active": "it has more than one model alive", "lone survivor": f"it was not a {model.name} who lived"}
        cause = causes.get(troop.status, f"it is {troop.status}")
        breach = Breach("troop.lone-survivor", f"{event.name} cannot be the lone survivor of {troop.name}: {cause}")
        world.note_conflict("survivor", breach, troop, stands=True)
    old = Revision(world, troop)
    old.set(status="promoted", choices=())
    old.keep_track(heir=event.unit)
    old.save()

    weapons = [weapon.name for weapon in event.weapons]
    points = sum(weapon.cost for weapon in event.weapons)
    alone = replace(model, count=1, cost=model.cost + points, weapons=(*model.weapons, *weapons))
    unit = Unit(event.unit, event.name, troop.army, troop.army_id, "individual", (alone,), model.cost, model.cost)
    new = Revision(world, unit)
    new.set(exp=troop.exp, equipment=model.equipment, abilities=troop.abilities, powers=troop.powers)
    new.set(choices=troop.choices, veteran=True)
    new.keep_track(origin=troop.id, ranks=books.ranks, payments=books.payments)
    for weapon in event.weapons:
        new.pay(model.id, weapon.name, weapon.cost)
    kept = troops.left_over_exp(troop.exp, troop.rank_exp)
    new.exp(kept - troop.exp, "troop.lone-survivor", f"Lone survivor, keeps what is over {troop.rank_exp}")
    text = f"Lone survivor, took {listed(weapons, 'and')}" if weapons else "Lone survivor"
    new.cost("troop.lone-survivor", text, starting_cost=alone.cost)
    new.start("deaths", "troop.lone-survivor", 0, "Lone survivor")
    new.save()
    world.index_name(new.unit)
