"""A catalogue's entries, with their links followed. BattleScribe 1.x has `link` where 2.x has `infoLink` and `entryLink`."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from xml.etree.ElementTree import Element

from warledger._input.battlescribe.elements import is_points, number, points_text, tidy, unprefixed
from warledger._input.battlescribe.profiles import Profile, profile_of
from warledger_rules.values import MOST_POINTS

ENTRIES = ("selectionEntry", "entry")
GROUPS = ("selectionEntryGroup", "entryGroup")
MOST_FOLLOWED = 200


class Entries:
    def __init__(self, root: Element) -> None:
        self.all = [element for element in root.iter() if element.tag in ENTRIES]
        self._by_id = {element.get("id"): element for element in root.iter() if element.get("id")}
        self._parents = {child: parent for parent in root.iter() for child in parent}
        self._points_fields = {"points", *(cost.get("typeId") for cost in root.iter("cost") if is_points(cost))}
        self._points_fields |= {kind.get("id") for kind in root.iter("costType") if is_points(kind)}
        self.profiles = {element: profile_of(element, self._type_name(element)) for element in root.iter("profile")}
        self._links_to: dict[Element, list[Element]] = defaultdict(list)
        self.elsewhere: list[str] = []  # The names of entries that are linked to, and are in another file.
        for link in root.iter():
            if link.tag == "entryLink" or (link.tag == "link" and link.get("linkType", "").startswith("entry")):
                if (target := self._target(link)) is not None:
                    self._links_to[target].append(link)
                elif "group" not in (link.get("type") or link.get("linkType", "")).lower():
                    self.elsewhere.append(unprefixed(link.get("name"))[0] or "one with no name")

    def _target(self, link: Element) -> Element | None:
        return self._by_id.get(link.get("targetId"))

    def _type_name(self, profile: Element) -> str:
        kind = self._by_id.get(profile.get("profileTypeId") or profile.get("typeId"))
        return "" if kind is None else kind.get("name", "")

    def held_by(self, entry: Element) -> list[Element]:
        """Its profiles: its own, those that it links to, and those in groups of either sort."""
        found, waiting, seen = list[Element](), [entry, *self._links_to[entry][:1]], {entry}
        while waiting and len(seen) < MOST_FOLLOWED:
            holder = waiting.pop(0)
            links = (*holder.iterfind("infoLinks/infoLink"), *holder.iterfind("links/link"))
            own = (*holder.iterfind("profiles/profile"), *holder.iterfind("infoGroups/infoGroup"))
            for part in (*own, *map(self._target, links)):
                if part is not None and part not in seen and part.tag in ("profile", "infoGroup"):
                    seen.add(part)
                    (found if part.tag == "profile" else waiting).append(part)
        return found

    def bodies(self, entry: Element) -> list[Profile]:
        return [profile for element in self.held_by(entry) if (profile := self.profiles[element]).is_model]

    def owner(self, entry: Element) -> Element | None:
        """The entry that it is inside or, if it is shared, the one that links to it."""
        links = self._links_to[entry]
        for start in (entry, *(links if len(links) == 1 else ())):
            if found := [above for above in self._above(start) if above.tag in ENTRIES]:
                return found[0]
        return None

    def _above(self, element: Element) -> Iterator[Element]:
        while (parent := self._parents.get(element)) is not None:
            yield (element := parent)

    def price(self, entry: Element) -> str | None:
        """Its own points as written, or what a modifier with no condition makes of them."""
        return self._modified(entry, points_text(entry))

    def prices_in_links(self, entry: Element) -> list[Fraction]:
        """A shared entry is often free in itself, and priced by each unit that may take it."""
        prices = (number(self._modified(link, points_text(link))) for link in self._links_to[entry])
        return [price for price in prices if price and price > 0]

    def _modified(self, element: Element, written: str | None) -> str | None:
        for modifier in self.points_modifiers(element):
            if not any(len(part) for part in modifier) and modifier.get("repeat", "").lower() != "true":
                written = f"{float(modified(number(written) or Fraction(), modifier)):.4f}"
        return written

    def points_modifiers(self, element: Element) -> list[Element]:
        modifiers = element.iterfind("modifiers/modifier")
        return [
            one for one in modifiers if one.get("field") in self._points_fields and number(one.get("value")) is not None
        ]

    def parts(self, holder: Element) -> Iterator[tuple[Element, Element]]:
        """Each entry and group that is straight inside another, after the link that leads to it, or else after itself."""
        for part in (part for group in holder for part in group):
            target = self._target(part) if part.tag in ("entryLink", "link") else part
            if target is not None and _is_a_holder(target):
                yield part, target

    def labels(self, entry: Element) -> list[str]:
        """What the catalogue files it under: its categories, and the groups that it is in."""
        groups = (next(filter(_is_a_holder, self._above(one)), None) for one in (entry, *self._links_to[entry][:20]))
        named = [*entry.iterfind("categoryLinks/categoryLink"), *(one for one in groups if _is_a_group(one))]
        return [tidy(element.get("name")) for element in named if element is not None]


def modified(points: Fraction, modifier: Element) -> Fraction:
    value = number(modifier.get("value")) or Fraction()
    results = {"set": value, "increment": points + value, "decrement": points - value, "multiply": points * value}
    return max(Fraction(-MOST_POINTS), min(Fraction(MOST_POINTS + 1), results.get(modifier.get("type", ""), points)))


def _is_a_holder(element: Element) -> bool:
    return element.tag in ENTRIES + GROUPS


def _is_a_group(element: Element | None) -> bool:
    return element is not None and element.tag in GROUPS
