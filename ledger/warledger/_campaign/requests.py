"""Whether what `Campaign.do` was given is something that can be decided at all."""

from collections.abc import Mapping, Sequence
from functools import cache
from numbers import Number
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin

import msgspec
from msgspec.structs import replace

from warledger._campaign.options import Options
from warledger._engine.projection import Projection
from warledger._features.deciders import ACTIONS
from warledger._file.lines import Beside
from warledger._history.when import When
from warledger._input import scalars
from warledger._input.dates import parse_date
from warledger._values.errors import InputError
from warledger._values.history import Ref
from warledger._values.names import matching
from warledger._values.sources import plain_data
from warledger._values.state import Battle, find_battle
from warledger.actions import Amend, AnyAction
from warledger_rules.values import listed

LARGEST_BATCH = 1000


class _Wanted(NamedTuple):
    """What a field may hold, and that in words. A number is left for its reader, which also takes one as text."""

    types: tuple[type, ...]
    words: str


WANTED: dict[Any, _Wanted] = {
    str: _Wanted((str,), "text"),
    Literal: _Wanted((str,), "text"),
    bool: _Wanted((int, NoneType), "true or false"),
    Sequence: _Wanted((tuple,), "a list"),
    Mapping: _Wanted((dict,), "a table"),
}


def checked(asked: Sequence[Any], *, is_amending: bool) -> list[AnyAction]:
    if not 1 <= len(asked) <= LARGEST_BATCH:
        raise InputError(f"an entry has from 1 to {LARGEST_BATCH:,} actions, not {len(asked):,}")
    for action in asked:
        name = type(action).__name__
        if type(action) not in ACTIONS:
            raise InputError(f"an action is one of those in warledger.actions, not a {name}")
        if ACTIONS[type(action)].is_correction and len(asked) > 1:
            raise InputError(f"{name} is a correction, so it cannot be part of a batch")
        if ACTIONS[type(action)].is_correction and is_amending and not isinstance(action, Amend):
            raise InputError(f"{name} is a correction, so it cannot amend an entry")
    return list(map(_with_fields_checked, asked))


def when_given(projection: Projection, options: Options) -> When:
    given = [key for key in ("date", "before", "after") if options.get(key) is not None]
    if len(given) > 1:
        raise InputError(f"give {listed(given)}, not both")
    if (day := options.get("date")) is not None:
        return When(parse_date(day))
    if (battle := options.get("before")) is not None:
        return When(beside=Beside("before", _battles(projection, battle)[0].id))
    if (battle := options.get("after")) is not None:
        return When(beside=Beside("after", _battles(projection, battle)[-1].id))
    return When()


def _battles(projection: Projection, wanted: Ref) -> list[Battle]:
    """The one that has this name, or all those of the entry that has this ref, in the order of play."""
    battles, wanted = projection.state().battles, plain_data(wanted)
    if isinstance(wanted, str):
        is_a_ref = wanted.removeprefix("#").isdecimal() and len(wanted) < 9
        if matching(battles, wanted) or not (is_a_ref or wanted in projection.order.records):
            return [find_battle(battles, wanted)]
        wanted = int(wanted.removeprefix("#")) if is_a_ref else wanted
    entry = projection.stating_entry(wanted).id
    if found := [battle for battle in battles if battle.entry == entry]:
        return found
    raise InputError(f"#{projection.ref(wanted)} is no battle that counts, so nothing can be put before or after it")


def _with_fields_checked(action: AnyAction) -> AnyAction:
    """A struct's fields are not checked when it is made. A number where text is wanted is taken as that text."""
    for field, options in _field_types(type(action)).items():
        value = getattr(action, field)
        wanted = [WANTED[option] for option in options if option in WANTED]
        if value is None and NoneType in options:
            continue
        if value is None and int in options:
            raise InputError(f"the {field} of {type(action).__name__} is missing")
        if int in options or not wanted or isinstance(value, wanted[0].types):
            continue
        if str not in options or not isinstance(value, Number):
            text = f"the {field} of {type(action).__name__} should be {wanted[0].words}, not {scalars.shown(value)}"
            raise InputError(text)
        action = replace(action, **{field: scalars.text(value)})
    return action


@cache
def _field_types(kind: type[AnyAction]) -> dict[str, list[Any]]:
    """For each field, the types that it may have, without their parameters."""
    found = {}
    for field in msgspec.structs.fields(kind):
        options = get_args(field.type) if get_origin(field.type) in (Union, UnionType) else (field.type,)
        found[field.name] = [get_origin(option) or option for option in options]
    return found
