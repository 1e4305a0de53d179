"""What can be handed in where a file or its contents are wanted."""

import datetime as dt
import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from enum import Enum
from io import IOBase
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import force_setattr

from warledger._values.errors import InputError
from warledger._values.history import Entry
from warledger._values.sheets import ArmySheet, Report
from warledger._values.state import Army, Battle, Model, Player, Unit
from warledger_rules.ruleset import RuleSet
from warledger_rules.settings import as_data
from warledger_rules.values import FrozenDict, Item, nested_deeper_than

DEEPEST = 64


class File(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, rename={"name": "file"}):
    """A file's `data`, such as an upload, and its `name` for messages. With no data, it is read from that path.

    Text in UTF-8, UTF-16, UTF-32 or Windows-1252 is recognised. `encoding` names any other, such as "cp1250".
    """

    name: str
    data: bytes | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        force_setattr(self, "name", os.fspath(self.name))
        if self.data is not None and type(self.data) is not bytes:
            if not isinstance(self.data, bytearray | memoryview):
                raise InputError(f"a file's data should be bytes, not {type(self.data).__name__}")
            force_setattr(self, "data", bytes(self.data))


FileSource = str | os.PathLike[str] | File
ArmySource = FileSource | ArmySheet | Mapping[str, Any] | Sequence[ArmySheet | Mapping[str, Any]]
ReportSource = FileSource | Report | Mapping[str, Any] | Sequence[Report | Mapping[str, Any]]
CatalogueSource = FileSource | Mapping[str, Any] | Sequence[Item | Mapping[str, Any]]
RulesSource = FileSource | RuleSet | Mapping[str, Any]
Progress = Callable[[int, int], None]


def plain_data(value: object) -> Any:
    """A value as it would come back from JSON, but frozen. A unit, army or the like stands for its id.

    What has no such form is left as it is, for whatever reads it to refuse with its place.
    """
    if nested_deeper_than(DEEPEST, value):
        raise InputError(f"this is nested more than {DEEPEST} deep")
    return _plain(value)


def _plain(value: Any) -> Any:
    if value is None or type(value) in (str, int, bool, float, File):
        return value
    if isinstance(value, Enum):
        return _plain(value.value)
    if isinstance(value, Mapping):
        return FrozenDict({key: _plain(inner) for key, inner in value.items()})
    if isinstance(value, Unit | Army | Battle | Model | Player | Entry):
        return value.id
    if isinstance(value, RuleSet):
        return _plain(as_data(value))
    if isinstance(value, Struct):
        return plain_data(_fields_of(value))  # Its depth could not be seen while it was a struct.
    if isinstance(value, dt.date):
        return value.isoformat()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):  # A number or an array of NumPy's.
        return _plain(value.tolist())
    if isinstance(value, Collection | Iterator) and not isinstance(value, str | bytes | bytearray | IOBase):
        return tuple(map(_plain, value))
    return value


def _fields_of(sheet: Struct) -> object:
    """A struct's fields are not checked when it is made, so it may hold anything."""

    def unusual(value: Any) -> object:
        if hasattr(value, "tolist"):
            return value.tolist()
        raise TypeError(f"a {type(value).__name__}")

    try:
        return msgspec.to_builtins(sheet, enc_hook=unusual)
    except (TypeError, RecursionError) as error:
        raise InputError(f"this {type(sheet).__name__} holds something that cannot be read: {error}") from error
