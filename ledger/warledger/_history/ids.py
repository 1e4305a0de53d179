"""Making ids, and finding and swapping the ones that events hold."""

import datetime as dt
import os
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, TypeVar, get_args, get_type_hints

from msgspec import Meta, Struct
from msgspec.structs import replace

from warledger import _clock
from warledger_rules.values import RulesTable

T = TypeVar("T")
TIME_DIGITS = 12
MILLISECONDS_A_DAY = 86_400_000


def new_id() -> str:
    return os.urandom(6).hex()


def entry_id(after: Sequence[str]) -> str:
    """The time in milliseconds, pushed past every entry seen, and then chance. So ids sort as they were recorded."""
    moment = max(0, int(_clock.now().timestamp() * 1000))
    for seen in after:
        try:
            moment = max(moment, int(seen[:TIME_DIGITS], 16) + 1)
        except ValueError:
            continue
    return f"{moment:0{TIME_DIGITS}x}{os.urandom(4).hex()}"


def first_id_on(date: dt.date) -> str:
    """For reading format 1, which puts the start of a day among the ids at midnight UTC."""
    days = max(0, (date - dt.date(1970, 1, 1)).days)
    return f"{days * MILLISECONDS_A_DAY:0{TIME_DIGITS}x}"


@cache
def fields_with_ids(kind: type[Struct]) -> tuple[str, ...]:
    hints = get_type_hints(kind, include_extras=True)
    return tuple(field for field in kind.__struct_fields__ if _holds_ids(hints[field]))


def _holds_ids(hint: Any) -> bool:
    """Whether a type is, or has inside it, the one that `events` marks as an id."""
    if isinstance(hint, Meta):
        return bool(hint.extra and hint.extra.get("is_id"))
    if isinstance(hint, type) and issubclass(hint, Struct):
        return not issubclass(hint, RulesTable) and bool(fields_with_ids(hint))  # An effect can hold another.
    return any(map(_holds_ids, get_args(hint)))


def with_aliases(value: T, aliases: Mapping[str, str]) -> T:
    """An event, or a tuple of them, with each id replaced by its alias."""
    result: Any = value
    if isinstance(value, str):
        result = aliases.get(value, value)
    elif isinstance(value, tuple):
        result = tuple(with_aliases(inner, aliases) for inner in value)
    elif isinstance(value, Struct):
        fields = {field: with_aliases(getattr(value, field), aliases) for field in fields_with_ids(type(value))}
        result = replace(value, **fields)
    return result  # type: ignore[no-any-return]


def ids_in_events(events: Sequence[Struct]) -> set[str]:
    """Every id of a player, army, unit, model or battle in some events."""
    found: set[str] = set()
    for event in events:
        for field in fields_with_ids(type(event)):
            value = getattr(event, field)
            if type(value) is str:
                found.add(value)
            elif value:
                inside = value if isinstance(value, tuple) else (value,)
                found.update(inside if isinstance(inside[0], str) else ids_in_events(inside))
    return found
