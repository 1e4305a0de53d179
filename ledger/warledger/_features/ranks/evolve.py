"""What choosing does, and what becomes of a choice whose rank has not been reached."""

from collections.abc import Iterator, Sequence

from warledger import events as ev
from warledger._engine.event_types import EventType, Feature, Names
from warledger._engine.revision import Revision
from warledger._engine.world import World, conflict
from warledger._features.promotions.lineage import heir_or_unit
from warledger._features.ranks.choosing import EARLY_CHOICES, RANKS_HAD, RecordedChoice, choose, open_choice
from warledger._history.declared import Repeatable
from warledger._history.slots import Slot
from warledger._values.history import Conflict
from warledger_rules import ranks
from warledger_rules.values import Breach, listed


def _rank_chosen(world: World, event: ev.RankChosen) -> None:
    if (unit := heir_or_unit(world, event.unit)) is None:
        return
    revision, recorded = Revision(world, unit), RecordedChoice(world.slot.ref, world.slot.id, event)
    if event.rank not in RANKS_HAD.get(world, unit.id) and not open_choice(unit, event.rank, event.kind):
        EARLY_CHOICES.put(world, unit.id, (*EARLY_CHOICES.get(world, unit.id), recorded))
    elif choose(revision, recorded):
        revision.save()


def _never_reached(world: World, _: Sequence[Slot]) -> Iterator[Conflict]:
    """The choices that are still waiting for their rank when the history ends."""
    for unit_id, waiting in sorted(EARLY_CHOICES.versions(world).now.items()):
        for ref, entry, event in waiting:
            unit = world.units.now[unit_id]
            text = f"{unit.name} chose {event.pick} as {event.rank}, a rank that it never reaches"
            yield conflict(ref, entry, "unreached", Breach(ranks.CHOICE_RULE, text), unit, stands=False)


def _pick_in_words(names: Names, event: ev.RankChosen) -> str:
    """A stat is spelled out with its bonus, such as "+2 Armour", since "chose A" says little."""
    game = names.world.game
    rank = game.ladders["troop"].get(event.rank)
    if rank is None or event.kind != "stat" or event.pick not in rank.stat_choice:
        return event.pick
    return f"{rank.stat_choice[event.pick]:+} {game.stat_names.get(event.pick, event.pick)}"


def _summarise(names: Names, events: Sequence[ev.Event]) -> str:
    chosen = [event for event in events if isinstance(event, ev.RankChosen)]
    return f"{names.name(chosen[0].unit)} chose {listed((_pick_in_words(names, event) for event in chosen), 'and')}"


FEATURE = Feature(
    {
        ev.RankChosen: EventType(
            kind="choice",
            apply=_rank_chosen,
            describe=lambda names, event: (
                f"{names.name(event.unit)} chose {_pick_in_words(names, event)} as {event.rank}"
            ),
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
    },
    at_the_end=_never_reached,
)
