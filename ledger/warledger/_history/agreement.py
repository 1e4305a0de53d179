"""Which confirmations, disputes and rulings an amendment of their report leaves standing."""

from msgspec.structs import replace

from warledger import events as ev
from warledger._file.lines import Record
from warledger._history import reports
from warledger._history.battles import battles_in
from warledger._history.ids import swapped
from warledger._history.order import Order
from warledger._history.parts import Events, original_id, stated_parts, without_waivers
from warledger._history.slots import Slot

RESULT = reports.Topic("result")


def lapse_with_amendments(order: Order) -> None:
    """A confirmation is of one account, and lapses with it. A dispute or a ruling is about the battle, and stands."""
    words = [slot for slot in order.slots if slot.declared.rests_on]
    order.has_agreements = bool(words)
    by_anchor = {slot.key.anchor: slot for slot in order.slots if slot.begins_battle} if words else {}
    for slot in words:
        word, report = slot.lead, by_anchor.get(slot.key.anchor)
        if not (slot.events and report and isinstance(word, ev.ReportConfirmed | ev.ReportDisputed)):
            continue
        agreed = order.records.get(word.account)
        is_a_confirmation = isinstance(word, ev.ReportConfirmed) and not word.ruling
        if slot.record.format < 3 and _lapsed_as_old_lines_do(order, report, agreed):
            slot.events = ()
        elif is_a_confirmation and word.account and not _is_current(order, report, agreed):
            # The disputes that it withdrew stay withdrawn.
            withdrew = isinstance(word, ev.ReportConfirmed) and word.ends != ()
            slot.events = (replace(word, account=""),) if withdrew else ()


def _is_current(order: Order, report: Slot, agreed: Record | None) -> bool:
    """Whether an entry's account of a battle is part of the one that counts."""
    if agreed is None:
        return False
    original = original_id(agreed)
    if original not in order.records or original in order.corrections.undone:
        return False
    latest = order.account_of(original)
    # A confirmation of the other copy's report is overtaken by an amendment of this one, too.
    if original != report.id and any(order.ancestry.has_seen(one, agreed) for one in _amendments(order, report)):
        return False
    if original != report.id and _is_overruled(_as_told(order, agreed, report), report.events):
        return False
    return latest is agreed or (
        len(_battles(agreed)) > 1 and _as_told(order, agreed, report) == _as_told(order, latest, report)
    )


def _is_overruled(agreed: Events, counting: Events) -> bool:
    """Whether the account that counts has another result or tally than the one that was confirmed."""
    if not agreed:
        return True
    ours, theirs = reports.statements(agreed), reports.statements(counting)
    is_live = "open" in (ours[RESULT], theirs[RESULT])  # Its tallies and its result are in later entries.
    compared = (topic for topic in ours if topic.holder or topic.figure in ("kind", "result"))
    return not is_live and any(theirs.get(topic) != ours[topic] for topic in compared)


def _amendments(order: Order, report: Slot) -> list[Record]:
    return order.corrections.amendments.get(report.id, [])


def _battles(record: Record) -> list[Events]:
    return [without_waivers(battle.events) for part in stated_parts(record) for battle in battles_in(part)]


def _as_told(order: Order, record: Record, report: Slot) -> Events:
    """Where one entry reports several battles, an amendment of one leaves what was said of the others."""
    told = (swapped(battle, order.duplicates.aliases) for battle in _battles(record))
    return next((battle for battle in told if getattr(battle[0], "battle", None) == report.battle), ())


def _lapsed_as_old_lines_do(order: Order, report: Slot, agreed: Record | None) -> bool:
    """In formats 1 and 2, every word lapses with an amendment, and with a report that turned out to be a duplicate."""
    accounts = [one for one in (order.records[report.id], *_amendments(order, report)) if one.format < 3]
    if not accounts or agreed is accounts[-1] or report.battle in order.duplicates.joined_battles:
        return False
    told = _battles(agreed) if agreed else []
    return len(told) < 2 or _as_told(order, accounts[-1], report) not in told
