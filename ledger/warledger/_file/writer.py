"""Turning a new entry into a line of the lowest format that holds it.

A club's laptops are not upgraded on one day. Release 1.0.0 asks for an upgrade when it meets a line marked format 2,
but takes anything new in a line marked format 1 for damage, or passes over it and shows other figures.
"""

from collections.abc import Collection, Mapping
from functools import cache
from typing import Any, get_args, get_origin

import msgspec
from msgspec import Struct

from warledger._file import format1, lines
from warledger._file.lines import Record
from warledger._values.errors import InputError
from warledger_rules.gear import ORDINARY
from warledger_rules.values import among

_decode_as_1_0_0 = msgspec.json.Decoder(format1.Record).decode


def as_written(draft: Record, stats: Collection[str] = ()) -> Record:
    """The entry as a reader will see it, which also checks it: msgspec checks constraints only when decoding.

    The draft's own format is the least that it gets, for an old field that is used with a new meaning. `stats` are
    those that the campaign's rules have had.
    """
    try:
        body = lines.encode(draft)
        if not fits_format_1(body, stats):
            data = _without_new_defaults(draft)
            if not fits_format_1(lines.encode(data), stats):
                data["format"] = 2
            body = lines.encode(data)
        if len(body) > lines.LONGEST_LINE - lines.SEAL_LENGTH:
            raise InputError(f"one entry can take at most {lines.LONGEST_LINE // 2**20} MB")
        return lines.record_of(body)
    except (*lines.UNREADABLE, TypeError, OverflowError) as error:
        raise InputError(f"this cannot be recorded: {error}") from error


def fits_format_1(body: bytes, stats: Collection[str]) -> bool:
    """Whether 1.0.0 can decode a line, and knows each rule key and figure that it names."""
    try:
        events = list(_decode_as_1_0_0(body).events)
    except msgspec.ValidationError:
        return False
    if isinstance(amendment := events[0], format1.EntryAmended):
        events += amendment.events
    if sum(isinstance(event, format1.RulingMade) for event in events) > 1:
        return False  # It would show the first alone, and drop the others if that were amended.
    for event in events:
        if isinstance(event, format1.RulesChanged) and not _patch_fits(event.changes, format1.RuleSet):
            return False
        if isinstance(event, format1.UnitEquipped) and any(among(ORDINARY, item.tags) for item in event.added):
            return False  # It would count that as Special Equipment.
        if isinstance(event, format1.RulingMade) and event.figure not in ("exp", "cost", *stats):
            return False
    return True


def _patch_fits(patch: object, kind: Any) -> bool:
    """Whether one part of a rule change has only the keys and values that its type had in format 1."""
    if patch is None:
        return True  # It removes the key.
    if isinstance(patch, Mapping):
        return all(
            (inner := _type_of_key(kind, key)) is not None and _patch_fits(value, inner) for key, value in patch.items()
        )
    try:
        msgspec.convert(patch, kind)
    except msgspec.ValidationError:
        return False
    return True


def _type_of_key(kind: Any, key: str) -> Any:
    """What a table of the rules holds under a key, or None if it has no such key."""
    if get_origin(kind) is Mapping:
        return get_args(kind)[1]
    if get_origin(kind) is not None:
        return _type_of_key(get_args(kind)[0], key)  # It is `Table | None`, or annotated.
    if issubclass(kind, Struct):
        return next((field.type for field in _fields(kind) if field.encode_name == key), None)
    return None


def _without_new_defaults(record: Record) -> dict[str, Any]:
    """The entry as plain data, less each field that format 1 lacks and that equals its default.

    msgspec's `omit_defaults` goes by identity, and a rule set is stored with its defaults.
    """

    def prune(value: object, data: Any) -> None:
        if isinstance(value, Struct):
            old_fields = getattr(format1, type(value).__name__, Struct).__struct_fields__
            for field in _fields(type(value)):
                inner = getattr(value, field.name)
                default = field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
                if field.name not in old_fields and inner == default:
                    data.pop(field.encode_name, None)
                elif field.encode_name in data:
                    prune(inner, data[field.encode_name])
        elif isinstance(value, Mapping):
            for key, inner in value.items():
                prune(inner, data[key])
        elif isinstance(value, tuple):
            for inner, part in zip(value, data, strict=True):
                prune(inner, part)

    whole: dict[str, Any] = msgspec.to_builtins(record)
    prune(record, whole)
    return whole


@cache
def _fields(kind: type[Struct]) -> tuple[msgspec.structs.FieldInfo, ...]:
    return msgspec.structs.fields(kind)
