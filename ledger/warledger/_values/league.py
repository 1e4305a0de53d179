"""Seasons, rounds, saved lists and tables. Everything here is immutable, and msgspec can encode it."""

import datetime as dt
from collections.abc import Mapping

from msgspec import Struct

from warledger_rules.pairing import PairingSystem
from warledger_rules.ruleset import TieBreak
from warledger_rules.values import FrozenDict


class Season(Struct, frozen=True, gc=False):
    """It has `champions`, and the `tie_breaks` that its table keeps, once it has `ended`."""

    id: str
    ref: int
    name: str
    begun: dt.date
    ended: dt.date | None = None
    champions: tuple[str, ...] = ()
    champion_ids: tuple[str, ...] = ()
    tie_breaks: tuple[TieBreak, ...] | None = None


class Pairing(Struct, frozen=True, gc=False):
    """Two armies that are to meet. Once it is `reported`, `battle_id` is the battle that settled it."""

    armies: tuple[str, ...]
    army_ids: tuple[str, ...]
    reported: bool = False
    battle_id: str | None = None


class Round(Struct, frozen=True, gc=False):
    """Rounds are numbered within their season. Armies that are `out` sat it out, and have no bye."""

    id: str
    ref: int
    number: int
    system: PairingSystem
    season_id: str | None
    pairings: tuple[Pairing, ...]
    byes: tuple[str, ...]
    bye_ids: tuple[str, ...]
    out: tuple[str, ...]
    out_ids: tuple[str, ...]


class Award(Struct, frozen=True, gc=False):
    """League points that are not for a result: a bonus, a penalty or a bye. Its army's name and player are as they were then."""

    id: str
    ref: int
    rule: str
    army: str
    army_id: str
    player_id: str | None
    points: int
    reason: str
    date: dt.date
    season_id: str | None


class SavedList(Struct, frozen=True, gc=False):
    """`costs` are its units' when it was saved, and `points` is the size of battle that it is for."""

    ref: int
    name: str
    army_id: str
    unit_ids: tuple[str, ...]
    costs: tuple[int, ...]
    points: int | None


class Standing(Struct, frozen=True):
    """One row of a table. Rows that no tie-break separates share a `place`, and one that has not played has none.

    `name` is the army's or the player's. `tie_break` is the one that puts it ahead of the next row, if they are level on points.
    """

    place: int | None
    name: str
    played: int
    won: int
    drawn: int
    lost: int
    wounds_for: int
    wounds_against: int
    points: int
    columns: Mapping[str, int] = FrozenDict()
    tie_break: str = ""


class HeadToHead(Struct, frozen=True):
    """How one army has done against another."""

    army: str
    opponent: str
    won: int
    drawn: int
    lost: int


class Honour(Struct, frozen=True):
    """A record, such as the most wounds, with the `units` that hold it."""

    title: str
    units: tuple[str, ...]
    value: int


class Standings(Struct, frozen=True):
    """In a game that has no wounds, those columns are not worth showing."""

    armies: tuple[Standing, ...]
    players: tuple[Standing, ...]
    head_to_head: tuple[HeadToHead, ...]
    honours: tuple[Honour, ...]
    has_wounds: bool = True
