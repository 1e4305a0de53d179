"""Climbing the ranks, and choosing what comes with each."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.event_types import EventType, Feature, Names
from warledger._engine.revision import Revision, StatChange, within_limits
from warledger._engine.tallies import BattleInPlay, Tally
from warledger._engine.world import EarlyChoice, NotedConflict, World, conflict
from warledger._features.ranks import new_heroes, survivors
from warledger._history.declared import Repeatable
from warledger._history.slots import Slot
from warledger._values.history import Conflict
from warledger._values.state import Model, Unit
from warledger_rules import purchases, stats, troops
from warledger_rules.values import Breach, Choice, listed


def show_rank(revision: Revision, ranks: tuple[str, ...]) -> None:
    """Shows the last of the ranks that a troop has had, and the next that it can reach."""
    world, unit, name = revision.world, revision.unit, ranks[-1]
    rank = world.rules.troop.rank.get(name)
    exp = rank.exp if rank else unit.rank_exp  # A rule change may have taken its rank off the ladder.
    next_name, next_rank = next(iter(_ahead(world, ranks, exp)), (None, None))
    if ranks != world.bookkeeping_of(unit.id).ranks:
        revision.keep_track(ranks=ranks)
    if name != unit.rank:
        revision.mark_value("rank", "troop.rank", name, f"Reached {exp} Exp" if exp else "Every troop starts so")
    revision.set(rank=name, rank_exp=exp, next_rank=next_name, next_rank_exp=next_rank.exp if next_rank else None)


def _ahead(world: World, had: tuple[str, ...], exp: int) -> troops.Ladder:
    if (found := world.ranks_ahead.get((had, exp))) is None:
        found = world.ranks_ahead[had, exp] = troops.ahead(world.ladder, had, exp)
    return found


def rename_ranks(world: World, new_names: Mapping[str, str]) -> None:
    if not new_names:
        return
    for unit, books in list(world.bookkeeping.now.items()):
        ranks = tuple(new_names.get(rank, rank) for rank in books.ranks)
        world.bookkeeping.put(unit, replace(books, ranks=ranks), world.position)


def choices_of(world: World, rank: str, faction: str) -> list[Choice]:
    if (rank, faction) not in world.choices:
        world.choices[rank, faction] = troops.choices(world.rules, rank, world.rules.troop.rank[rank], faction)
    return world.choices[rank, faction]


def climb(revision: Revision) -> None:
    """Gives a troop every rank that its Exp has reached."""
    world, unit = revision.world, revision.unit
    had = world.bookkeeping_of(unit.id).ranks
    if had and world.rules_have_changed:
        show_rank(revision, had)
    for name, rank in troops.reached(_ahead(world, had, revision.unit.rank_exp), max(0, unit.exp)):
        had = (*had, name)
        show_rank(revision, had)
        if rank.bonus:
            _give_bonus(revision, rank.bonus, f"Became {name}")
        if offered := choices_of(world, name, world.armies.now[unit.army_id].faction):
            revision.set(choices=(*revision.unit.choices, *offered))
        _make_early_choices(revision, name)


def _after_battle(revision: Revision, battle: BattleInPlay, tally: Tally) -> None:
    unit, world = revision.unit, revision.world
    if world.rules_have_changed or (unit.next_rank_exp is not None and unit.exp >= unit.next_rank_exp):
        climb(revision)
    if (tally.lost or unit.status != "active") and not world.troops_shrink:
        survivors.meet_fate(revision, battle, tally)


def _give_bonus(revision: Revision, bonus: Mapping[str, int], text: str) -> None:
    for index, model in enumerate(revision.unit.models):
        changes = [_gain(revision.world, revision.unit, model, stat, amount) for stat, amount in bonus.items()]
        revision.stats(index, changes, "troop.rank", text)


def _gain(world: World, unit: Unit, model: Model, stat: str, amount: int) -> StatChange:
    rules, value = world.rules, model.stats.get(stat)
    gain = troops.raised(rules, stat, value, amount)
    if gain and (limited := within_limits(world, unit, model, stat, amount)).change <= gain:
        return limited
    cause = f"to the cap of {rules.troop.cap.get(stat)}" if stats.number(value) is not None else f"for want of {stat}"
    return StatChange(stat, gain, f" (+{amount - gain} lost {cause})")


def _make_early_choices(revision: Revision, rank: str) -> None:
    world = revision.world
    early_choices = world.bookkeeping_of(revision.unit.id).early_choices
    due = [early for early in early_choices if early.event.rank == rank]
    if due:
        revision.keep_track(early_choices=tuple(early for early in early_choices if early not in due))
    for early in due:
        revision.ref = early.ref
        if breach := _choose(revision, early.event):
            found = conflict(early.ref, early.entry, "no choice", breach, revision.unit, stands=False)
            world.conflicts.append(NotedConflict(world.position, found))
        elif breach := _past_slots(revision, early.event):
            found = conflict(early.ref, early.entry, "slots", breach, revision.unit, stands=True)
            world.conflicts.append(NotedConflict(world.position, found))
        revision.ref = None


def open_choice(unit: Unit, rank: str, kind: str) -> Choice | None:
    return next((choice for choice in unit.choices if (choice.rank, choice.kind) == (rank, kind)), None)


def _choose(revision: Revision, event: ev.RankChosen) -> Breach | None:
    """Makes the choice, or says why it cannot be made."""
    unit = revision.unit
    lead = f"{unit.name} cannot choose {event.pick}"
    if (choice := open_choice(unit, event.rank, event.kind)) is None:
        return Breach("troop.rank", f"{lead}: it has no such choice open for {event.rank}")
    if breach := troops.not_offered(choice, event.pick):
        return breach.led_by(lead)
    if event.kind != "stat" and (breach := purchases.held_twice(event.pick, unit.abilities)):
        return breach.led_by(lead)
    still_open = list(unit.choices)
    still_open.remove(choice)
    revision.set(choices=tuple(still_open))
    if event.kind == "stat":
        _give_bonus(revision, {event.pick: choice.options[event.pick]}, f"Chosen as {event.rank}")
    else:
        powers = (*unit.powers, event.pick) if event.kind == "power" else unit.powers
        revision.set(abilities=(*unit.abilities, event.pick), powers=powers)
        revision.mark_value("abilities", "troop.rank", event.pick, f"Chosen as {event.rank}")
    return None


def _past_slots(revision: Revision, event: ev.RankChosen) -> Breach | None:
    """For a choice that has just been made."""
    unit = revision.unit
    breach = purchases.past_slots(revision.world.rules, "hsa", len(unit.hsas)) if event.kind == "hsa" else None
    return breach.led_by(f"{unit.name} cannot choose {event.pick}") if breach else None


def heir_or_self(world: World, unit: str) -> Unit | None:
    return world.unit(world.heir_id(unit))


def _rank_chosen(world: World, event: ev.RankChosen) -> None:
    if (unit := heir_or_self(world, event.unit)) is None:
        return
    revision, books = Revision(world, unit), world.bookkeeping_of(unit.id)
    if event.rank not in books.ranks and not open_choice(unit, event.rank, event.kind):
        revision.keep_track(early_choices=(*books.early_choices, EarlyChoice(world.slot.ref, world.slot.id, event)))
        world.chose_early.add(unit.id)
        return
    if breach := _choose(revision, event):
        world.note_conflict("no choice", breach, unit, stands=False)
        return
    if breach := _past_slots(revision, event):
        world.note_conflict("slots", breach, unit, stands=True)
    revision.save()


def _never_reached(world: World, _: Sequence[Slot]) -> Iterator[Conflict]:
    """The choices that are still waiting for their rank when the history ends."""
    for unit_id in sorted(world.chose_early):
        for ref, entry, event in world.bookkeeping_of(unit_id).early_choices:
            unit = world.units.now[unit_id]
            text = f"{unit.name} chose {event.pick} as {event.rank}, a rank that it never reaches"
            yield conflict(ref, entry, "unreached", Breach("troop.rank", text), unit, stands=False)


def _summarise(names: Names, events: Sequence[ev.Event]) -> str:
    chosen = [event for event in events if isinstance(event, ev.RankChosen)]
    return f"{names.name(chosen[0].unit)} chose {listed((event.pick for event in chosen), 'and')}"


FEATURE = Feature(
    {
        ev.RankChosen: EventType(
            kind="choice",
            apply=_rank_chosen,
            describe=lambda names, event: f"{names.name(event.unit)} chose {event.pick} as {event.rank}",
            summarise=_summarise,
            repeatable=Repeatable(
                lambda event: [("choice", event.unit, event.rank, event.kind)],
                "make the same choice",
                conflicts_by_itself=True,
            ),
            takes_date=True,
            unit_of=lambda event: event.unit,
            stands_alone=True,
        ),
        ev.SurvivorPromoted: survivors.PROMOTED,
        ev.ModelPromoted: new_heroes.PROMOTED,
    },
    after_battle={"troop": _after_battle},
    at_the_end=_never_reached,
)
