"""A game, in the only terms that the engine knows. `compiler.compile` makes one from a rule set.

Each part has the `id` of the rule that it comes from, which `why` and conflicts cite.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct

from warledger_rules.mechanisms import (
    Counter,
    Effect,
    Moment,
    NamedOffer,
    Owner,
    RosterNames,
    Table,
    Tally,
    Trait,
    TraitGroup,
    Words,
)
from warledger_rules.ruleset import BattleSize, DefRow, League, StatName
from warledger_rules.values import UNIT_KINDS, Breach, ChoiceKind, FrozenDict, Item, Stat, TroopFate, UnitKind

# Every game has these two counters. A unit shows them as fields of its own, not among its `counters`.
BUILT_IN_COUNTERS = ("exp", "misses")


class Losses(Struct, frozen=True, gc=False):
    """`alive` and `full_strength` leave out any specialists that the game does not count.

    It `is_rolled_for` if a table is due for what the unit lost.
    """

    dead: int
    alive: int
    full_strength: int
    is_rolled_for: bool


class BattleFacts(Struct, frozen=True, gc=False):
    """What a rule can read of one battle, for a unit of some `kind` or, with none, for an army.

    `losses` is None if the unit lost nothing. Only the rules for Exp and for losses are told of those, or of ratings.
    One whose status was not active has been fielded all the same.
    """

    kind: UnitKind | None
    won: bool = False
    wounds: int = 0
    losses: Losses | None = None
    was_active: bool = True
    rating: int = 0
    enemy_rating: int = 0


class UnitFacts(NamedTuple):
    """What a rating can read of a serving unit. `traits` are the definitions of those that it holds."""

    kind: UnitKind
    models: int
    exp: int
    cost: int
    traits: Sequence[Trait]


class BattleRule(Struct, frozen=True):
    """What the end of a battle does, with no dice, to each unit of these `kinds` or, with the kind None, each army.

    reason:          what the trail says of it.
    gains:           how much it gives of each counter.
    needs_to_live:   a unit that then dies of its roll gives those gains back.
    counts_a_death:  the unit comes back, and its starting cost rises by the `surcharge`, in percent.
    removes_dead:    a troop's dead leave it for good.
    fate:            the status that a troop is left with.
    """

    id: str
    reason: Callable[[BattleFacts], str] = lambda _: ""
    kinds: tuple[UnitKind | None, ...] = UNIT_KINDS
    condition: Callable[[BattleFacts], bool] = lambda _: True
    gains: Mapping[str, Callable[[BattleFacts], int]] = FrozenDict()
    needs_to_live: bool = False
    counts_a_death: bool = False
    surcharge: int = 0
    removes_dead: bool = False
    fate: TroopFate | None = None


class TriggeredRule(Struct, frozen=True):
    """An effect for each army, or each unit of these `kinds`, when something happens. `text` is what the trail says.

    With a `trait`, it is only for the holder of that, once for each that is held.
    """

    id: str
    text: str
    of: Owner
    effect: Effect
    kinds: tuple[UnitKind, ...] = UNIT_KINDS
    trait: str = ""


class Rank(Struct, frozen=True):
    """What a unit of these `kinds` gains on reaching an Exp total. One with no `name` is an advance: a roll falls due.

    bonuses:      what it adds to stats as soon as it is reached. Its `effect` follows once the Exp has all come in.
    stat_choice:  stats of which the player picks one, with their bonuses.
    group_picks:  the groups that the player picks a member from, once for each time that one is listed.
    by_exp_held:  it goes by the Exp that the unit has, starting Exp included. Otherwise it goes by all that the unit
                  has earned, spent or not, and starting Exp gives the name alone.
    """

    id: str
    name: str
    exp: int
    kinds: tuple[UnitKind, ...]
    effect: Effect | None = None
    bonuses: Mapping[str, int] = FrozenDict()
    stat_choice: Mapping[str, int] = FrozenDict()
    group_picks: tuple[ChoiceKind, ...] = ()
    by_exp_held: bool = False


class OfferRule(Struct, frozen=True):
    """What Exp buys: +1 to a `stat`, up to its `cap`, or any catalogued item of a `group`."""

    id: str
    price: int = 0
    price_per_point: int = 0
    stat: str = ""
    cap: int | None = None
    group: str = ""


class Group(Struct, frozen=True):
    """Things of one kind, and the `most` of them that a unit can hold. Its `name` is that kind, as items and events have it.

    shown_as:  the figure of a unit that lists them.
    members:   those that can be picked, each with any factions that it is limited to. With None, any can.
    """

    id: str
    name: str
    title: str
    singular: str
    plural: str
    shown_as: Literal["abilities", "equipment"]
    most: int | None = None
    members: Mapping[str, tuple[str, ...]] | None = None
    is_in_use: bool = True


class RatingRule(Struct, frozen=True):
    """An army's rating, as the sum of what each of its serving units is worth, and each of its own traits."""

    per_unit: Callable[[UnitFacts], int]
    per_trait: Callable[[Trait], int]
    reads_cost: bool


class Figure(Struct, frozen=True):
    """One that `is_hidden` is never shown or kept, and is worked out when a formula reads it. One of a battle is so."""

    id: str
    name: str
    of: Owner
    formula: str
    is_of_a_battle: bool = False
    is_hidden: bool = False


class Limit(Struct, frozen=True):
    """What `holds` for each army, or each unit of these `kinds`: always, or only `when` something happens."""

    id: str
    of: Owner
    holds: str
    says: str
    when: Moment | None = None
    kinds: tuple[UnitKind, ...] = UNIT_KINDS


class DerivedStat(Struct, frozen=True):
    """A stat that is looked up from a model's `source` stat, less its shield. `table_name` is for the trail."""

    id: str
    name: str
    source: str
    rows: tuple[DefRow, ...]
    table_name: str


class WoundRules(Struct, frozen=True):
    """How the tally of wounds is kept. A vehicle has `hull_stat` in place of Wounds.

    If it `is_checked_against_losses`, a report with more wounds than the enemy's losses allow is a doubt.
    """

    counts_friendly_fire: bool
    is_checked_against_losses: bool
    hull_stat: str


class Budget(Struct, frozen=True):
    """`handicaps` are the percentages that come off some factions' points."""

    usual_size: BattleSize | None
    handicaps: Mapping[str, int]


class Carrier(NamedTuple):
    """A unit in a list, and how many pieces it holds of the equipment that takes a slot."""

    kind: UnitKind
    is_veteran: bool
    pieces: int


class GearRules(Protocol):
    """A game's checks on what a model carries. `warzone/gear.py` has them, and says what each does."""

    checks_weapons: bool
    reads_tags: bool
    has_a_pool: bool

    def has_tag(self, item: Item, tag: str) -> bool: ...
    def split_options(self, name: str) -> tuple[str, tuple[str, ...]]: ...
    def cost_with_options(self, weapon: Item, options: Sequence[str]) -> int | Breach: ...
    def locked(self, kind: UnitKind, *, veteran: bool) -> Breach | None: ...
    def banned(self, item: Item, faction: str) -> Breach | None: ...
    def starting_abilities(self, kind: UnitKind, names: Sequence[str]) -> Breach | None: ...
    def over_pool(self, army: str, units: Iterable[Carrier]) -> Breach | None: ...
    def pool_in_words(self, units: Iterable[Carrier]) -> str: ...
    def wrong_weapons(
        self, model: Item, described: Sequence[Item], taken: Sequence[Item], before: Sequence[Item] | None
    ) -> list[Breach]: ...


class Game(Struct, frozen=True, eq=False, dict=True, kw_only=True):
    """Games compare by identity, so one is cheap to use as the key of a cache.

    stat_names:    each stat that a unit shows, the derived one included, and what it stands for.
    stat:          finds a stat by its abbreviation, full name or alias.
    odd_stats:     what is wrong with a model's stats for the game's table rules, in words.
    trait_rules:   by a trait's name, the rules for each unit or army that holds it.
    triggered:     in the order of their ids, so that their order in a file does not matter.
    item_stats:    by the key of an item's name, its bonuses.
    gear_tags:     for each, the words in an item's name that give it.
    figures:       each comes after those that it reads.
    rank_caps:     the most that a rank, or a choice that one offers, raises each of a troop's stats to.
    cannot_buy:    the kinds of unit that take no offer, and why.
    troops_shrink: a troop's dead may leave it for good, so it hires and never refills.
    report_has:    which of these a report is asked for, besides its tallies.
    features:      which parts of Warledger it has a use for, so that a front end shows no others.
    """

    name: str
    stats: Mapping[str, StatName]
    stat_names: Mapping[str, str]
    stat: Callable[[str], str | None]
    odd_stats: Callable[[Mapping[str, Stat]], Iterable[str]]
    derived_stat: DerivedStat | None
    most_troop_gain: int | None
    counters: Mapping[str, Counter]
    wounds: WoundRules
    rules: tuple[BattleRule, ...]
    trait_rules: Mapping[str, tuple[BattleRule, ...]]
    ranks: tuple[Rank, ...]
    rank_caps: Mapping[str, int]
    offers: tuple[OfferRule, ...]
    cannot_buy: Mapping[UnitKind, Breach]
    groups: Mapping[str, Group]
    traits: Mapping[str, Trait]
    tables: Mapping[str, Table]
    trait_groups: Mapping[str, TraitGroup]
    tallies: Mapping[str, Tally]
    triggered: Mapping[Moment, tuple[TriggeredRule, ...]]
    named_offers: Mapping[str, NamedOffer]
    item_stats: Mapping[str, Mapping[str, int]]
    gear_tags: Mapping[str, tuple[str, ...]]
    roster_names: RosterNames
    built_in_counters: Mapping[str, Counter]
    rating: RatingRule | None
    figures: tuple[Figure, ...]
    limits: tuple[Limit, ...]
    troops_shrink: bool
    counts_specialists: bool
    items: tuple[Item, ...]
    gear: GearRules
    budget: Budget
    league: League
    report_has: frozenset[Literal["wounds", "losses"]]
    words: Words
    features: frozenset[str]
    glossary: Mapping[str, str]

    def counter(self, name: str) -> Counter | None:
        return self.built_in_counters.get(name) or self.counters.get(name)

    def counters_of(self, owner: Owner) -> dict[str, Counter]:
        """Those that the game itself adds."""
        return {name: counter for name, counter in self.counters.items() if counter.of == owner}

    def figures_of(self, owner: Owner) -> list[Figure]:
        return [figure for figure in self.figures if figure.of == owner]

    @cached_property
    def has_formulas(self) -> bool:
        """Whether anything may read a battle's tallies or a career. Other games keep neither."""
        return "formulas" in self.features

    @cached_property
    def moments(self) -> frozenset[Moment]:
        """Those that some rule or limit is for."""
        of_rules = (moment for moment, rules in self.triggered.items() if rules)
        return frozenset((*of_rules, *(limit.when for limit in self.limits if limit.when)))

    @cached_property
    def members(self) -> Mapping[str, tuple[str, ...]]:
        """The traits of each group."""
        return {
            group: tuple(name for name, trait in self.traits.items() if group in trait.groups)
            for group in self.trait_groups
        }

    @cached_property
    def needs_after_action(self) -> bool:
        """Whether anything has to be looked at after every action. Most games have nothing, and skip that work."""
        has_lasting_losses = any(rule.removes_dead for rule in self.rules)
        has_mechanisms = self.counters or self.traits or self.tables or self.rating or self.limits or self.item_stats
        return bool(has_mechanisms or self.has_formulas or has_lasting_losses)

    @cached_property
    def purse(self) -> str | None:
        """The counter that pays for units and equipment."""
        return next((name for name, counter in self.counters.items() if counter.pays), None)

    @cached_property
    def roll_stats(self) -> frozenset[str]:
        """Those that are better when lower."""
        return frozenset(stat for stat, about in self.stats.items() if about.roll)

    @cached_property
    def unlimited_stats(self) -> frozenset[str]:
        """Those whose rise only a trait or a cap can stop."""
        unlimited = (
            stat
            for stat, about in self.stats.items()
            if about.most is None and about.most_gain is None and not about.roll
        )
        return frozenset(unlimited if self.most_troop_gain is None else ())

    @cached_property
    def ladders(self) -> Mapping[UnitKind, Mapping[str, Rank]]:
        """The named ranks of each kind of unit, lowest first."""
        named = sorted((rank for rank in self.ranks if rank.name), key=lambda rank: rank.exp)
        return {kind: {rank.name: rank for rank in named if kind in rank.kinds} for kind in UNIT_KINDS}

    @cached_property
    def advances(self) -> Mapping[UnitKind, tuple[int, ...]]:
        """The Exp totals at which each kind of unit earns a roll."""
        unnamed = [rank for rank in self.ranks if not rank.name]
        return {kind: tuple(rank.exp for rank in unnamed if kind in rank.kinds) for kind in UNIT_KINDS}

    @cached_property
    def stat_offers(self) -> Mapping[str, OfferRule]:
        return {offer.stat: offer for offer in self.offers if offer.stat}

    @cached_property
    def item_offers(self) -> Mapping[str, OfferRule]:
        """By the kind of item."""
        return {offer.group: offer for offer in self.offers if offer.group}
