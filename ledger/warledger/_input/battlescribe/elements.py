"""Names, numbers and points as these files write them, and New Recruit's JSON as the XML that it mirrors."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from warledger._input import files, scalars
from warledger._input.shape import loose_key
from warledger_rules.values import find_name, listed

ROOTS = ("roster", "catalogue", "gameSystem")
POINTS = ("pts", "pt", "points", "point")
PREFIX = re.compile(r"^(character|weapon|(?:special\s*)?equipment|hsa)\s*[-–:]\s*", re.IGNORECASE)
KINDS = {"character": "profile", "weapon": "weapon", "hsa": "hsa", "equipment": "ordinary"}
LONGEST_NAME = 150  # It leaves room for what tells two of a name apart.
LONGEST_TEXT = 10_000


def parse_document(content: files.Content, name: str) -> Element | dict[str, Any]:
    """The root of a roster or a catalogue, or else the keys of any other document."""
    if (kind := files.kind_of(content, name)) == "xml":
        return files.xml(content, name)
    document = files.document(content, name)
    for tag in ROOTS if kind == "json" else ():
        if isinstance(fields := document.get(tag), Mapping):
            return _element_from_json(Element(tag), fields)
    return document


def _element_from_json(element: Element, fields: Mapping[str, object]) -> Element:
    for key, value in fields.items():
        if isinstance(value, list):
            group = SubElement(element, key)
            for member in value:
                if isinstance(member, Mapping):
                    _element_from_json(SubElement(group, _singular(key)), member)
        elif isinstance(value, Mapping):
            _element_from_json(SubElement(element, key), value)
        elif key == "$text":
            element.text = "" if value is None else str(value)
        elif value is not None:
            element.set(key, str(value))
    return element


def _singular(key: str) -> str:
    """The tag of each of a list, such as selectionEntry for sharedSelectionEntries."""
    key = key.removeprefix("shared")
    key = key[:1].lower() + key[1:]
    return f"{key[:-3]}y" if key.endswith("ies") else key.removesuffix("s")


def tidy(text: str | None, longest: int = LONGEST_NAME) -> str:
    plain = scalars.CONTROL.sub(" ", (text or "")[: 2 * LONGEST_TEXT]).translate(scalars.WITHOUT_INVISIBLE)
    return " ".join(plain.split())[:longest].strip()


def unprefixed(text: str | None) -> tuple[str, str | None]:
    """A name without a prefix such as "Weapon - ", and the kind of item that the prefix tells."""
    name = tidy(text)
    if (match := PREFIX.match(name)) and name[match.end() :]:
        return name[match.end() :], KINDS.get(match[1].lower(), "equipment")
    return name, None


def note_of(element: Element) -> str:
    """What the player wrote on a selection, a force or a roster, with its line breaks."""
    written = element.findtext("customNotes") or element.get("customNotes") or ""
    return "\n".join(scalars.CONTROL.sub(" ", line).strip() for line in written.splitlines()).strip()


def number(text: str | None) -> Fraction | None:
    plain = (text or "").strip()
    plain = plain.replace(",", "" if re.fullmatch(r"[1-9][0-9]{0,2}(,[0-9]{3})+", plain) else ".")
    return Fraction(plain) if re.fullmatch(r"[+-]?[0-9]{1,9}(\.[0-9]{0,20})?([eE][+-]?[0-9])?", plain) else None


def is_points(cost: Element) -> bool:
    return loose_key(cost.get("name", "")) in POINTS or "points" in (cost.get("typeId"), cost.get("costTypeId"))


def mark_points(root: Element, names: Sequence[str], file: str) -> None:
    """Gives the name of points to the kind of cost that counts: one of these `names`, or else points, or the only one."""
    costs = [*root.iter("cost"), *root.iter("costType")]
    used = list(dict.fromkeys(tidy(cost.get("name")) for cost in costs if number(cost.get("value"))))
    named = [name for name in used if find_name(name, names)]
    if not used or (not named and any(is_points(cost) and number(cost.get("value")) for cost in costs)):
        return
    if not named and (len(used) > 1 or any(map(is_points, costs))):
        hint = f'To say which is a unit\'s cost, set the rule roster.cost, as to ["{used[0]}"]'
        raise files.input_error(f"it has no points, only {listed(used, 'and')}. {hint}", file)
    chosen = (named or used)[0]
    for cost in costs:
        if tidy(cost.get("name")) == chosen:
            cost.set("name", POINTS[0])
        elif is_points(cost):
            cost.attrib.clear()


def points_text(element: Element) -> str | None:
    """An element's own points as written, if it has any."""
    costs = [cost.get("value", "") for cost in element.iterfind("costs/cost") if is_points(cost)]
    return next((cost for cost in costs if number(cost) != 0), costs[0]) if costs else element.get("points")
