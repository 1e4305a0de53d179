"""Finding the past: `at` cuts the order of play, and `as_known` cuts the file."""

import datetime as dt
import re
from typing import NamedTuple

from warledger._campaign.ledger import Ledger
from warledger._engine.projection import Projection
from warledger._engine.world import END, SHIFT
from warledger._file.lines import Record
from warledger._history.days import recorded_day
from warledger._values.history import Point
from warledger._values.sources import plain_data
from warledger._values.state import State

REF_AS_TEXT = re.compile(r"\s*#?(\d{1,7})\s*")  # Eight digits would be a date.
ENTRY_ID = re.compile(r"[0-9a-f]{20}")


class PointInTime(NamedTuple):
    """The campaign as it was known, and the position in its order of play before which to look."""

    projection: Projection
    position: int
    cuts_play: bool
    cuts_file: bool

    @property
    def is_present(self) -> bool:
        return not self.cuts_play and not self.cuts_file

    def state(self) -> State:
        return self.projection.state(self.position) if self.cuts_play else self.projection.state_today()


def point_in_time(ledger: Ledger, at: Point | None, as_known: Point | None, event: int | None = None) -> PointInTime:
    projection = ledger.projection if as_known is None else _as_known(ledger, _ref_or_date(ledger, as_known))
    position = projection.today() if at is None else _position(projection, _ref_or_date(ledger, at), event)
    return PointInTime(projection, position, cuts_play=at is not None, cuts_file=as_known is not None)


def _position(projection: Projection, point: int | dt.date, event: int | None) -> int:
    order = projection.order
    if isinstance(point, dt.date):
        day = point.date() if isinstance(point, dt.datetime) else point
        return order.through_day(day) << SHIFT
    record = projection.record(point)
    if event is not None and point > 1:
        # An entry's events are in several slots if it is a batch or a season.
        slots = order.slots_of.get(record.id, ())
        positions = [(order.index(slot) << SHIFT) + index for slot in slots for index in range(len(slot.events))]
        if 0 <= event < len(positions) - 1:
            return positions[event] + 1
    stop = order.through_entry(record)
    return END if stop == len(order.slots) else stop << SHIFT


def _as_known(ledger: Ledger, point: int | dt.date) -> Projection:
    if isinstance(point, int):
        return ledger.as_known.at(ledger.projection.ref(point))
    records = ledger.projection.records
    known = [records[0], *(record for record in records[1:] if _recorded_by(record, point))]
    # After a merge, what was recorded by then need not be the top of the file.
    is_the_top = known[-1] is records[len(known) - 1]
    return ledger.as_known.at(len(known)) if is_the_top else ledger.as_known.only(known)


def _recorded_by(record: Record, point: dt.date) -> bool:
    if isinstance(point, dt.datetime):
        return record.recorded.timestamp() <= point.timestamp()
    return recorded_day(record) <= point


def _ref_or_date(ledger: Ledger, given: Point) -> int | dt.date:
    point = given if isinstance(given, int | dt.date) else plain_data(given)
    if isinstance(point, int):
        return point
    if isinstance(point, str) and (match := REF_AS_TEXT.fullmatch(point)):
        return int(match[1])
    if isinstance(point, str) and ENTRY_ID.fullmatch(point):
        return ledger.projection.ref(point)
    from warledger._input.dates import parse_moment

    return parse_moment(point)
