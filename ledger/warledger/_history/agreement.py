"""Which confirmations, disputes and rulings an amendment of their report leaves standing."""

from msgspec.structs import replace

from warledger import events as ev
from warledger._file.lines import Record
from warledger._history import reports
from warledger._history.battles import stated_battles
from warledger._history.ids import with_aliases
from warledger._history.order import Order
from warledger._history.parts import Events, original_id, without_waivers
from warledger._history.slots import Slot

RESULT = reports.Topic("result")


def expire_confirmations(order: Order) -> None:
    """A confirmation is of one account, and lapses with it. A dispute or a ruling is about the battle, and stands."""
    responses = [slot for slot in order.slots if slot.declared.rests_on]
    order.has_agreements = bool(responses)
    by_anchor = {slot.key.anchor: slot for slot in order.slots if slot.begins_battle} if responses else {}
    for slot in responses:
        response, report = slot.lead, by_anchor.get(slot.key.anchor)
        if not (slot.events and report and isinstance(response, ev.ReportConfirmed | ev.ReportDisputed)):
            continue
        agreed = order.records.get(response.account)
        is_a_confirmation = isinstance(response, ev.ReportConfirmed) and not response.ruling
        if slot.record.format < 3 and _has_lapsed_in_old_format(order, report, agreed):
            slot.events = ()
        elif is_a_confirmation and response.account and not _is_current(order, report, agreed):
            # The disputes that it withdrew stay withdrawn.
            withdrew = isinstance(response, ev.ReportConfirmed) and response.ends != ()
            slot.events = (replace(response, account=""),) if withdrew else ()


def _is_current(order: Order, report: Slot, agreed: Record | None) -> bool:
    """Whether an entry's account of a battle is part of the one that counts."""
    if agreed is None:
        return False
    original = original_id(agreed)
    if original not in order.records or original in order.corrections.undone:
        return False
    latest = order.current_version(original)
    # A confirmation of the other copy's report is overtaken by an amendment of this one, too.
    amendments = order.corrections.amendments.get(report.id, ())
    if original != report.id and any(order.ancestry.has_seen(one, agreed) for one in amendments):
        return False
    if original != report.id and _is_overruled(_stated_report(order, agreed, report), report.events):
        return False
    return latest is agreed or (
        len(_battles(agreed)) > 1 and _stated_report(order, agreed, report) == _stated_report(order, latest, report)
    )


def _is_overruled(agreed: Events, counting: Events) -> bool:
    """Whether the account that counts has another result or tally than the one that was confirmed."""
    if not agreed:
        return True
    ours, theirs = reports.statements(agreed), reports.statements(counting)
    is_live = "open" in (ours[RESULT], theirs[RESULT])  # Its tallies and its result are in later entries.
    compared = (topic for topic in ours if topic.holder or topic.figure in ("kind", "result", "stakes"))
    return not is_live and any(theirs.get(topic) != ours[topic] for topic in compared)


def _battles(record: Record) -> list[Events]:
    return [without_waivers(battle.events) for battle in stated_battles(record)]


def _stated_report(order: Order, record: Record, report: Slot) -> Events:
    """Where one entry reports several battles, an amendment of one leaves what was said of the others."""
    stated = (with_aliases(battle, order.duplicates.aliases) for battle in _battles(record))
    return next((battle for battle in stated if getattr(battle[0], "battle", None) == report.battle), ())


def _has_lapsed_in_old_format(order: Order, report: Slot, agreed: Record | None) -> bool:
    """In formats 1 and 2, every response lapses with an amendment, and with a report that turned out to be a duplicate."""
    versions = [one for one in order.corrections.versions(order.records[report.id]) if one.format < 3]
    if not versions or agreed is versions[-1] or report.battle in order.duplicates.joined_battles:
        return False
    stated = _battles(agreed) if agreed else []
    return len(stated) < 2 or _stated_report(order, versions[-1], report) not in stated
