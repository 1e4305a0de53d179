"""What `Campaign.do` was given, as one value."""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from warledger._campaign.options import Options, WriteOptions, write_options
from warledger._file.lines import RetryKey
from warledger._values.history import Ref
from warledger._values.sources import Progress
from warledger.actions import Amend, AnyAction


class Timing(NamedTuple):
    """When the actions happened, as the caller put it."""

    date: dt.date | str | None = None
    before: Ref | None = None
    after: Ref | None = None


class Call(Struct, frozen=True):
    """One call of `Campaign.do`.

    Three fields are filled in on the way: `retry_key` is the `key` with a digest of what was asked,
    `reports_left_out` numbers the reports that someone has said are recorded already, and `agrees` is the id of the
    request that the actions came from.
    """

    actions: Sequence[AnyAction]
    amends: Ref | None
    timing: Timing
    note: str | None
    waive: str | None
    key: str | None
    progress: Progress | None
    options: WriteOptions
    ask: str | None = None
    held: bool = False
    agrees: str | None = None
    retry_key: RetryKey | None = None
    reports_left_out: frozenset[int] = frozenset()

    @property
    def amended_entry(self) -> Ref | None:
        first = self.actions[0]
        return first.ref if isinstance(first, Amend) else self.amends


def read_call(actions: Sequence[AnyAction], options: Options, default_by: str, progress: Progress | None) -> Call:
    return Call(
        actions=actions,
        amends=options.get("amends"),
        timing=Timing(options.get("date"), options.get("before"), options.get("after")),
        note=options.get("note"),
        waive=options.get("waive"),
        key=options.get("key"),
        progress=progress,
        options=write_options(options, default_by),
        ask=options.get("ask"),
        held=bool(options.get("held")),
    )
