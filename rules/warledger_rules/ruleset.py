"""The shape of a rule set. Every default means "this rule does nothing", so a new setting leaves old ledgers alone.

A key that is None is unset, and is left out of a stored rule change.
"""

from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta, field

from warledger_rules.mechanisms import (
    Advance,
    AutomaticRules,
    Bonus,
    Counters,
    Figures,
    Formula,
    Groups,
    Limits,
    Number,
    Offers,
    Ranks,
    Rating,
    RosterNames,
    ShortName,
    StatLimit,
    Tables,
    Tallies,
    Traits,
    UnderdogStep,
    Words,
)
from warledger_rules.values import (
    Count,
    FrozenDict,
    Label,
    Name,
    Points,
    Prose,
    Quantity,
    RulesTable,
    UnitKind,
    name_key,
)

Percent = Annotated[int, Meta(ge=0, le=100)]
Modifier = Annotated[int, Meta(ge=-99, le=99)]
Inches = Annotated[float, Meta(gt=0, le=1000)]
IS_A_ROLL = {"is_a_roll": True}  # Marks a number that people write as 3+.


class StatName(RulesTable, frozen=True):
    name: Label = ""
    aliases: tuple[Name, ...] = ()
    wounds: bool = False
    required: bool = False
    most: StatLimit | None = None
    least: StatLimit | None = None
    roll: bool | None = None
    most_gain: Quantity | None = None


class Exp(RulesTable, frozen=True):
    participation: Quantity = 0
    victory: Quantity = 0
    wound: Quantity = 0
    friendly_wounds: bool = False
    wound_for: tuple[UnitKind, ...] | None = None
    survivors_only: bool | None = None
    underdog: Annotated[tuple[UnderdogStep, ...], Meta(max_length=100)] | None = None
    most: Number | None = None


class StatPrice(RulesTable, frozen=True):
    exp: Quantity
    cap: Quantity | None = None


class Slots(RulesTable, frozen=True):
    equipment: Quantity | None = None
    hsa: Quantity | None = None


class Buy(RulesTable, frozen=True):
    item: Quantity | None = None
    slots: Slots = Slots()
    stat: Mapping[Name, StatPrice] = FrozenDict()
    kinds: tuple[UnitKind, ...] | None = field(default=None, name="for")


class Cost(RulesTable, frozen=True):
    death: Quantity = 0
    death_for_personalities: bool = True


class Gear(RulesTable, frozen=True):
    locked: bool = False
    pool: Quantity | None = None
    sidearm_or_sword: bool = False
    sergeant_shotgun: bool = False
    shotgun_options: Quantity | None = None
    weapon_tags: Mapping[Name, tuple[Name, ...]] | None = None
    tags: Mapping[Name, tuple[Name, ...]] | None = None


class TroopRank(RulesTable, frozen=True):
    exp: Points
    bonus: Mapping[Name, Count] = FrozenDict()
    choose: Mapping[Name, Count] = FrozenDict()
    powers: Annotated[int, Meta(ge=0, le=9)] = 0
    hsas: Annotated[int, Meta(ge=0, le=9)] = 0


class Troop(RulesTable, frozen=True):
    refill: Quantity = 0
    lone_survivor: bool = False
    specialists_count: bool = True
    cap: Mapping[Name, Quantity] = FrozenDict()
    rank: Mapping[Name, TroopRank] = FrozenDict()
    powers: Mapping[Name, tuple[Name, ...]] = FrozenDict()
    losses: Literal["return", "stay"] | None = None
    most_gain: Quantity | None = None


class BattleSize(RulesTable, frozen=True):
    least: Points
    most: Points


class ClubRules(RulesTable, frozen=True):
    no_starting_hsa: bool = False
    listed_weapons: bool = False
    no_mortars: bool = False
    no_chronicles: bool = False
    format: Prose = ""
    battle_size: BattleSize | None = None
    handicap: Mapping[Name, Percent] = FrozenDict()
    no_losses: bool = False
    most_individuals: Count | None = None
    most_misses: Count | None = None


class DefRow(RulesTable, frozen=True):
    start: Quantity = field(name="from")
    value: Modifier


class Combat(RulesTable, frozen=True):
    close_stat: Name
    missile_stat: Name
    def_name: Name
    defence: Annotated[tuple[DefRow, ...], Meta(min_length=1)] = field(name="def")
    die: Count
    pickup_actions: Quantity
    pickup_modifier: Modifier
    backblast_damage: Quantity
    slug_damage: Modifier
    slug_range: Inches
    mode_actions: Quantity
    duck_actions: Quantity
    stand_actions: Quantity
    distance_die: tuple[Count, ...]
    launched_misfire: Quantity
    thrown_misfire: Quantity
    thrown_percent: Percent
    deviation_cap_percent: Percent
    templates: Mapping[Name, Inches]


class Shooting(RulesTable, frozen=True):
    fast_dice: bool = True
    instant_death: Count = 2
    hull_points: Label = ""


class Area(RulesTable, frozen=True):
    hits: Literal["stay", "pool"]
    small_marker: Inches
    large_marker: Inches
    template_length: Inches
    template_width: Inches
    wall_cover: Annotated[int, Meta(ge=2, le=6, extra=IS_A_ROLL)]
    bases: Mapping[Name, Count]


class Assault(RulesTable, frozen=True):
    allocation: Literal["free", "laps"] = "free"
    charge_dice: Annotated[int, Meta(ge=1, le=9)] = 2


LeaguePoints = Annotated[int, Meta(ge=-999, le=999)]
TIE_BREAKS = ("wins", "head-to-head", "wound-difference", "wounds-for", "fewest-played")
TieBreak = ShortName  # One of those, or a column.


class League(RulesTable, frozen=True):
    """The higher `score` wins a battle. `points` are what one is worth, in place of `win`, `draw` and `loss`.

    Each `column` is added up over an army's battles. `tie-breaks` are wins, head-to-head, wound-difference, wounds-for,
    fewest-played and the columns.
    """

    win: Quantity = 3
    draw: Quantity = 1
    loss: LeaguePoints = 0
    tie_breaks: tuple[TieBreak, ...] = ("wins", "wound-difference", "wounds-for")
    forfeit: LeaguePoints | None = None
    bye: Quantity | None = None
    confirm: bool | None = None
    score: Formula | None = None
    points: Number | None = None
    column: Annotated[Mapping[ShortName, Number], Meta(max_length=10)] | None = None


class KnownItem(RulesTable, frozen=True):
    kind: Literal["weapon", "equipment", "hsa"]
    cost: Points
    tags: tuple[Name, ...] = ()
    stats: Mapping[Name, Bonus] | None = None


class RuleSet(RulesTable, frozen=True, cache_hash=True):
    """Every value of a set of house rules. Its fields mirror the tables of a rules file."""

    name: Name
    stats: Annotated[Mapping[Name, StatName], Meta(min_length=1, max_length=40)]
    words: Words = Words()
    exp: Exp = Exp()
    buy: Buy = Buy()
    cost: Cost = Cost()
    gear: Gear = Gear()
    troop: Troop = Troop()
    club: ClubRules = ClubRules()
    league: League = League()
    items: Mapping[Name, KnownItem] = FrozenDict()
    combat: Combat | None = None
    shooting: Shooting | None = None
    area: Area | None = None
    assault: Assault | None = None
    counter: Counters = FrozenDict()
    trait: Traits = FrozenDict()
    table: Tables = FrozenDict()
    rank: Ranks = FrozenDict()
    advance: Advance | None = None
    rating: Rating | None = None
    group: Groups = FrozenDict()
    tally: Tallies = FrozenDict()
    figure: Figures = FrozenDict()
    limit: Limits = FrozenDict()
    rule: AutomaticRules = FrozenDict()
    offer: Offers = FrozenDict()
    roster: RosterNames | None = None

    def stat_names(self) -> dict[str, str]:
        """Each stat that a unit shows, derived ones included, and what it stands for."""
        names = {stat: about.name or stat for stat, about in self.stats.items()}
        return {**names, self.combat.def_name: "Defence"} if self.combat else names

    def stat(self, spelling: str) -> str | None:
        """The stat that goes by this abbreviation, full name or alias."""
        key = name_key(spelling)
        names = self.stat_names()
        found = next((stat for stat in names if name_key(stat) == key), None)
        found = found or next((stat for stat, name in names.items() if name_key(name) == key), None)
        return found or next((stat for stat, about in self.stats.items() if key in map(name_key, about.aliases)), None)
