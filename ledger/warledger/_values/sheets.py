"""What people hand in: army lists and battle reports. The fields mirror the keys of their TOML files.

`where` is the file and place that a part came from, for messages.
"""

import datetime as dt
from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta, Struct

from warledger._values.errors import InputError
from warledger_rules.values import (
    Count,
    FrozenDict,
    Label,
    Name,
    OpeningStatus,
    Points,
    Prose,
    Quantity,
    Shift,
    Stat,
    UnitKind,
    Value,
)

Advances = Mapping[Name, Quantity] | tuple[Name, ...]
# Those of a unit's that an opening balance stores just as they are given.
CAREER_FIELDS = ("veteran", "spent", "advanced_to", "battles", "wounds_inflicted", "models_lost")
# Those of a unit's or an army's that its `Holdings` store just as they are given.
HOLDINGS_FIELDS = ("reminders", "pending", "totals", "bought", "enlisted_before")
Total = Annotated[int, Meta(ge=-1_000_000_000, le=1_000_000_000)]
# Those of its one model's that an individual may give itself.
MODEL_FIELDS = ("cost", "profile", "stats", "other_stats", "weapons", "equipment", "ordinary_equipment", "shield")


class ModelSheet(Value, frozen=True, omit_defaults=True):
    """One kind of model. Without `cost` and `stats`, they come from the catalogue's `profile`."""

    name: Name
    count: Count = 1
    cost: Points | None = None
    profile: Label = ""
    stats: Mapping[Name, Stat] = FrozenDict()
    other_stats: Mapping[Name, Label] = FrozenDict()
    weapons: tuple[Name, ...] = ()
    equipment: tuple[Name, ...] = ()
    shield: Quantity = 0
    specialist: bool | None = None
    advances: Advances | None = None
    where: str = ""
    ordinary_equipment: tuple[Name, ...] = ()


class UnitSheet(Value, frozen=True, omit_defaults=True, rename={"models": "model"}):
    """A troop lists its `models`. An individual gives its one model's fields directly.

    For a unit with a past, `stats_are` says whether its stats already hold what its ranks and advances gave it.
    Each of the `rolls` that it has due is a table's name, or "TABLE for MODEL".
    """

    name: Name
    kind: UnitKind | None = None
    cost: Points | None = None
    profile: Label = ""
    stats: Mapping[Name, Stat] = FrozenDict()
    other_stats: Mapping[Name, Label] = FrozenDict()
    weapons: tuple[Name, ...] = ()
    equipment: tuple[Name, ...] = ()
    shield: Quantity = 0
    extra_cost: Shift = 0
    abilities: tuple[Name, ...] = ()
    powers: tuple[Name, ...] = ()
    note: Prose = ""
    exp: Shift | None = None
    deaths: Quantity = 0
    advances: Advances | None = None
    choices: tuple[Name, ...] = ()
    rank: Label = ""
    open_choices: tuple[Name, ...] = ()
    surcharge: Points | None = None
    adjustment: Shift = 0
    status: OpeningStatus = "active"
    survivor: Label = ""
    models: Annotated[tuple[ModelSheet, ...], Meta(max_length=200)] = ()
    where: str = ""
    stats_are: Literal["printed", "current"] | None = None
    traits: tuple[Name, ...] = ()
    counters: Mapping[Name, Shift] = FrozenDict()
    misses: Quantity = 0
    ordinary_equipment: tuple[Name, ...] = ()
    veteran: bool = False
    spent: Points = 0
    advanced_to: Points = 0
    battles: Points = 0
    wounds_inflicted: Points = 0
    models_lost: Points = 0
    rolls: tuple[Label, ...] = ()
    promotions: Quantity = 0
    reminders: tuple[Prose, ...] = ()
    pending: tuple[Prose, ...] = ()
    totals: Mapping[Name, Total] = FrozenDict()
    bought: Mapping[Name, Points] = FrozenDict()
    enlisted_before: bool = False


class ArmySheet(Value, frozen=True, omit_defaults=True, rename={"units": "unit"}):
    """A new army, or more units for the army of that name. Its `counters` are what is left once those are paid for."""

    name: Label = ""
    player: Label = ""
    faction: Label = ""
    units: Annotated[tuple[UnitSheet, ...], Meta(max_length=2000)] = ()
    where: str = ""
    counters: Mapping[Name, Shift] = FrozenDict()
    traits: tuple[Name, ...] = ()
    stash_weapons: tuple[Name, ...] = ()
    stash_equipment: tuple[Name, ...] = ()
    note: Prose = ""
    rolls: tuple[Label, ...] = ()
    reminders: tuple[Prose, ...] = ()
    pending: tuple[Prose, ...] = ()
    totals: Mapping[Name, Total] = FrozenDict()
    bought: Mapping[Name, Points] = FrozenDict()
    enlisted_before: bool = False


class Fix(Value, frozen=True, omit_defaults=True):
    """A correction to a `unit` of an army list, made before it is recorded. `name` is for its `model`, if one is named.

    A `count` of 0 leaves that model out. In a roster, the unit's points stay the same.
    """

    unit: Name
    model: Label = ""
    name: Label = ""
    count: Quantity | None = None
    kind: UnitKind | None = None


class UnitReport(Value, frozen=True, omit_defaults=True):
    """`lost` counts a troop's dead by kind of model; a bare number will do if it has only one kind.

    In a file, each of its `tallies` can be a key of its own.
    """

    name: Name
    wounds: Quantity = 0
    ignored: Quantity = 0
    lost: Mapping[Name, Quantity] | Quantity = 0
    killed: bool = False
    where: str = ""
    gains: Mapping[Name, Shift] = FrozenDict()
    tallies: Mapping[Name, Points] = FrozenDict()


class WoundReport(Struct, frozen=True, omit_defaults=True):
    """Wounds whose target is known, on top of a unit's `wounds`."""

    by: Name
    target: Name
    count: Count = 1
    model: Label = ""
    ignored: bool = False
    where: str = ""


class Report(Value, frozen=True, omit_defaults=True, rename={"units": "unit", "wounds": "wound"}):
    """A battle. `armies` names any that played with no unit listed, and `guests` those that have no roster.

    `gains` are by the name of an army or a unit, and then of a counter. `lists` are saved lists whose units all played.
    A `friendly` earns Exp and is in no table. A `forfeit` has no units, and was given up by whoever did not win.
    `tallies` are by the name of an army or a guest. `stakes` are traits that go to the winner.
    Under rules with a score, that decides, and any `winners` or `draw` must agree with it.
    """

    name: Label = ""
    date: dt.date | None = None
    points: Points | None = None
    winners: tuple[Name, ...] = ()
    armies: tuple[Name, ...] = ()
    guests: tuple[Name, ...] = ()
    sides: tuple[tuple[Name, ...], ...] = ()
    board: Label = ""
    note: Prose = ""
    units: Annotated[tuple[UnitReport, ...], Meta(max_length=2000)] = ()
    wounds: Annotated[tuple[WoundReport, ...], Meta(max_length=10_000)] = ()
    where: str = ""
    gains: Mapping[Name, Mapping[Name, Shift]] = FrozenDict()
    lists: tuple[Name, ...] = ()
    friendly: bool = False
    forfeit: bool = False
    tallies: Mapping[Name, Mapping[Name, Points]] = FrozenDict()
    stakes: Annotated[tuple[Name, ...], Meta(max_length=100)] = ()
    draw: bool = False


def model_sheets(sheet: UnitSheet) -> tuple[ModelSheet, ...]:
    """An individual gives its one model's fields itself."""
    own = {field: getattr(sheet, field) for field in MODEL_FIELDS}
    given = {field: value for field, value in own.items() if value or (field == "cost" and value == 0)}
    if sheet.models and given:
        raise InputError(f"{next(iter(given))} belongs to each model, since this unit lists its models")
    return sheet.models or (ModelSheet(sheet.name, where=sheet.where, **given),)
