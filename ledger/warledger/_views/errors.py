"""Telling which field of a form an error is about."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from warledger._forms.errors import FieldProblem
from warledger._values.errors import LedgerError, Problem
from warledger._values.state import Unit

NUMBERED_PART = re.compile(r"\b(army|unit|model|battle|wound) \d+(, |$)")
PLACE_IN_ARMY = re.compile(r"unit (\d+)(?:, model (\d+)(?:, (count|cost|name|profile|weapons|equipment))?)?")


def field_at_fault(problem: Problem, typed: Mapping[str, str]) -> str | None:
    """The key of what was `typed` whose value the problem quotes, or else that it names.

    Unless the problem knows its field, that is a best guess.
    """
    if isinstance(problem, FieldProblem):
        return problem.field
    said = str(problem).casefold()
    quoted = (key for key, value in typed.items() if value and _is_quoted(value.casefold(), said))
    # A field of a unit's second kind of model has a key such as cost1.
    named = (key for key in typed if key != "unit" and re.search(rf"\b{re.escape(key.rstrip('0123456789'))}\b", said))
    return next(quoted, None) or next(named, None)


def unit_at_fault(problem: Problem, units: Iterable[Unit]) -> Unit | None:
    """The one that the problem names. Where one name is part of another, it is the longer."""
    named = (unit for unit in units if re.search(rf"(?<!\w){re.escape(unit.name)}(?!\w)", problem.text))
    return max(named, key=lambda unit: len(unit.name), default=None)


class PlaceInArmy(NamedTuple):
    """A unit of an army list, and perhaps one of its kinds of model and a key of that. They count from 0."""

    unit: int
    model: int | None
    key: str


def place_in_army(problem: Problem) -> PlaceInArmy | None:
    """Where in an army list a problem is, if it is in one of its units."""
    if (found := PLACE_IN_ARMY.match(problem.where)) is None:
        return None
    return PlaceInArmy(int(found[1]) - 1, int(found[2]) - 1 if found[2] else None, found[3] or "")


def _is_quoted(value: str, said: str) -> bool:
    """Whole, or one word of it, such as a single stat of a line of them."""
    return any(f'"{part}"' in said for part in (value, *value.replace(",", " ").split()))


def without_places(error: LedgerError) -> LedgerError:
    """Without places such as "unit 1, model 1", which count the parts of a file and mean nothing in a form."""
    problems = (replace(one, where=NUMBERED_PART.sub("", one.where).strip(", ")) for one in error.problems)
    return LedgerError(*problems, hint=error.hint)
