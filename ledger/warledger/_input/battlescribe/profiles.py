"""A profile is a named row of figures. It may be a model's, a weapon's, a line of a damage table, or a rule's text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from xml.etree.ElementTree import Element

from warledger._input import scalars
from warledger._input.battlescribe.elements import LONGEST_TEXT, tidy, unprefixed
from warledger._input.battlescribe.name_matching import similarity
from warledger._input.shape import loose_key
from warledger._values.errors import InputError
from warledger_rules import stats as stat_rules
from warledger_rules.game import Game
from warledger_rules.values import Stat, name_key

MODEL_LABELS = frozenset(
    ("w", "t", "wounds", "toughness", "hp", "hullpoints", "front", "frontarmour", "health", "structure")
)
WEAPON_LABELS = frozenset(("range", "rng", "ap", "dam", "damage", "dmg", "rend"))
REFERENCES = frozenset(("cost", "pg", "page", "book", "source", "ref", "reference"))
DAMAGE_TABLE = re.compile(
    r"\b(damage (chart|table|track)|stat damage|wounds? (track|table|suffered|remaining)|remaining w|degrad)"
)
FIGURE = re.compile(r'\d{1,2}[+"*]?')
FEWEST_FIGURES = 4
LONGEST_STAT = 190
MOST_VALUES = 60


@dataclass(frozen=True)
class Profile:
    """Its `type` may be empty, since a catalogue often has only the id of one that is in another file."""

    name: str
    type: str
    values: tuple[tuple[str, str], ...]

    @cached_property
    def _labels(self) -> frozenset[str]:
        return frozenset(loose_key(label) for label, _ in self.values)

    @cached_property
    def is_weapon(self) -> bool:
        kind = self.type.lower()
        has_its_figures = (
            len(self._labels) > 1 and bool(self._labels & WEAPON_LABELS) and not self._labels & MODEL_LABELS
        )
        if re.search("abilit|rule|psy|power|spell|prayer", kind) or self.is_damage_table:
            return False
        return "weapon" in kind or (has_its_figures and (not kind or len(self._labels & WEAPON_LABELS) > 1))

    @cached_property
    def is_damage_table(self) -> bool:
        return any(DAMAGE_TABLE.search(name_key(text)) for text in (self.type, *(label for label, _ in self.values)))

    @cached_property
    def is_model(self) -> bool:
        """It has Wounds or the like, or else is a row of figures that is no weapon's."""
        figures = sum(
            bool(FIGURE.fullmatch(value)) for label, value in self.values if loose_key(label) not in REFERENCES
        )
        is_a_row = figures >= FEWEST_FIGURES and not self._labels & WEAPON_LABELS
        has_wounds = len(self.values) > 2 and bool(self._labels & MODEL_LABELS)
        return not self.is_weapon and not self.is_damage_table and (has_wounds or is_a_row)

    @cached_property
    def is_vehicle(self) -> bool:
        return bool(
            re.search("vehicle|walker|flyer", self.type.lower()) or self._labels & {"hp", "front", "hullpoints"}
        )

    def value(self, *labels: str) -> str | None:
        return next((value for label, value in self.values if loose_key(label) in labels), None)

    @property
    def wounds(self) -> int:
        return scalars.as_whole(self.value("w", "wounds", "hp", "hullpoints", "health")) or 0

    def stats(self, game: Game) -> tuple[dict[str, Stat], dict[str, str]]:
        """The stats that the rule set knows and can use, and the rest as text."""
        known: dict[str, Stat] = {}
        others: dict[str, tuple[str, str]] = {}
        for label, written in self.values:
            stat, value = game.stat(label), written[:LONGEST_STAT].strip()
            if stat and stat in game.stats and stat not in known:
                known[stat] = _usable(game, stat, value)
                if known[stat] is None and not scalars.absent(value):
                    others[stat] = f"{label} (as written)", value
            elif label and value and loose_key(label) not in REFERENCES and stat is None:
                others.setdefault(name_key(label), (label, value))
        return known, dict(others.values())


def _usable(game: Game, stat: str, written: str) -> Stat:
    try:
        value = scalars.stat(written)
    except InputError:
        return None
    is_text = isinstance(value, str) and stat_rules.number(value) is None
    return None if is_text and game.stats[stat].required else value


def profile_of(element: Element, type_name: str = "") -> Profile:
    found = element.findall("characteristics/characteristic")[:MOST_VALUES]
    values = tuple((tidy(one.get("name")), tidy(one.get("value") or one.text, LONGEST_TEXT // 2)) for one in found)
    name, prefixed = unprefixed(element.get("name"))
    kind = element.get("typeName") or element.get("profileTypeName") or element.get("type") or type_name
    return Profile(name, tidy(kind) or ("Weapon" if prefixed == "weapon" else ""), values)


def best_profile_for(name: str, profiles: Sequence[Profile]) -> Profile | None:
    """Of those that are named alike, as the lines of a vehicle's damage table can be, the one that is unharmed."""

    def fit(profile: Profile) -> tuple[bool, float, int]:
        alike = similarity(name, profile.name)
        return name_key(profile.name) == name_key(name), alike, profile.wounds if alike else 0

    return max(profiles, key=fit, default=None)
