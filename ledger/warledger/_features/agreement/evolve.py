"""Whether a report is confirmed, disputed or ruled on. `_history/agreement.py` has said what an amendment leaves standing."""

from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.event_types import EventType, Feature, Names
from warledger._engine.projection import Projection
from warledger._engine.world import END, ONLY, Store, World
from warledger._features.league.finished_battles import needs_confirming, update_champions
from warledger._file.lines import Record
from warledger._values.state import Battle
from warledger_rules.values import Breach


class OpenDispute(NamedTuple):
    """`entry` is the id of the entry that made it."""

    entry: str
    by: str
    reason: str


class Agreement(NamedTuple):
    """What has been said of a battle's report, and still stands."""

    disputes: tuple[OpenDispute, ...] = ()
    is_confirmed: bool = False
    ruling: str = ""


AGREEMENTS = Store(Agreement())  # By the battle's id.


def _confirmed_or_disputed(world: World, event: ev.ReportConfirmed | ev.ReportDisputed) -> None:
    battle = world.battles.now.get(event.battle)
    if battle is None or battle.status == "open":
        return  # Its close has been undone, so there is no result to agree with.
    said = _agreement_after(world, AGREEMENTS.get(world, battle.id), event)
    if isinstance(event, ev.ReportConfirmed) and event.upheld and not _is_as_upheld(battle, event.upheld):
        breach = Breach("league.organiser", f"{battle.name} is no longer as this ruling found it: {battle.result}")
        world.note_conflict("ruling", breach, None, stands=True)
    stands = said.is_confirmed or bool(said.ruling)
    rules = world.rule_sets.before(ONLY, world.battles.first_position(battle.id)) or world.game
    battle = replace(
        battle,
        agreement="disputed" if said.disputes else "confirmed" if stands else None,
        ruling=said.ruling,
        # Once it has been confirmed it is in the table, and only a correction takes it out.
        on_hold=not stands and needs_confirming(world, rules.league, battle),
    )
    AGREEMENTS.put(world, battle.id, said)
    world.battles.put(battle.id, battle, world.position)
    update_champions(world, battle.season_id)


def players_in(battle: Battle) -> list[str]:
    return [army.player for side in battle.sides for army in side.armies if army.player]


def upheld_figures(battle: Battle) -> ev.Upheld:
    winners = sorted(army.id for side in battle.sides if side.won for army in side.armies)
    lost = sum(sum(line.lost.values()) for line in battle.units)
    return ev.Upheld(tuple(winners), sum(line.wounds for line in battle.units), lost)


def _is_as_upheld(battle: Battle, upheld: ev.Upheld) -> bool:
    """Whatever has changed it since, in whichever copy, an organiser must look at it again."""
    return upheld_figures(battle) == replace(upheld, armies=tuple(sorted(upheld.armies)))


def _agreement_after(world: World, said: Agreement, event: ev.ReportConfirmed | ev.ReportDisputed) -> Agreement:
    slot = world.slot
    if slot.record.format < 3:
        said = AGREEMENTS.default  # Old lines keep their meaning, in which the last word is the only one.
    if isinstance(event, ev.ReportDisputed):
        return said._replace(disputes=(*said.disputes, OpenDispute(slot.id, slot.record.by, event.reason)))
    left = tuple(dispute for dispute in said.disputes if event.ends is not None and dispute.entry not in event.ends)
    # One that has lapsed names no account. It is here only for the disputes that it ended.
    return Agreement(left, said.is_confirmed or (bool(event.account) and not event.ruling), event.ruling or said.ruling)


def disputes_of(projection: Projection, battle: Battle, before: int = END) -> tuple[OpenDispute, ...]:
    return AGREEMENTS.before(projection.world, battle.id, before).disputes


def entry_with_the_result(projection: Projection, battle: Battle) -> Record:
    """The report, or the close of a live battle, or else the latest amendment of that."""
    versions = projection.world.battles.past[battle.id] if battle.live else ()
    closes = (projection.slot_at(version.position).id for version in versions if version.value.status != "open")
    return projection.order.current_version(next(closes, battle.entry))


def _describe_confirmation(names: Names, event: ev.ReportConfirmed) -> str:
    if not event.account:
        return f"The dispute of {names.name(event.battle)} is withdrawn"
    how = f"stands, by a ruling: {event.ruling}" if event.ruling else "is confirmed"
    return f"The report of {names.name(event.battle)} {how}"


def _event_type(kind: ev.EntryKind, describe: Callable[[Names, Any], str]) -> EventType:
    return EventType(
        kind=kind,
        apply=_confirmed_or_disputed,
        describe=describe,
        follows=lambda event: event.battle,
        rests_on=lambda event: event.account,
        moves_figures=False,
    )


FEATURE = Feature(
    {
        ev.ReportConfirmed: _event_type("confirmation", _describe_confirmation),
        ev.ReportDisputed: _event_type(
            "dispute", lambda names, event: f"The report of {names.name(event.battle)} is disputed: {event.reason}"
        ),
    }
)
