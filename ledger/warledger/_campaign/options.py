"""The keyword arguments that every action takes."""

import datetime as dt
from collections.abc import Mapping
from typing import TypedDict

from msgspec import Struct

from warledger._values.errors import InputError
from warledger._values.history import Receipt, Ref


class Options(TypedDict, total=False):
    """Every action of a Campaign takes these, and returns a Receipt.

    dry_run: preview it and write nothing.
    confirm: go ahead even if other entries end up in conflict. Without it, that raises WouldConflict.
             In a merge it also counts identical lookalikes once, and puts them on the to-do list.
    answers: by a question's id, the name of its answer. Where one is lacking, that raises Unanswered.
    by:      who is recording it.
    note:    a remark to keep with the entry.
    waive:   a ruling's reason for allowing it although it breaks a rule.
    date:    the day that it happened, if it does not follow the latest battle.
    before:  a battle, by its ref or its name, that it happened just before. `after` is the same for just after.
    amends:  the ref or id of an entry of the same kind, which this replaces.
    expect:  the receipt of a preview. If the action would now do anything else, that raises Stale.
    key:     a name of your own for this call. Sent again with that key, it is not recorded twice.
    ask:     a reason. It is recorded as a request, and changes no figure until someone does `actions.Agree`.
    held:    its battles count in the tables only once someone else has confirmed them.
    """

    dry_run: bool
    confirm: bool
    answers: Mapping[str, str] | None
    by: str | None
    note: str | None
    waive: str | None
    date: dt.date | str | None
    before: Ref | None
    after: Ref | None
    amends: Ref | None
    expect: Receipt | None
    key: str | None
    ask: str | None
    held: bool


class WriteOptions(Struct, frozen=True):
    """The options that hold for any write, be it an entry, a merge or a repair, once they have been checked."""

    by: str
    dry_run: bool
    confirm: bool
    answers: Mapping[str, str]
    expect: Receipt | None


def write_options(options: Options, default_by: str) -> WriteOptions:
    if unknown := options.keys() - Options.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    answers, expect = options.get("answers") or {}, options.get("expect")
    if not isinstance(answers, Mapping) or not all(isinstance(text, str) for pair in answers.items() for text in pair):
        raise InputError('answers is a table of questions\' ids and their answers, such as {"3fa2c1": "same"}')
    if expect is not None and not isinstance(expect, Receipt):
        raise InputError(f"expect takes the receipt of a preview, not a {type(expect).__name__}")
    by = options.get("by") or default_by
    return WriteOptions(by, bool(options.get("dry_run")), bool(options.get("confirm")), answers, expect)
