"""A ruling on a report stands against what another copy did to that report without knowing of the ruling."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from warledger import events as ev
from warledger._file.lines import Record
from warledger._history import reports
from warledger._history.ancestry import Ancestry
from warledger._history.battles import battle_in_parts
from warledger._history.parts import original_id, stated_parts


class ReportRuling(NamedTuple):
    """The entry that made it, the account that it upheld, and the id of that battle."""

    record: Record
    account: Record
    battle: str


def rulings_in(record: Record, records: Mapping[str, Record]) -> Iterator[ReportRuling]:
    """Old lines keep their meaning, in which a ruling lapses."""
    for event in record.events if record.format > 2 else ():
        if isinstance(event, ev.ReportConfirmed) and event.ruling and event.account in records:
            yield ReportRuling(record, records[event.account], event.battle)


def overruled(
    corrections: Sequence[Record], rulings: Sequence[ReportRuling], records: Mapping[str, Record], ancestry: Ancestry
) -> dict[str, ReportRuling]:
    """By its id, each undo, redo or amendment that has no effect, and the ruling that it would have overturned."""
    by_report: dict[str, list[ReportRuling]] = {}
    for ruling in rulings:
        by_report.setdefault(original_id(ruling.account), []).append(ruling)
    found = {}
    for correction in corrections if by_report else ():
        targets = (records[target] for target in _targets(correction) if target in records)
        about = [ruling for target in targets for ruling in by_report.get(original_id(target), ())]
        if about and not any(ancestry.has_seen(ruling.record, correction) for ruling in about):
            for ruling in about:
                if not ancestry.has_seen(correction, ruling.record) and _changes_the_battle(correction, ruling):
                    found[correction.id] = ruling
    return found


def _targets(correction: Record) -> Sequence[str]:
    first = correction.events[0]
    return (first.entry,) if isinstance(first, ev.EntryAmended) else getattr(first, "entries", ())


def _changes_the_battle(correction: Record, ruling: ReportRuling) -> bool:
    """An amendment may change only a note, say, or another battle of the same entry."""
    if not isinstance(correction.events[0], ev.EntryAmended):
        return True
    ruled = battle_in_parts(stated_parts(ruling.account), ruling.battle)
    amended = battle_in_parts(stated_parts(correction), ruling.battle)
    return bool(ruled) and not (amended and reports.say_the_same(ruled, amended))
