"""A season takes in the awards and rounds that are dated within it, whenever it was begun or ended."""

from msgspec.structs import replace

from warledger import events as ev
from warledger._history.order import Order
from warledger._history.slots import Slot

OF_A_SEASON = frozenset({ev.SeasonBegun, ev.SeasonEnded, ev.PointsAwarded, ev.RoundPaired})


def assign_seasons_by_date(order: Order) -> bool:
    """An award or a round stores the season that was open when it was recorded. Returns whether any now has another."""
    slots = [slot for slot in order.slots if type(slot.lead) in OF_A_SEASON and slot.events]
    beginnings = sorted((slot.lead.date, slot.part_id, slot) for slot in slots if type(slot.lead) is ev.SeasonBegun)
    ends = {slot.lead.season: slot for slot in reversed(slots) if type(slot.lead) is ev.SeasonEnded}
    begun = {season for _date, season, _slot in beginnings}
    has_moved = False
    for slot in slots if beginnings else ():
        event = slot.lead
        if not isinstance(event, ev.PointsAwarded | ev.RoundPaired) or getattr(event, "battle", None):
            continue
        causes = [slot]
        if event.season in begun:
            end = ends.get(event.season or "")
            # An award that was recorded after its season's end named that season on purpose.
            if not (end and end.record.id > slot.record.id and _is_after_end(end, slot, event)):
                continue
            causes.append(end)
        latest = next(
            (one for date, _, one in reversed(beginnings) if date <= event.date and _is_dated_or_earlier(one, slot)),
            None,
        )
        season = None
        if latest and not (latest.part_id in ends and _is_after_end(ends[latest.part_id], slot, event)):
            season = latest.part_id
            causes.append(latest)
        # Old lines keep their meaning: among those alone, it stays in the season that it stored.
        if season != event.season and max(cause.record.format for cause in causes) > 2:
            slot.lead = replace(event, season=season)
            slot.events, has_moved = (slot.lead, *slot.events[1:]), True
    return has_moved


def _is_dated_or_earlier(beginning: Slot, slot: Slot) -> bool:
    """A season that was given no date begins where it was recorded."""
    return bool(beginning.record.date or beginning.record.beside) or beginning.part_id < slot.part_id


def _is_after_end(end: Slot, slot: Slot, event: ev.PointsAwarded | ev.RoundPaired) -> bool:
    if not isinstance(end.lead, ev.SeasonEnded):
        return False
    if end.record.date or end.record.beside or slot.record.date:
        return end.lead.date < event.date
    return end.part_id < slot.part_id
