"""The last word on a report decides whether it is confirmed or disputed. An amendment makes every earlier word lapse."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.event_types import EventType, Feature, Names
from warledger._engine.projection import Projection
from warledger._engine.world import END, ONLY, World
from warledger._features.league.fixtures import crown, needs_confirming
from warledger._file.lines import Record
from warledger._values.state import Battle


def _said(world: World, event: ev.ReportConfirmed | ev.ReportDisputed) -> None:
    battle = world.battles.now.get(event.battle)
    if battle is None or battle.status == "open":
        return  # Its close has been undone, so there is no result to agree with.
    if isinstance(event, ev.ReportConfirmed):
        battle = replace(battle, agreement="confirmed", on_hold=False)
    else:
        rules = world.rule_sets.before(ONLY, world.battles.first_position(battle.id)) or world.rules
        battle = replace(battle, agreement="disputed", on_hold=needs_confirming(rules.league, battle))
    world.battles.put(battle.id, battle, world.position)
    crown(world, battle.season_id)


def last_dispute(projection: Projection, battle: Battle, before: int = END) -> tuple[str, str]:
    """Who made it and why, for a battle that is disputed."""
    versions = (version for version in projection.world.battles.past[battle.id] if version.position < before)
    slots = (projection.slot_at(version.position) for version in versions)
    *_, (entry, reason) = ((slot.id, slot.lead.reason) for slot in slots if isinstance(slot.lead, ev.ReportDisputed))
    return projection.order.records[entry].by, reason


def account_of_the_result(projection: Projection, battle: Battle) -> Record:
    """The report, or the close of a live battle, or else the latest amendment of that."""
    versions = projection.world.battles.past[battle.id] if battle.live else ()
    closes = (projection.slot_at(version.position).id for version in versions if version.value.status != "open")
    return projection.order.account_of(next(closes, battle.entry))


def _confirmed_in_words(names: Names, event: ev.ReportConfirmed) -> str:
    how = f"stands, by a ruling: {event.ruling}" if event.ruling else "is confirmed"
    return f"The report of {names.name(event.battle)} {how}"


def _word(kind: ev.EntryKind, describe: Callable[[Names, Any], str]) -> EventType:
    return EventType(
        kind=kind,
        apply=_said,
        describe=describe,
        follows=lambda event: event.battle,
        rests_on=lambda event: event.account,
        moves_figures=False,
    )


FEATURE = Feature(
    {
        ev.ReportConfirmed: _word("confirmation", _confirmed_in_words),
        ev.ReportDisputed: _word(
            "dispute", lambda names, event: f"The report of {names.name(event.battle)} is disputed: {event.reason}"
        ),
    }
)
