"""Making ids, and finding and swapping the ones that events hold."""

import datetime as dt
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from warledger import _clock
from warledger import events as ev

T = TypeVar("T")
Made = tuple[str, str, str, str]
ID_FIELDS = frozenset(("player", "army", "unit", "target", "troop", "model", "battle", "armies"))
HOLDER_FIELDS = frozenset(("models", "sides", "winners", "opening", "events"))


def new_id() -> str:
    return os.urandom(6).hex()


def entry_id(after: Sequence[str], day_begun: dt.date | None = None) -> str:
    """The time in milliseconds, pushed past every entry seen, and then chance. So ids sort as they were recorded.

    East of Greenwich a day begins before UTC's, and format 1 holds an entry of that date back until then. So an entry
    that has or follows such a date is pushed to UTC's midnight, which keeps the two in order in every release.
    """
    moment = max(0, int(_clock.now().timestamp() * 1000))
    if day_begun:
        moment = max(moment, int(first_id_on(day_begun), 16))
    for seen in after:
        try:
            moment = max(moment, int(seen[:12], 16) + 1)
        except ValueError:
            continue
    return f"{moment:012x}{os.urandom(4).hex()}"


def first_id_on(date: dt.date) -> str:
    """Where format 1 puts the start of a day among the ids: at midnight UTC."""
    return f"{max(0, (date - dt.date(1970, 1, 1)).days) * 86_400_000:012x}"


def swapped(value: T, aliases: Mapping[str, str]) -> T:
    """An event, or a tuple of them, with each id replaced by its alias."""
    thing: Any = value
    if isinstance(thing, str):
        thing = aliases.get(thing, thing)
    elif isinstance(thing, tuple):
        thing = tuple(swapped(part, aliases) for part in thing)
    elif isinstance(thing, Struct):
        fields = [field for field in thing.__struct_fields__ if field in ID_FIELDS or field in HOLDER_FIELDS]
        thing = replace(thing, **{field: swapped(getattr(thing, field), aliases) for field in fields})
    return thing  # type: ignore[no-any-return]


def mentioned(value: object) -> Iterator[str]:
    """Every id of a player, army, unit, model or battle in an event, or in a tuple of them."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple):
        for part in value:
            yield from mentioned(part)
    elif isinstance(value, Struct):
        for field in value.__struct_fields__:
            if field in ID_FIELDS or field in HOLDER_FIELDS:
                yield from mentioned(getattr(value, field))


def created(events: Iterable[ev.Event]) -> Iterator[Made]:
    """What these events bring into being, as (kind, id, name, the id of what it belongs to). Owners come first."""
    for event in events:
        if isinstance(event, ev.PlayerJoined):
            yield "player", event.player, event.name, ""
        elif isinstance(event, ev.ArmyRaised):
            yield "army", event.army, event.name, ""
        elif isinstance(event, ev.UnitEnlisted):
            yield "unit", event.unit, event.name, event.army
            yield from (("model", profile.model, profile.name, event.unit) for profile in event.models)
        elif isinstance(event, ev.SurvivorPromoted):
            yield "unit", event.unit, event.name, event.troop
        elif isinstance(event, ev.BattleBegun):
            yield "battle", event.battle, battle_name(event), ""


def battle_name(event: ev.BattleBegun) -> str:
    return event.name or f"Battle of {event.date}"
