"""Making the choices that a rank offers."""

from typing import NamedTuple

from warledger import events as ev
from warledger._engine.revision import Credit, Revision
from warledger._engine.world import NotedConflict, Store, conflict
from warledger._features.traits import group_members, held_traits
from warledger._values.state import Unit
from warledger_rules import groups, ranks
from warledger_rules.values import Breach, Choice


class RecordedChoice(NamedTuple):
    """A rank choice, and the ref and the id of its entry."""

    ref: int
    entry: str
    event: ev.RankChosen


RANKS_HAD = Store[tuple[str, ...]](())  # By the unit's id, in the order that it gained them.
EARLY_CHOICES = Store[tuple[RecordedChoice, ...]](())  # Those that a correction has put before their rank.


def open_choice(unit: Unit, rank: str, kind: str) -> Choice | None:
    return next((choice for choice in unit.choices if (choice.rank, choice.kind) == (rank, kind)), None)


def make_early_choices(revision: Revision, rank: str) -> None:
    """Those that were waiting for a rank that the unit has just gained."""
    waiting = EARLY_CHOICES.get(revision.world, revision.unit.id)
    if due := [early for early in waiting if early.event.rank == rank]:
        EARLY_CHOICES.put(revision.world, revision.unit.id, tuple(early for early in waiting if early not in due))
    for early in due:
        revision.ref = early.ref
        choose(revision, early)
        revision.ref = None


def choose(revision: Revision, recorded: RecordedChoice) -> bool:
    """Returns whether the choice could be made. Anything wrong with it is noted as a conflict."""
    world, unit, event = revision.world, revision.unit, recorded.event
    group = None if event.kind == "stat" else world.game.groups[event.kind]

    def note_conflict(kind: ev.ConflictKind, breach: Breach, *, stands: bool) -> None:
        breach = breach.led_by(f"{unit.name} cannot choose {event.pick}")
        found = conflict(recorded.ref, recorded.entry, kind, breach, unit, stands=stands)
        world.conflicts.append(NotedConflict(world.position, found))

    if (choice := open_choice(unit, event.rank, event.kind)) is None:
        breach = Breach(ranks.CHOICE_RULE, f"it has no such choice open for {event.rank}")
        note_conflict("no choice", breach, stands=False)
        return False
    held_already = groups.held_twice(group, event.pick, unit.abilities) if group else None
    if obstacle := ranks.not_offered(world.game, choice, event.pick) or held_already:
        note_conflict("no choice", obstacle, stands=False)
        return False
    still_open = list(unit.choices)
    still_open.remove(choice)
    revision.set(choices=tuple(still_open))
    credit = Credit(ranks.CHOICE_RULE, f"Chosen as {event.rank}")
    if group is None:
        held_traits.move_stats(revision, {event.pick: choice.options[event.pick]}, credit, world.game.rank_caps)
        return True
    group_members.add_member(revision, group, event.pick, credit)
    if crowded := groups.past_most(group, len(group_members.held_in(revision.unit, unit.models[0], group))):
        note_conflict("slots", crowded, stands=True)
    return True
