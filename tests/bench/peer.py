"""The reference: the `eventsourcing` library on SQLite, with a fold that only counts."""

import datetime as dt
import uuid
from functools import partial

import msgspec
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event
from eventsourcing.persistence import Mapper, StoredEvent

BATCH = 1000


class Tally(Aggregate):
    def __init__(self):
        self.wounds = 0

    @event("WoundDealt")
    def wound(self, battle: str, unit: str, count: int):
        self.wounds += count


class Wound(msgspec.Struct, frozen=True, gc=False):
    originator_id: str
    originator_version: int
    timestamp: dt.datetime
    battle: str
    unit: str
    count: int


class MsgspecMapper(Mapper):
    encode, decode = msgspec.json.Encoder().encode, msgspec.json.Decoder(Wound).decode

    def to_stored_event(self, domain_event):
        return StoredEvent(
            domain_event.originator_id, domain_event.originator_version, "wound", self.encode(domain_event)
        )

    def to_domain_event(self, stored_event):
        return self.decode(stored_event.state)


class TunedApplication(Application):
    def construct_mapper(self):
        return MsgspecMapper(self.construct_transcoder())


def _settings(path):
    return {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(path)}


def _facts():
    return uuid.uuid4().hex[:12], uuid.uuid4().hex[:12], 1


class Default:
    """As it comes. SQLite syncs each commit, so an append is durable."""

    def __init__(self, path, events):
        self.application, self.tally = Application(_settings(path)), Tally()
        for done in range(1, events):
            self.tally.wound(*_facts())
            if done % BATCH == 0:
                self.application.save(self.tally)
        self.application.save(self.tally)
        self.replay = partial(self._replay, path, self.tally.id, self.tally.wounds)

    @staticmethod
    def _replay(path, tally, wounds):
        application = Application(_settings(path))
        assert application.repository.get(tally).wounds == wounds

    def append(self):
        self.tally.wound(*_facts())
        self.application.save(self.tally)


class Tuned:
    """Events are msgspec structs with text ids. They skip the library's aggregates, and are read by pages of its log."""

    def __init__(self, path, events):
        application, now, tally = self._application(path), dt.datetime.now(dt.UTC), uuid.uuid4().hex
        for start in range(0, events, BATCH):
            versions = range(start + 1, min(start + BATCH, events) + 1)
            application.events.put([Wound(tally, version, now, *_facts()) for version in versions])
        self.replay = partial(self._replay, path, events)

    @staticmethod
    def _application(path):
        return TunedApplication(_settings(path) | {"ORIGINATOR_ID_TYPE": "text"})

    @classmethod
    def _replay(cls, path, wounds):
        application, start, total = cls._application(path), 1, 0
        decode = application.mapper.to_domain_event
        while page := application.recorder.select_notifications(start, BATCH):
            total += sum(decode(stored).count for stored in page)
            start = page[-1].id + 1
        assert total == wounds
