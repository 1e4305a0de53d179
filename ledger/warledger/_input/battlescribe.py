"""What BattleScribe's rosters and catalogues have in common."""

import re
from dataclasses import dataclass
from fractions import Fraction
from xml.etree.ElementTree import Element

from warledger._input import scalars
from warledger._input.shape import loose
from warledger._values.errors import InputError
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import Stat

POINTS = ("pts", "pt", "points", "point")
TOUGH = frozenset(("w", "t", "wounds", "toughness", "hp", "hullpoints", "front", "frontarmour", "health", "structure"))
PREFIX = re.compile(r"^(character|weapon|(?:special\s*)?equipment|hsa)\s*[-–:]\s*", re.IGNORECASE)
KINDS = {"character": "profile", "weapon": "weapon", "hsa": "hsa"}


@dataclass(frozen=True)
class Profile:
    name: str
    type: str
    values: tuple[tuple[str, str], ...]

    @property
    def is_weapon(self) -> bool:
        return "weapon" in self.type.lower()

    @property
    def is_model(self) -> bool:
        return not self.is_weapon and len(self.values) > 2 and any(loose(name) in TOUGH for name, _ in self.values)

    def stats(self, rules: RuleSet) -> tuple[dict[str, Stat], dict[str, str]]:
        """The stats that the rule set knows, and the rest as text."""
        known: dict[str, Stat] = {}
        others = {}
        for name, value in self.values:
            stat = rules.stat(name)
            if stat and stat in rules.stats and stat not in known:
                try:
                    known[stat] = scalars.stat(value)
                except InputError:
                    known[stat] = None
                    others[f"{name} (as written)"] = value
            elif name and value and loose(name) != "cost" and stat is None:
                others[name] = value
        return known, others


def tidy(text: str | None) -> str:
    return " ".join(scalars.CONTROL.sub(" ", text or "").split())[:190]


def unprefixed(text: str | None) -> tuple[str, str | None]:
    """A name without a prefix such as "Weapon - ", and the kind of item that the prefix tells."""
    name = tidy(text)
    if (match := PREFIX.match(name)) and name[match.end() :]:
        return name[match.end() :], KINDS.get(match[1].lower(), "equipment")
    return name, None


def profile_of(element: Element) -> Profile:
    found = element.iterfind("characteristics/characteristic")
    values = tuple((tidy(value.get("name")), tidy(value.get("value") or value.text)) for value in found)
    return Profile(
        unprefixed(element.get("name"))[0], tidy(element.get("typeName") or element.get("profileTypeName")), values
    )


def number(text: str | None) -> Fraction | None:
    plain = (text or "").strip().replace(",", ".")
    return Fraction(plain) if re.fullmatch(r"[+-]?\d{1,9}(\.\d{0,20})?([eE][+-]?\d)?", plain) else None


def points_text(element: Element) -> str | None:
    """An element's own points as written, if it has any."""
    costs = [cost.get("value", "") for cost in element.iterfind("costs/cost") if loose(cost.get("name", "")) in POINTS]
    return next((cost for cost in costs if number(cost) != 0), costs[0]) if costs else element.get("points")
