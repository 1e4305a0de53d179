"""What the fold keeps only for formulas to read."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct

from warledger._engine.world import Store
from warledger_rules.values import FrozenDict


class Played(Struct, gc=False):
    """A battle, as formulas read it.

    counts:  by the id of a unit or an army, its tallies, wounds, losses and result. An army's take in its units'.
    fielded: by an army's id, those of its units.
    enemies: by an army's id, the ids of the opposing armies and the names of the opposing guests.
    """

    counts: dict[str, dict[str, int]]
    fielded: dict[str, list[str]]
    enemies: dict[str, list[str]]


class Bought(NamedTuple):
    """How often a holder has taken an offer, and how often `lately`, which is since its army had fought so many `battles`."""

    times: int = 0
    lately: int = 0
    battles: int = 0


PLAYED = Store[Played | None](None)  # By the battle's id.
BOUGHT = Store[Mapping[str, Bought]](FrozenDict())  # By the holder's id, and then the offer's name.
