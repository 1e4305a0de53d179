"""What an action would leave."""

from typing import Literal

from msgspec import Struct

from warledger._values.history import Receipt
from warledger._values.state import State, Unit

ListedChange = Literal["added", "changed", "unchanged", "dropped"]


class ListedUnit(Struct, frozen=True):
    """A unit of an army list as it would be, the name that the list has for it, and the warnings that are about it."""

    unit: Unit
    name: str
    change: ListedChange
    doubts: tuple[str, ...] = ()


class Preview(Struct, frozen=True):
    """What an action would do, and the `state` that it would leave. What it would create has ids that are not kept.

    For an enlistment it has the list's `units`. `warnings` are the receipt's, less those that are among their doubts.
    """

    receipt: Receipt
    state: State
    units: tuple[ListedUnit, ...] = ()
    warnings: tuple[str, ...] = ()
