"""Whether what `Campaign.do` was given is something that can be decided at all."""

from collections.abc import Mapping, Sequence
from functools import cache
from numbers import Number
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin

import msgspec
from msgspec.structs import replace

from warledger._features.deciders import ACTIONS
from warledger._input import scalars
from warledger._values.errors import InputError
from warledger.actions import Agree, Amend, AnyAction

LARGEST_BATCH = 1000


class _FieldType(NamedTuple):
    """What a field may hold, and that in words. A number is left for its reader, which also takes one as text."""

    types: tuple[type, ...]
    words: str


FIELD_TYPES: dict[Any, _FieldType] = {
    str: _FieldType((str,), "text"),
    Literal: _FieldType((str,), "text"),
    bool: _FieldType((int, NoneType), "true or false"),
    Sequence: _FieldType((tuple,), "a list"),
    Mapping: _FieldType((dict,), "a table"),
}


def checked_actions(asked: Sequence[Any], *, is_amending: bool) -> list[AnyAction]:
    if not 1 <= len(asked) <= LARGEST_BATCH:
        raise InputError(f"an entry has from 1 to {LARGEST_BATCH:,} actions, not {len(asked):,}")
    for action in asked:
        name = type(action).__name__
        if isinstance(action, Agree):
            if len(asked) > 1 or is_amending:
                raise InputError("Agree is an entry of its own, so it cannot be part of a batch, or amend one")
            continue
        if type(action) not in ACTIONS:
            raise InputError(f"an action is one of those in warledger.actions, not a {name}")
        if ACTIONS[type(action)].is_correction and len(asked) > 1:
            raise InputError(f"{name} is a correction, so it cannot be part of a batch")
        if ACTIONS[type(action)].is_correction and is_amending and not isinstance(action, Amend):
            raise InputError(f"{name} is a correction, so it cannot amend an entry")
    return list(map(_with_fields_checked, asked))


def _with_fields_checked(action: AnyAction) -> AnyAction:
    """A struct's fields are not checked when it is made. A number where text is wanted is taken as that text."""
    for field, types in _field_types(type(action)).items():
        value = getattr(action, field)
        wanted = [FIELD_TYPES[kind] for kind in types if kind in FIELD_TYPES]
        if value is None and NoneType in types:
            continue
        if value is None and int in types:
            raise InputError(f"the {field} of {type(action).__name__} is missing")
        if int in types or not wanted or isinstance(value, wanted[0].types):
            continue
        if str not in types or not isinstance(value, Number):
            text = f"the {field} of {type(action).__name__} should be {wanted[0].words}, not {scalars.shown(value)}"
            raise InputError(text)
        action = replace(action, **{field: scalars.text(value)})
    return action


@cache
def _field_types(kind: type[AnyAction]) -> dict[str, list[Any]]:
    """For each field, the types that it may have, without their parameters."""
    found = {}
    for field in msgspec.structs.fields(kind):
        types = get_args(field.type) if get_origin(field.type) in (Union, UnionType) else (field.type,)
        found[field.name] = [get_origin(one) or one for one in types]
    return found
