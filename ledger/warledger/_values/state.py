"""A campaign as it stands at one point. Everything here is immutable, and msgspec can encode it."""

import datetime as dt
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal

from msgspec import Struct, field
from msgspec.structs import force_setattr, replace

from warledger._values.errors import InputError
from warledger._values.history import Conflict
from warledger._values.league import Award, Round, SavedList, Season
from warledger._values.names import find, matching, name_or_id, unknown
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import Choice, FrozenDict, Item, Stat, UnitKind, counted, find_name, listed, name_key

Status = Literal["active", "in battle", "lone survivor", "wiped out", "promoted", "retired", "dead"]
CAREER_OVER = frozenset(("wiped out", "promoted", "retired", "dead"))


class Player(Struct, frozen=True, gc=False):
    """Someone who has, or had, an army."""

    id: str
    name: str
    retired: bool = False


class Army(Struct, frozen=True, gc=False):
    """`player` is empty, and `player_id` None, if it has no player. `rating` is None under rules that have none.

    `computed` has the figures that its rules work out, and `career` its totals, under rules that have formulas.
    """

    id: str
    name: str
    faction: str
    player: str
    player_id: str | None
    counters: Mapping[str, int] = FrozenDict()
    traits: tuple[str, ...] = ()
    rating: int | None = None
    stash: tuple[Item, ...] = ()
    retired: bool = False
    note: str = ""
    computed: Mapping[str, int] = field(default=FrozenDict(), name="figures")
    career: Mapping[str, int] = FrozenDict()
    choices: tuple[Choice, ...] = ()

    def figures(self) -> dict[str, Stat]:
        """Each figure that `why` explains, with its value."""
        held = {"traits": self.traits, "stash": [item.name for item in self.stash]}
        return {**self.counters, **self.computed, **{name: ", ".join(items) for name, items in held.items() if items}}


class Model(Struct, frozen=True, gc=False):
    """One kind of model in a unit. `stats` are current and include DEF; `enlisted` are those that it began with.

    `ordinary` names any of its `equipment` that is not Special Equipment, under rules that count that.
    """

    id: str
    name: str
    count: int
    cost: int
    stats: Mapping[str, Stat]
    enlisted: Mapping[str, Stat]
    weapons: tuple[str, ...]
    equipment: tuple[str, ...]
    shield: int
    specialist: bool
    profile: str
    ordinary: tuple[str, ...] = ()

    @property
    def special_equipment(self) -> tuple[str, ...]:
        return tuple(item for item in self.equipment if item not in self.ordinary)

    def stat(self, name: str) -> int:
        """A stat that is a number, for doing sums with. Any other raises InputError."""
        if not isinstance(value := self.stats.get(find_name(name, self.stats) or name), int):
            raise InputError(f"{self.name} has no {name}" if value is None else f'{name} is "{value}", not a number')
        return value

    def raised(self, stat: str) -> bool:
        """Whether a stat has moved since the model was enlisted."""
        return stat in self.enlisted and self.stats.get(stat) != self.enlisted[stat]


@lru_cache(maxsize=256)
def _standing(rank: str | None, deaths: int) -> str:
    return ", ".join(filter(None, (rank, counted(deaths, "death") if deaths else "")))


class Unit(Struct, frozen=True, gc=False):
    """`exp` is unspent Exp, or a troop's total. `abilities` are HSAs and Special Powers; `powers` the latter alone.

    `cost` is `starting_cost`, plus `surcharge` percent for deaths, plus the `adjustment` of any rulings.
    `veteran` means that it has fought or had Exp. `battles`, `wounds` and `casualties` are its career's tallies.
    `misses` is how many of its army's battles it must sit out, and one that is `sidelined` has a trait that keeps it out.
    `computed` has the figures that its rules work out. Under rules with formulas, `career` has its other totals.
    """

    id: str
    name: str
    army: str
    army_id: str
    kind: UnitKind
    models: tuple[Model, ...]
    cost: int
    starting_cost: int
    status: Status = "active"
    exp: int = 0
    rank: str | None = None
    rank_exp: int = 0
    next_rank: str | None = None
    next_rank_exp: int | None = None
    deaths: int = 0
    surcharge: int = 0
    adjustment: int = 0
    equipment: tuple[str, ...] = ()
    abilities: tuple[str, ...] = ()
    powers: tuple[str, ...] = ()
    choices: tuple[Choice, ...] = ()
    veteran: bool = False
    battles: int = 0
    wounds: int = 0
    casualties: int = 0
    note: str = ""
    # JSON has no properties, so these repeat the two below. Whatever changes a rank, deaths or status uses `changed`.
    _standing: str = field(default="", name="standing")
    _gone: bool = field(default=False, name="gone")
    traits: tuple[str, ...] = ()
    counters: Mapping[str, int] = FrozenDict()
    misses: int = 0
    sidelined: bool = False
    computed: Mapping[str, int] = field(default=FrozenDict(), name="figures")
    career: Mapping[str, int] = FrozenDict()
    spent: int = 0

    @property
    def earned(self) -> int:
        """All the Exp that it has had, spent or not."""
        return self.exp + self.spent

    @property
    def standing(self) -> str:
        """Its rank and its deaths, in words."""
        return _standing(self.rank, self.deaths)

    @property
    def gone(self) -> bool:
        """Whether its career is over."""
        return self.status in CAREER_OVER

    @property
    def fit(self) -> bool:
        """Whether it can be fielded."""
        return self.status == "active" and not self.misses and not self.sidelined

    @property
    def strength(self) -> int:
        """How many models it has."""
        return sum(model.count for model in self.models)

    @property
    def stats(self) -> Mapping[str, Stat]:
        """The stats of an individual, or of a troop's first kind of model."""
        return self.models[0].stats

    def stat(self, name: str) -> int:
        """One of `stats` that is a number, for doing sums with. Any other raises InputError."""
        return self.models[0].stat(name)

    @property
    def special_equipment(self) -> tuple[str, ...]:
        """Its `equipment` that takes a slot."""
        return tuple(dict.fromkeys(item for model in self.models for item in model.special_equipment))

    @property
    def hsas(self) -> tuple[str, ...]:
        return tuple(ability for ability in self.abilities if ability not in self.powers)

    def figures(self, model: Model | None = None) -> dict[str, Stat]:
        """Each figure that `why` explains, with its value, for the first kind of model or another."""
        model = model or self.models[0]
        figures: dict[str, Stat] = {"exp": self.exp, "cost": self.cost}
        if self.rank:
            figures["rank"] = self.rank
        if self.kind != "troop":
            figures["deaths"] = self.deaths
        figures |= {**self.counters, "misses": self.misses} if self.misses else self.counters
        figures |= self.computed
        held = {"equipment": model.equipment, "abilities": self.abilities, "traits": self.traits}
        return {**figures, **model.stats, **{name: ", ".join(items) for name, items in held.items() if items}}

    def tallies(self) -> dict[str, int]:
        """Its career's counts, by the names that `why` explains them under."""
        return {"battles": self.battles, "wounds inflicted": self.wounds, "models lost": self.casualties}

    def model(self, name: str | Model) -> Model:
        """A kind of model, by id or by its name in the singular or plural.

        Raises InputError if there is none, or more than one.
        """
        name = name_or_id(name)
        if not matching(self.models, name) and matching(self.models, name[:-1]) and name[-1:] in "sS":
            name = name[:-1]
        return find(self.models, name, f"model of {self.name}")


Holder = Unit | Army


def replace_unit(unit: Unit, **fields: Any) -> Unit:
    """As `replace`, and with what JSON shows of its standing kept up to date."""
    standing = _standing(fields.get("rank", unit.rank), fields.get("deaths", unit.deaths))
    return replace(unit, _standing=standing, _gone=fields.get("status", unit.status) in CAREER_OVER, **fields)


class Side(Struct, frozen=True, gc=False):
    """Those who fought together. `armies` are as they were then, and `guests` have no roster.

    `league_points` are what the result was worth under the rules of its day, once the battle is over. Where a formula
    gives them, each army's are in `army_points`, and what it adds to the table's `columns` is by its id too.
    `tallies` are by the id of an army or the name of a guest, and leave out those of units.
    """

    armies: tuple[Army, ...]
    guests: tuple[str, ...]
    won: bool
    league_points: int | None = None
    score: int | None = None
    tallies: Mapping[str, Mapping[str, int]] = FrozenDict()
    army_points: Mapping[str, int] = FrozenDict()
    columns: Mapping[str, Mapping[str, int]] = FrozenDict()

    def points_of(self, army: str) -> int:
        """The league points of one of its armies, by id."""
        return self.army_points.get(army, self.league_points or 0)

    @property
    def names(self) -> tuple[str, ...]:
        return (*[army.name for army in self.armies], *self.guests)


class Fielded(Struct, frozen=True, gc=False):
    """One unit's battle. `unit` is as it took the field, and `side` indexes the battle's sides.

    In a live battle, `health` has the Wounds left on each model, by kind of model.
    """

    unit: Unit
    side: int
    wounds: int
    exp: int
    lost: Mapping[str, int]
    killed: bool
    health: Mapping[str, tuple[int, ...]] = FrozenDict()
    picked_up: tuple[str, ...] = ()
    tallies: Mapping[str, int] = FrozenDict()


class Battle(Struct, frozen=True, gc=False):
    """`ref` and `entry` are the ref and the id of the entry that reported or opened it.

    It is `live` if it was logged wound by wound.
    `result` is such as "Ash Company beat Iron Choir".
    One that is `on_hold` is left out of the tables until its report is confirmed.
    A `ruling` is an organiser's reason for letting a disputed report stand.
    """

    id: str
    ref: int
    name: str
    date: dt.date
    status: Literal["open", "won", "drawn"]
    sides: tuple[Side, ...]
    units: tuple[Fielded, ...]
    points: int | None
    board: str
    note: str
    live: bool
    entry: str = ""
    result: str = ""
    friendly: bool = False
    forfeit: bool = False
    season: str | None = None
    season_id: str | None = None
    agreement: Literal["confirmed", "disputed"] | None = None
    on_hold: bool = False
    ruling: str = ""
    stakes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        # It follows from the rest, and is a field only so that JSON has it.
        winners: list[str] = []
        others: list[str] = []
        for side in self.sides:
            is_one_army = len(side.armies) == 1 and not side.guests
            (winners if side.won else others).append(side.armies[0].name if is_one_army else " & ".join(side.names))
        result = f"{' v '.join(others)}, in play" if self.status == "open" else result_text(winners, others)
        if len(self.sides) > 1 and self.sides[0].score is not None:
            in_turn = sorted(self.sides, key=lambda side: not side.won)
            result += f" {'–'.join([str(side.score) for side in in_turn])}"
        if self.forfeit or self.friendly:
            result = marked_result(result, others, is_forfeit=self.forfeit, has_winner=bool(winners))
        force_setattr(self, "result", result)

    @property
    def winners(self) -> tuple[str, ...]:
        """The names of the armies and guests that won."""
        return tuple(name for side in self.sides if side.won for name in side.names)


def named_for_sides(sides: Iterable[Iterable[str]]) -> str:
    """Such as "Blues v Reds". It is alphabetical, so that it is the same whoever reports the battle."""
    return " v ".join(sorted(" & ".join(sorted(names)) for names in sides))


def is_named_for_its_sides(battle: Battle) -> bool:
    return battle.name == named_for_sides(side.names for side in battle.sides)


def agreement_in_words(battle: Battle) -> str:
    """It is empty if nothing has been said of its report."""
    return "ruled on" if battle.ruling and battle.agreement == "confirmed" else battle.agreement or ""


def result_text(winners: Sequence[str], others: Sequence[str]) -> str:
    if len(winners) == len(others) == 1:
        return f"{winners[0]} beat {others[0]}"
    if not winners:
        return f"{listed(others, 'and')} drew"
    return f"{listed(winners, 'and')} beat {listed(others, 'and')}" if others else f"{listed(winners, 'and')} won"


def marked_result(result: str, others: Sequence[str], *, is_forfeit: bool, has_winner: bool) -> str:
    """That of a forfeit, or otherwise of a friendly."""
    if not is_forfeit:
        return f"{result} (friendly)"
    return f"{result} by forfeit" if has_winner else f"{listed(others, 'and')} forfeited"


class Note(Struct, frozen=True, gc=False):
    """A remark on a unit, a battle or an entry (each by id), or on the campaign."""

    ref: int
    text: str
    unit: str | None
    battle: str | None
    entry: str | None


class State(Struct, frozen=True):
    """Battles are in the order of play. The catalogue includes the items that the rule set knows."""

    name: str
    rules: RuleSet
    players: tuple[Player, ...]
    armies: tuple[Army, ...]
    units: tuple[Unit, ...]
    battles: tuple[Battle, ...]
    catalogue: tuple[Item, ...]
    conflicts: tuple[Conflict, ...]
    notes: tuple[Note, ...]
    seasons: tuple[Season, ...] = ()
    rounds: tuple[Round, ...] = ()
    awards: tuple[Award, ...] = ()
    lists: tuple[SavedList, ...] = ()

    def season(self, name: str | Season) -> Season:
        """A season, by its name or id. Raises InputError if there is none, or more than one."""
        return find(self.seasons, name, "season")

    def serving_armies(self) -> tuple[Army, ...]:
        """Those that have not retired, and whose players have not."""
        return tuple(serving(self.armies, self.players))

    def unit(self, name: str | Unit) -> Unit:
        """By name in any letter case, by `Army/Unit`, or by id.

        Raises InputError if there is none, or more than one.
        """
        return find_unit(self.units, name)

    def player(self, name: str | Player) -> Player:
        """A player, by their name or id. Raises InputError if there is none, or more than one."""
        return find(self.players, name, "player")

    def army(self, name: str | Army) -> Army:
        """An army, by its name or id. Raises InputError if there is none, or more than one."""
        return find(self.armies, name, "army")

    def battle(self, name: str | int | Battle) -> Battle:
        """By name, by id, or by the ref or id of its entry. Raises InputError if there is none, or more than one."""
        return find_battle(self.battles, name)

    def roster(self, army: str | Army | None = None) -> tuple[Unit, ...]:
        """The units of one army, or of all, army by army. Raises InputError for an unknown army."""
        if army is not None:
            chosen = self.army(army).id
            return tuple(unit for unit in self.units if unit.army_id == chosen)
        order = {army.id: index for index, army in enumerate(self.armies)}
        return tuple(sorted(self.units, key=lambda unit: order[unit.army_id]))

    def label(self, unit: Unit) -> str:
        """The shortest text that `unit()` would find this unit by."""
        for label in (unit.name, f"{unit.army}/{unit.name}"):
            if [other.id for other in _units_called(self.units, label)] == [unit.id]:
                return label
        return unit.id


def serving(armies: Iterable[Army], players: Iterable[Player]) -> list[Army]:
    retired = {player.id for player in players if player.retired}
    return [army for army in armies if not army.retired and army.player_id not in retired]


def _units_called(units: Iterable[Unit], name: str) -> list[Unit]:
    if (found := matching(units, name)) or "/" not in name:
        return found
    key = name_key(name).replace(" /", "/").replace("/ ", "/")
    return [unit for unit in units if f"{name_key(unit.army)}/{name_key(unit.name)}" == key]


def find_unit(units: Sequence[Unit], wanted: str | Unit) -> Unit:
    name = name_or_id(wanted)
    found = _units_called(units, name)
    if not found:
        raise unknown("unit", name, (f"{unit.army}/{unit.name}" if "/" in name else unit.name for unit in units))
    if len(found) > 1:
        labels = [f'"{unit.army}/{unit.name}"' for unit in found]
        labels = labels if len(set(labels)) == len(labels) else [unit.id for unit in found]
        raise InputError(f'more than one unit is called "{name}". Say {listed(labels)}')
    return found[0]


def find_battle(battles: Sequence[Battle], name: str | int | Battle) -> Battle:
    text = name.id if isinstance(name, Battle) else str(name)
    found = matching(battles, text) if isinstance(name, str | Battle) else []
    found = found or [battle for battle in battles if text.removeprefix("#") in (str(battle.ref), battle.entry)]
    found = found or [battle for battle in battles if text == str(battle.date)]
    if not found:
        raise unknown("battle", text, (battle.name for battle in battles))
    if len(found) > 1:
        options = listed(f"{battle.id} (#{battle.ref}, {battle.name}, {battle.date})" for battle in found[-8:])
        raise InputError(f'"{text}" is more than one battle. Use a ref, a date or an id: {options}')
    return found[0]
