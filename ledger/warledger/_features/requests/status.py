"""What has come of each request, and who may answer it."""

from warledger import events as ev
from warledger._engine.projection import Projection
from warledger._engine.world import World
from warledger._features.agreement.evolve import players_in
from warledger._features.requests.evolve import DECLINED, MADE
from warledger._file.lines import Record
from warledger._values.errors import InputError
from warledger._values.history import Receipt, Ref, Request
from warledger._values.state import Battle
from warledger_rules.values import find_name


def request_in(record: Record) -> ev.RequestMade | None:
    first = record.events[0]
    return first if isinstance(first, ev.RequestMade) else None


def every_request(projection: Projection) -> list[Request]:
    """All but the withdrawn, oldest first. Ids give that order in every copy, where places in a file would not."""
    order = projection.order
    records = sorted(MADE.versions(projection.world).now)
    if not records:
        return []
    later = projection.records[min(order.refs[entry] for entry in records) :]
    agreements = (one for one in later if one.agrees and one.id not in order.corrections.undone)
    agreed = {one.agrees: one for one in sorted(agreements, key=lambda one: one.id)}
    return [_request(projection, order.records[entry], agreed.get(entry)) for entry in records]


def _request(projection: Projection, record: Record, agreed: Record | None) -> Request:
    """If one copy agreed to it and another declined it, the figures have moved, so it was agreed."""
    order, event = projection.order, request_in(record)
    assert event is not None
    declined = order.records.get(DECLINED.get(projection.world, record.id))
    answer = agreed or declined
    return Request(
        ref=order.refs[record.id],
        id=record.id,
        by=record.by,
        text=event.text,
        reason=event.reason,
        status="agreed" if agreed else "declined" if declined else "open",
        opponents=_opponents(projection, event, record.by),
        battle_id=event.battle,
        about=event.about,
        answer=order.refs[answer.id] if answer else None,
    )


def _opponents(projection: Projection, event: ev.RequestMade, asker: str) -> tuple[str, ...]:
    """What an organiser has ruled on or corrected, or what is in an ended season's table, is no longer the players' alone."""
    world, entry = projection.world, event.battle or ""
    if (battle := world.battles.now.get(entry)) is None or battle.ruling or event.waives:
        return ()
    season, players = world.seasons.now.get(battle.season_id or ""), dict.fromkeys(players_in(battle))
    others = tuple(player for player in players if not find_name(player, [asker]))
    is_between_two = len(players) == 2 and len(others) == 1
    amendments = projection.order.corrections.amendments.get(battle.entry, ())
    is_corrected = any(not find_name(amendment.by, players) for amendment in amendments)
    return others if is_between_two and not is_corrected and not (season and season.ended) else ()


def stays_within(world: World, battle_id: str | None, preview: Receipt) -> bool:
    """Whether an action would move only one battle and the armies in it, and leave no broken rule standing."""
    if (battle := world.battles.now.get(battle_id or "")) is None:
        return False
    armies = armies_in(battle)
    units = (world.units.now.get(change.id or "") for change in preview.changes)
    moved = {change.id for change in preview.changes if change.id in world.armies.now}
    moved |= {unit.army_id for unit in units if unit}
    return moved <= armies and not any(conflict.stands for conflict in preview.conflicts)


def armies_in(battle: Battle) -> set[str]:
    return {army.id for side in battle.sides for army in side.armies}


def open_request(projection: Projection, ref: Ref) -> Request:
    """It raises InputError unless that entry is a request that still waits."""
    record, number = projection.record(ref), projection.ref(ref)
    if request_in(record) is None:
        raise InputError(f"#{number} is not a request")
    found = next((one for one in every_request(projection) if one.id == record.id), None)
    if found is None:
        raise InputError(f"the request #{number} has been withdrawn")
    if found.status != "open":
        raise InputError(f"the request #{number} has been {found.status} already, in #{found.answer}")
    return found
