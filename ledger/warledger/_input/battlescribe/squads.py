"""What a catalogue's unit costs at each size. Its points may hang on conditions, of which only counts of its models are known."""

import operator
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple
from xml.etree.ElementTree import Element

from warledger._input.battlescribe.elements import number, points_text
from warledger._input.battlescribe.entries import GROUPS, Entries, modified
from warledger_rules.values import SquadCost

LARGEST = 100  # Models, where a catalogue gives no most.
DEEPEST = 8
_TESTS = {
    "atLeast": operator.ge,
    "atMost": operator.le,
    "greaterThan": operator.gt,
    "lessThan": operator.lt,
    "equalTo": operator.eq,
    "notEqualTo": operator.ne,
}


class Size(NamedTuple):
    least: int
    most: int


class _Unknown(Exception):
    """The price depends on something other than the number of models."""


class Squad:
    """A unit's entry, and those of its `members`, which are its models."""

    def __init__(self, unit: Element, members: Sequence[Element], entries: Entries) -> None:
        self._unit, self._members, self._entries = unit, members, entries
        self._sizes: dict[Element, Size] = {}  # Of each member.
        self._within: dict[str, list[Element]] = {}  # By the id of an entry, a group or a link, the members in it.
        self.size = self._size_of_parts(unit, DEEPEST)

    def _size_of_parts(self, holder: Element, depth: int) -> Size:
        sizes = [self._size(link, target, depth - 1) for link, target in self._entries.parts(holder) if depth]
        return Size(sum(size.least for size in sizes), min(LARGEST, sum(size.most for size in sizes)))

    def _size(self, link: Element, target: Element, depth: int) -> Size:
        before, limits = len(self._sizes), [_limits(link), _limits(target)]
        own = Size(max(one.least for one in limits), min(one.most for one in limits))
        if target in self._members:
            size = self._sizes[target] = own
        elif target.tag in GROUPS and (inner := self._size_of_parts(target, depth)).most:
            size = Size(max(own.least, inner.least), min(own.most, inner.most))
        else:
            return Size(0, 0)
        inside = [target] if target in self._members else list(self._sizes)[before:]
        self._within |= {one.get("id", ""): inside for one in (link, target)}
        return size

    def costs(self) -> tuple[SquadCost, ...] | None:
        """None if the unit has no points of its own. It is empty if they cannot be worked out."""
        least, most = max(1, self.size.least), self.size.most or LARGEST
        try:
            points = {size: self._points(size) for size in range(least, most + 1)}
        except _Unknown:
            return ()
        runs = ((price, list(sizes)) for price, sizes in groupby(points, points.__getitem__))
        return tuple(SquadCost(run[0], run[-1], price) for price, run in runs) if any(points.values()) else None

    def _points(self, size: int) -> int:
        points = number(points_text(self._unit)) or Fraction()
        for modifier, groups in self._modifiers(self._unit, ()):
            if all(self._holds(one, size) for one in (*groups, modifier)):
                points = modified(points, modifier)
        return max(0, round(points))

    def _modifiers(self, holder: Element, groups: tuple[Element, ...]) -> Iterator[tuple[Element, tuple[Element, ...]]]:
        yield from ((one, groups) for one in self._entries.points_modifiers(holder))
        for group in holder.iterfind("modifierGroups/modifierGroup"):
            yield from self._modifiers(group, (*groups, group))

    def _holds(self, holder: Element, size: int) -> bool:
        """Whether the conditions of a modifier, or of a group of either, are met."""
        if holder.find("repeats/repeat") is not None or holder.get("repeat", "").lower() == "true":
            raise _Unknown
        met = [self._is_met(one, size) for one in holder.iterfind("conditions/condition")]
        met += [self._holds(group, size) for group in holder.iterfind("conditionGroups/conditionGroup")]
        return any(met) if holder.get("type") == "or" else all(met)

    def _is_met(self, condition: Element, size: int) -> bool:
        test, value, child = (
            _TESTS.get(condition.get("type", "")),
            number(condition.get("value")),
            condition.get("childId"),
        )
        counted = self._members if child == "model" else self._within.get(child or "-")
        is_in_the_unit = condition.get("scope") in (self._unit.get("id"), "self", "unit", "root-entry")
        if test is None or value is None or not (counted and is_in_the_unit) or condition.get("field") != "selections":
            raise _Unknown
        others = [one for member, one in self._sizes.items() if member not in counted]
        if any(one.least != one.most for one in others):
            raise _Unknown
        return bool(test(size - sum(one.least for one in others), value))


def _limits(element: Element) -> Size:
    """BattleScribe 1.x has them as attributes. A most of -1 is none."""
    found = {"min": [element.get("minSelections")], "max": [element.get("maxSelections")]}
    for one in element.iterfind("constraints/constraint"):
        if one.get("field") == "selections" and one.get("scope") == "parent" and one.get("type") in found:
            found[one.get("type", "")].append(one.get("value"))
    leasts, mosts = (
        [int(value) for text in texts if (value := number(text)) and value > 0] for texts in found.values()
    )
    return Size(min(LARGEST, max(leasts, default=0)), min([LARGEST, *mosts]))
