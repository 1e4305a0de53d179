"""The shape of a club's own counters, traits, tables, ranks, advances and rating. The docstrings go into the JSON Schema."""

from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta, field

from warledger_rules.values import FrozenDict, Label, Name, Points, Quantity, RulesTable, Shift, UnitKind

MOST_COUNTERS, MOST_TRAITS, MOST_TABLES, MOST_ROWS, MOST_OPTIONS, MOST_ADVANCES = 40, 1000, 200, 300, 100, 200
LONGEST_NAME = 60

# A rule's id is such a name after its kind, as in table.injury.
ShortName = Annotated[str, Meta(min_length=1, max_length=LONGEST_NAME)]
Bonus = Annotated[int, Meta(ge=-99, le=99)]
StatLimit = Annotated[int, Meta(ge=-999, le=999)]
Amount = Shift | Name  # A number, or dice that the player rolls, such as "D3".
Thresholds = Annotated[tuple[Points, ...], Meta(max_length=MOST_ADVANCES)]
# One word, or its singular and its plural. A tuple of a fixed length here makes msgspec 0.23 crash the garbage collector.
Word = ShortName | Annotated[tuple[ShortName, ...], Meta(min_length=2, max_length=2)]
Cause = Literal["killed", "lost", "advance", "battle"]
Owner = Literal["army", "unit"]


class _Sparse(RulesTable, frozen=True, omit_defaults=True):
    """Most of its keys are left out of most files, and so of what is exported and stored."""


class Counter(_Sparse, frozen=True):
    """A whole number that an army or a unit holds, such as gold. One that `pays` is charged for units and equipment."""

    of: Owner = "army"
    start: Shift = 0
    least: Shift = 0
    most: Shift | None = None
    participation: Shift = 0
    victory: Shift = 0
    wound: Shift = 0
    pays: bool = False


class Effect(_Sparse, frozen=True):
    """What a row, a trait or an option does. `then` is a table to roll on next, so many `times`, `except` some rows."""

    stats: Mapping[Name, Bonus] = FrozenDict()
    cost: Shift = 0
    gains: Mapping[Name, Amount] = FrozenDict()
    trait: Label = ""
    misses: Quantity | Name = 0
    dies: bool = False
    retires: bool = False
    promotes: bool = False
    loses: tuple[Literal["weapons", "equipment"], ...] = ()
    note: Annotated[str, Meta(max_length=1000)] = ""
    then: Label = ""
    times: Annotated[int, Meta(ge=1, le=20)] | Name = 1
    barred: tuple[Name, ...] = field(default=(), name="except")


class Choosing(Effect, frozen=True):
    choose: Annotated[Mapping[ShortName, Effect], Meta(max_length=MOST_OPTIONS)] = FrozenDict()


class Row(Choosing, frozen=True):
    """The results of `roll`, such as "7", "2-6", "10+" or "2-5, 10-12", and their effects."""

    roll: Label = ""
    name: Label = ""


class Trait(Choosing, frozen=True):
    """An injury, a skill or a territory. Its `stats`, `cost`, `most` and `rating` last while it is held."""

    of: Owner = "unit"
    each_battle: Mapping[Name, Shift] = FrozenDict()
    each_win: Mapping[Name, Shift] = FrozenDict()
    most: Mapping[Name, StatLimit] = FrozenDict()
    rating: Shift = 0
    sidelined: bool = False
    named: bool = False
    once: bool = False
    again: Effect | None = None


class Table(_Sparse, frozen=True):
    """`dice`, such as "D6", "2D6" or "D66", and rows that cover every result once. With no `when`, it is never due."""

    dice: Label = ""
    when: Cause | None = None
    kinds: tuple[UnitKind, ...] = field(default=(), name="for")
    needs: Label = ""
    rows: Annotated[tuple[Row, ...], Meta(max_length=MOST_ROWS)] = ()


class NamedRank(_Sparse, frozen=True):
    """For a unit that has earned this much `exp`, spent or not. Starting Exp gives the name and no effects."""

    exp: Points
    kinds: tuple[UnitKind, ...] = field(default=(), name="for")
    stats: Mapping[Name, Bonus] = FrozenDict()
    cost: Shift = 0


class Advance(_Sparse, frozen=True):
    """The Exp totals at which each kind of unit earns a roll."""

    individual: Thresholds = ()
    personality: Thresholds = ()
    troop: Thresholds = ()


class Rating(_Sparse, frozen=True):
    """So much for each living `model`, for each `exp` of its unit, and for each point of a unit's `cost`."""

    model: Quantity = 0
    exp: Quantity = 0
    cost: Quantity = 0


class Words(_Sparse, frozen=True):
    """The game's own words. Give a list of two where adding s does not make the plural."""

    army: Word | None = None
    unit: Word | None = None
    individual: Word | None = None
    troop: Word | None = None
    battle: Word | None = None
    exp: Word | None = None
    cost: Word | None = None
    wounds: Word | None = None
    killed: Word | None = None
    lost: Word | None = None


class UnderdogStep(RulesTable, frozen=True):
    """The extra `exp` for each unit whose army's rating is at least `from` below its strongest opponent's."""

    start: Annotated[int, Meta(ge=1, le=100_000)] = field(name="from")
    exp: Quantity


Counters = Annotated[Mapping[ShortName, Counter], Meta(max_length=MOST_COUNTERS)]
Traits = Annotated[Mapping[ShortName, Trait], Meta(max_length=MOST_TRAITS)]
Tables = Annotated[Mapping[ShortName, Table], Meta(max_length=MOST_TABLES)]
Ranks = Annotated[Mapping[ShortName, NamedRank], Meta(max_length=MOST_ADVANCES)]
