"""What an effect leaves to the players. It stays on the to-do list until its entry is accepted, or its trait revoked."""

from collections.abc import Iterable, Iterator

from warledger import events as ev
from warledger._engine.projection import Projection
from warledger._features.rolls.stores import ROLL_BOOKS, Reminder

RULE = "note"


def still_open(projection: Projection, before: int) -> Iterator[Reminder]:
    accepted = projection.order.corrections.accepted
    for book in ROLL_BOOKS.versions(projection.world).all_before(before):
        for reminder in book.reminders:
            if not any(one.event.rule == RULE for one in accepted.get(reminder.entry, ())):
                yield reminder


def done(reminders: Iterable[Reminder], reason: str) -> list[ev.Event]:
    return list(dict.fromkeys(ev.ConflictAccepted(one.entry, RULE, "waived", reason, one.holder) for one in reminders))
