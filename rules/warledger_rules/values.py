"""The small values that every rule speaks in."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Annotated, Any, Final, Literal, NoReturn, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import force_setattr

K = TypeVar("K")
V = TypeVar("V")
_NESTED = frozenset((dict, list))

Name = Annotated[str, Meta(min_length=1, max_length=200)]
Label = Annotated[str, Meta(max_length=200)]
Prose = Annotated[str, Meta(max_length=10_000)]
MOST_POINTS = 100_000_000  # A team may cost a million gold pieces.
Points = Annotated[int, Meta(ge=0, le=MOST_POINTS)]
Shift = Annotated[int, Meta(ge=-MOST_POINTS, le=MOST_POINTS)]
Quantity = Annotated[int, Meta(ge=0, le=999)]
Count = Annotated[int, Meta(ge=1, le=999)]
Stat = Annotated[int, Meta(ge=-999, le=999)] | Label | None
UnitKind = Literal["troop", "individual", "personality"]
UNIT_KINDS: tuple[UnitKind, ...] = ("troop", "individual", "personality")
ItemKind = Literal["profile", "weapon", "equipment", "hsa"]
ChoiceKind = Literal["stat", "power", "hsa"]
ABILITY: Final = "hsa"  # The kind of item, and of choice, that a unit lists among its abilities.
BoughtKind = Literal["equipment", "hsa"]
BOUGHT_KINDS: tuple[BoughtKind, ...] = ("equipment", "hsa")
OpeningStatus = Literal["active", "lone survivor", "wiped out", "promoted", "retired", "dead"]
TroopFate = Literal["active", "lone survivor", "wiped out"]
ONE_MODEL_LEFT: Final = "lone survivor"  # The status of a troop whose last model may go on as an individual.


class FrozenDict(dict[K, V]):
    """A dict that cannot be changed. msgspec encodes it as it does any dict."""

    __slots__ = ()

    def _refuse(self, *_args: object, **_kwargs: object) -> NoReturn:
        raise TypeError("this mapping is read-only")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)


def frozen(value: Any) -> Any:
    """Plain data with its dicts and lists made read-only, all the way down."""
    if type(value) is dict:
        if _NESTED.isdisjoint(map(type, value.values())):
            return FrozenDict(value)
        return FrozenDict({key: frozen(inner) if type(inner) in _NESTED else inner for key, inner in value.items()})
    return tuple(map(frozen, value)) if type(value) is list else value


def nested_deeper_than(limit: int, data: object) -> bool:
    """It does not recurse, so whatever reads the data afterwards may. A table that holds itself is endlessly deep."""
    level = [data] if isinstance(data, Mapping | list | tuple) else []
    for _ in range(limit):
        inside = (value for table in level for value in (table.values() if isinstance(table, Mapping) else table))
        level = list({id(value): value for value in inside if isinstance(value, Mapping | list | tuple)}.values())
    return bool(level)


class Value(Struct, frozen=True):
    """A frozen struct that holds mappings, which it freezes too."""

    def __post_init__(self) -> None:
        for field in self.__struct_fields__:
            if type(value := getattr(self, field)) is dict:
                force_setattr(self, field, frozen(value))


class RulesTable(Value, frozen=True, rename="kebab", forbid_unknown_fields=True):
    """One table of a rules file."""


class Breach(Struct, frozen=True):
    """A rule that an action breaks. `amount` says how badly, so that an accepted breach can be seen to worsen."""

    rule: str
    text: str
    amount: int = 0

    def led_by(self, lead: str) -> "Breach":
        """With words before it that say what cannot be done."""
        return Breach(self.rule, f"{lead}: {self.text}", self.amount) if lead else self


class SquadCost(Struct, frozen=True):
    """The `points` of a squad that has from `least` to `most` models, on top of its models' own."""

    least: Count
    most: Count
    points: Points


class Item(Value, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A catalogue entry. Only a profile has `stats`, a `faction` and the `weapons` of its description.

    `shield` is a parry bonus, which counts while it is held. `range`, `damage` and `text` are only shown.
    It also answers to its `aliases`, where nothing else has that name.
    A profile may be of a `squad`, which is priced by its size. One that is `unpriced` has a cost of 0 that is no price.
    """

    name: Name
    kind: ItemKind
    cost: Points
    tags: tuple[Name, ...] = ()
    stats: Mapping[Name, Stat] = FrozenDict()
    faction: Label = ""
    weapons: tuple[Name, ...] = ()
    shield: Quantity = 0
    range: Label = ""
    damage: Label = ""
    text: Prose = ""
    aliases: tuple[Name, ...] = ()
    squad: Label = ""
    squad_costs: Annotated[tuple[SquadCost, ...], Meta(max_length=100)] = ()
    unpriced: bool = False


class Choice(Value, frozen=True):
    """Something to pick. `rank` is the rank, the offer or the rule that gave it.

    `options` maps each stat to its bonus, and any other option to 0. An HSA may be any, and so may the name of a trait.
    An "option" or a "name" is `about` a group, a trait, or whatever offers the options.
    """

    rank: str
    kind: ChoiceKind | Literal["option", "name"]
    options: Mapping[str, int] = FrozenDict()
    about: str = ""

    @property
    def text(self) -> str:
        """Such as "+2 A or +2 ST"."""
        if self.kind == "name":
            return f"a name for its {self.about}"
        if self.kind == "option":
            return (
                listed(self.options)
                if self.about == self.rank
                else f"its {self.about} ({listed(first_few([*self.options], 8))})"
            )
        if self.kind == "stat":
            return listed(f"+{amount} {stat}" for stat, amount in self.options.items())
        return "an HSA" if self.kind == "hsa" else f"a Special Power ({listed(self.options)})"


INVISIBLE = "\u200b\ufeff\u2060\xad"  # Spaces of no width, and the soft hyphen.
_TYPOGRAPHY = str.maketrans("’‘“”–—−", "''\"\"---")
_UNSEEN = str.maketrans("", "", INVISIBLE)


@lru_cache(maxsize=65_536)
def name_key(name: str) -> str:
    """What two spellings of one name share: case, spacing, Unicode form, curly quotes and unseen marks do not count."""
    return " ".join(unicodedata.normalize("NFKC", name.translate(_UNSEEN)).translate(_TYPOGRAPHY).casefold().split())


def item_key(item: Item) -> str:
    """What a catalogue knows an item by. A profile can share its name with a weapon, or with another faction's profile."""
    return f"{name_key(item.name)}\0{name_key(item.faction)}" if item.kind == "profile" else name_key(item.name)


def find_name(name: str, names: Iterable[str]) -> str | None:
    """The spelling of `name` that `names` uses, if it has one."""
    key = name_key(name)
    return next((other for other in names if name_key(other) == key), None)


def listed(words: Iterable[object], last: str = "or") -> str:
    """`a, b or c`."""
    *head, tail = [str(word) for word in words] or [""]
    return f"{', '.join(head)} {last} {tail}" if head else tail


def first_few(words: Sequence[str], most: int) -> list[str]:
    """The first of some words or lines, and then how many more there are."""
    return [*words[:most], f"{len(words) - most} more"] if len(words) > most else list(words)


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 wound`, `2 wounds`."""
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


class Impossible(ValueError):
    """Dice or a situation that cannot happen at the table."""
