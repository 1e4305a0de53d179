"""The keyword arguments that every action takes."""

import datetime as dt
from typing import TypedDict


class Options(TypedDict, total=False):
    """Every action of a Campaign takes these, and returns a Receipt.

    dry_run: preview it and write nothing.
    confirm: go ahead even if other entries end up in conflict. Without it, that raises WouldConflict.
    by:      who is recording it.
    note:    a remark to keep with the entry.
    waive:   a ruling's reason for allowing it although it breaks a rule.
    date:    the day that it happened, if it does not follow the latest battle.
    amends:  the ref of an entry of the same kind, which this replaces.
    """

    dry_run: bool
    confirm: bool
    by: str | None
    note: str | None
    waive: str | None
    date: dt.date | str | None
    amends: int | None
