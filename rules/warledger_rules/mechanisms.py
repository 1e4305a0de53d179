"""The shape of a game's own mechanisms, from counters to offers. The docstrings go into the JSON Schema."""

from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta, field

from warledger_rules.formulas import LONGEST
from warledger_rules.values import FrozenDict, Label, Name, Points, Quantity, RulesTable, Shift, UnitKind

MOST_COUNTERS, MOST_TRAITS, MOST_TABLES, MOST_ROWS, MOST_OPTIONS, MOST_ADVANCES = 40, 1000, 200, 300, 100, 200
MOST_TALLIES, MOST_FIGURES, MOST_RULES, MOST_OFFERS = 40, 100, 200, 500
LONGEST_NAME = 60

# A rule's id is such a name after its kind, as in table.injury.
ShortName = Annotated[str, Meta(min_length=1, max_length=LONGEST_NAME)]
Bonus = Annotated[int, Meta(ge=-99, le=99)]
StatLimit = Annotated[int, Meta(ge=-999, le=999)]
IS_A_FORMULA = {"is_a_formula": True}
Formula = Annotated[
    str, Meta(min_length=1, max_length=LONGEST, description='A formula, such as "2 + 2 * bought".', extra=IS_A_FORMULA)
]
Number = Shift | Formula
Amount = Shift | Formula  # Its text may also be dice that the player rolls, such as "D3".
Names = Label | Annotated[tuple[Name, ...], Meta(max_length=20)]
Gear = Annotated[tuple[Name, ...], Meta(max_length=20)]  # Each is "weapons", "equipment", or one of `gear.tags`.
Thresholds = Annotated[tuple[Points, ...], Meta(max_length=MOST_ADVANCES)]
# One word, or its singular and its plural. A tuple of a fixed length here makes msgspec 0.23 crash the garbage collector.
Word = ShortName | Annotated[tuple[ShortName, ...], Meta(min_length=2, max_length=2)]
Spellings = Annotated[tuple[Name, ...], Meta(max_length=100)]
Cause = Literal["killed", "lost", "destroyed", "advance", "battle"]
Moment = Literal["battle", "enlisted", "season", "hired", "refitted", "promoted", "died"]
Owner = Literal["army", "unit"]


class _Sparse(RulesTable, frozen=True, omit_defaults=True):
    """Most of its keys are left out of most files, and so of what is exported and stored."""


class Counter(_Sparse, frozen=True):
    """A whole number that an army or a unit holds, such as gold. One that `pays` is charged for units and equipment.

    `unit-price` is what it pays to enlist a unit, if that is not the unit's cost. `sale-price` is what an item of so
    many `points` sells for.
    """

    of: Owner = "army"
    start: Shift = 0
    least: Shift = 0
    most: Number | None = None
    participation: Shift = 0
    victory: Shift = 0
    wound: Shift = 0
    pays: bool = False
    unit_price: Number | None = None
    sale_price: Number | None = None


def each_name(names: Names) -> tuple[str, ...]:
    return tuple(filter(None, [names] if isinstance(names, str) else names))


class Effect(_Sparse, frozen=True):
    """What a row, a rule, a rank, an offer, a trait or an option does.

    `then` is a table to roll on next, so many `times`, `except` some rows.
    It `loses` some of its gear, and `stashes` some. Its army `finds` an item, which goes to the stash.
    `otherwise` applies in place of the rest, if the `if` fails or the rest would do nothing.
    """

    stats: Mapping[Name, Bonus | Formula] = FrozenDict()
    cost: Number = 0
    gains: Mapping[Name, Amount] = FrozenDict()
    trait: Names = ""
    misses: Quantity | Formula = 0
    dies: bool = False
    retires: bool = False
    promotes: bool = False
    loses: Gear = ()
    stashes: Gear = ()
    finds: Names = ""
    note: Annotated[str, Meta(max_length=1000)] = ""
    then: Label = ""
    times: Annotated[int, Meta(ge=1, le=20)] | Formula = 1
    barred: tuple[Name, ...] = field(default=(), name="except")
    removes: Names = ""
    price: Mapping[Name, Points | Formula] = FrozenDict()
    condition: Formula | None = field(default=None, name="if")
    otherwise: "Choosing | None" = None

    @property
    def changes_the_unit(self) -> bool:
        """In its gear or its status."""
        return bool(self.loses or self.stashes or self.dies or self.retires or self.promotes)


class Choosing(Effect, frozen=True):
    choose: Annotated[Mapping[ShortName, Effect], Meta(max_length=MOST_OPTIONS)] = FrozenDict()


class Row(Choosing, frozen=True):
    """The results of `roll`, such as "7", "2-6", "10+" or "2-5, 10-12", and their effects."""

    roll: Label = ""
    name: Label = ""


class Trait(Choosing, frozen=True):
    """An injury, a skill or a territory. Its `stats`, `cost`, `most` and `rating` last while it is held.

    Its `if` says who can gain it. One that is `unique` has one holder in the campaign.
    """

    stats: Mapping[Name, Bonus] = FrozenDict()
    cost: Shift = 0
    of: Owner = "unit"
    each_battle: Mapping[Name, Number] = FrozenDict()
    each_win: Mapping[Name, Number] = FrozenDict()
    most: Mapping[Name, StatLimit] = FrozenDict()
    rating: Shift = 0
    sidelined: bool = False
    named: bool = False
    once: bool = False
    again: Effect | None = None
    group: Names = ""
    unique: bool = False

    @property
    def groups(self) -> tuple[str, ...]:
        return each_name(self.group)


class TraitGroup(_Sparse, frozen=True):
    """A set of traits, each of which names it as its `group`, and the `most` of them that one holder can have."""

    most: Quantity | Formula | None = None


class Table(_Sparse, frozen=True):
    """`dice`, such as "D6", "2D6" or "D66", and rows that cover every result once. With no `when`, it is never due.

    A `count` of the dice are added up, with the `modifier`. The first and last rows take what is then beyond them.
    """

    dice: Label = ""
    when: Cause | None = None
    kinds: tuple[UnitKind, ...] = field(default=(), name="for")
    needs: Label = ""
    rows: Annotated[tuple[Row, ...], Meta(max_length=MOST_ROWS)] = ()
    condition: Formula | None = field(default=None, name="if")
    modifier: Number = 0
    count: Annotated[int, Meta(ge=1, le=100)] | Formula = 1


class NamedRank(Choosing, frozen=True, kw_only=True):
    """For a unit that has earned this much `exp`, spent or not. Starting Exp gives the name and no effects."""

    exp: Points
    kinds: tuple[UnitKind, ...] = field(default=(), name="for")


class AutomaticRule(Choosing, frozen=True):
    """Effects that each unit or army has by itself, `when` something happens. What it `says` is its name in a trail."""

    of: Owner = "unit"
    when: Moment = "battle"
    kinds: tuple[UnitKind, ...] = field(default=(), name="for")
    says: Label = ""


class AmountRange(_Sparse, frozen=True):
    """The number that a player gives on taking an offer."""

    least: Points | Formula = 1
    most: Points | Formula | None = None


class NamedOffer(Choosing, frozen=True):
    """What `spend` can buy, for a `price` in Exp or counters. What it `says` is the reason, if its `if` fails."""

    of: Owner = "unit"
    kinds: tuple[UnitKind, ...] = field(default=(), name="for")
    amount: AmountRange | None = None
    says: Label = ""


class Tally(_Sparse, frozen=True):
    """A number that a battle's report records for each unit, or for each army."""

    of: Owner = "unit"
    most: Points | None = None
    most_per_army: Points | None = None


class NamedFigure(_Sparse, frozen=True):
    """A number that `is` worked out. With `total`, each army shows the sum of its units' under the same name.

    One that is not `shown` is only for other formulas to read. So is one with when = "battle", which can read a battle.
    """

    formula: Number = field(name="is")
    of: Owner = "unit"
    total: bool = False
    when: Literal["battle"] | None = None
    shown: bool = True


class NamedLimit(_Sparse, frozen=True):
    """What `holds` for each army or unit: always, or `when` it fights, hires or refits. A refusal gives what it `says`."""

    holds: Formula
    of: Owner = "army"
    when: Literal["battle", "hired", "refitted"] | None = None
    kinds: tuple[UnitKind, ...] = field(default=(), name="for")
    says: Label = ""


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


class RosterNames(_Sparse, frozen=True):
    """What a BattleScribe or New Recruit roster calls things. Each is the name of a selection, a group or a keyword.

    `career` has the groups that hold no wargear. `ranks` are added to a unit's name in brackets. `cost` is the kind of
    cost that counts, where a roster has no points. `traits`, `totals` and `counters` are by the rules' own names.
    """

    cost: Spellings | None = None
    exp: Spellings | None = None
    career: Spellings | None = None
    ranks: Spellings | None = None
    ignored: Spellings | None = None
    stash: Spellings | None = None
    misses: Spellings | None = None
    troops: Spellings | None = None
    individuals: Spellings | None = None
    traits: Mapping[ShortName, Spellings] = FrozenDict()
    totals: Mapping[ShortName, Spellings] = FrozenDict()
    counters: Mapping[ShortName, Spellings] = FrozenDict()


class UnderdogStep(RulesTable, frozen=True):
    """The extra `exp` for each unit whose army's rating is at least `from` below its strongest opponent's."""

    start: Annotated[int, Meta(ge=1, le=100_000)] = field(name="from")
    exp: Quantity


Counters = Annotated[Mapping[ShortName, Counter], Meta(max_length=MOST_COUNTERS)]
Traits = Annotated[Mapping[ShortName, Trait], Meta(max_length=MOST_TRAITS)]
Tables = Annotated[Mapping[ShortName, Table], Meta(max_length=MOST_TABLES)]
Ranks = Annotated[Mapping[ShortName, NamedRank], Meta(max_length=MOST_ADVANCES)]
Groups = Annotated[Mapping[ShortName, TraitGroup], Meta(max_length=MOST_TRAITS)]
Tallies = Annotated[Mapping[ShortName, Tally], Meta(max_length=MOST_TALLIES)]
Figures = Annotated[Mapping[ShortName, NamedFigure], Meta(max_length=MOST_FIGURES)]
Limits = Annotated[Mapping[ShortName, NamedLimit], Meta(max_length=MOST_RULES)]
AutomaticRules = Annotated[Mapping[ShortName, AutomaticRule], Meta(max_length=MOST_RULES)]
Offers = Annotated[Mapping[ShortName, NamedOffer], Meta(max_length=MOST_OFFERS)]
