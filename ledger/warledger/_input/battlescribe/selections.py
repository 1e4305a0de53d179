"""A roster is a tree of selections: units, models, weapons, options and bare headings, with little to tell which."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from xml.etree.ElementTree import Element

from warledger._input import files
from warledger._input.battlescribe.elements import note_of, number, points_text, tidy, unprefixed
from warledger._input.battlescribe.profiles import DAMAGE_TABLE, Profile, profile_of
from warledger_rules.values import name_key

MOST_OF_ONE = 9999
MOST_PROFILES = 200


@dataclass(eq=False)
class Selection:
    """`count` and `points` are totals over all of its parent's. `item` is the kind that a prefix of its name tells.

    `called` is the player's own name for it, or else its `name`. `groups` are those that its catalogue lists it under,
    as one text, and `path` the same from the outermost in. `keywords` are its categories and the names of its rules.
    One that `is_for_one` model is not for each of a squad. One that `is_a_batch` was named as "5 Riders" is.
    """

    name: str
    called: str
    type: str
    count: int
    points: Fraction
    profiles: list[Profile]
    children: list["Selection"]
    item: str | None
    note: str
    groups: str
    path: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    is_for_one: bool = False
    is_a_batch: bool = False

    @cached_property
    def bodies(self) -> list[Profile]:
        """The profiles on it that are models'."""
        return [] if self.is_damage_table else [profile for profile in self.profiles if profile.is_model]

    @cached_property
    def weapon_profiles(self) -> list[Profile]:
        return [profile for profile in self.profiles if profile.is_weapon and profile.name]

    @cached_property
    def is_damage_table(self) -> bool:
        holds_only_one = bool(self.profiles) and all(profile.is_damage_table for profile in self.profiles)
        is_an_option = self.type not in ("model", "unit") and not self.points and not self.children
        return is_an_option and (holds_only_one or bool(DAMAGE_TABLE.search(name_key(self.name))))

    @property
    def total_points(self) -> Fraction:
        return sum((part.points for part in self.walk()), Fraction())

    def walk(self) -> Iterator["Selection"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def share(self, index: int, shares: int, first: int = 0) -> "Selection":
        """One of several equal parts. What cannot be shared equally is dealt round, from the `first` of them."""
        count = self.count // shares + ((index - first) % shares < self.count % shares)
        turns = accumulate((child.count for child in self.children), initial=first)
        parts = (child.share(index, shares, turn) for child, turn in zip(self.children, turns, strict=False))
        children = [part for part in parts if part.count]
        return replace(self, count=count, points=self.points * count / (self.count or 1), children=children)


def selection_of(element: Element, file: str) -> Selection:
    name, item = unprefixed(element.get("name"))
    name = name or "Unnamed"
    called = tidy(element.get("customName")) or name
    written, count = points_text(element), number(element.get("number", "1"))
    points = number(written)
    if points is None and written and written.strip():
        raise files.input_error(f'its points are "{tidy(written, 40)}", which is not a number', f"{file}, {called}")
    if count is None or count.denominator != 1 or not 0 <= count <= MOST_OF_ONE:
        text = f'its number is "{tidy(element.get("number"), 40)}", which is not a count up to {MOST_OF_ONE:,}'
        raise files.input_error(text, f"{file}, {called}")
    children = [selection_of(child, file) for child in element.iterfind("selections/selection")]
    # One of which none is taken is not in the list, though any points on it are in the roster's total.
    untaken = sum((child.total_points for child in children if not child.count), Fraction())
    categories = [tidy(category.get("name")) for category in element.iterfind("categories/category")]
    path = (element.get("group") or element.get("entryGroupName") or "").split("::")
    return Selection(
        name=name,
        called=called,
        type=element.get("type", "").lower(),
        count=int(count),
        points=(points or Fraction()) + untaken,
        profiles=[profile_of(profile) for profile in element.findall("profiles/profile")[:MOST_PROFILES]],
        children=[child for child in children if child.count],
        item=item,
        note=note_of(element),
        groups=name_key(
            tidy(" ".join([element.get("group", ""), element.get("entryGroupName", ""), *categories]), 999)
        ),
        path=tuple(filter(None, map(tidy, path[:MOST_PROFILES]))),
        keywords=(*categories, *(tidy(rule.get("name")) for rule in element.iterfind("rules/rule")))[:MOST_PROFILES],
    )
