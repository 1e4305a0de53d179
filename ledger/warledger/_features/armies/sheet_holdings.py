"""The counters, traits and stash that a sheet gives an army or a unit."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.context import Context
from warledger._features.armies.refits import read_stash_items
from warledger._features.battles.report_tallies import known_tallies
from warledger._features.formulas.scope import CAREER_FIELDS
from warledger._features.traits.decide import starting_traits
from warledger._values.errors import InputError
from warledger._values.names import unknown
from warledger._values.sheets import ArmySheet, UnitSheet
from warledger_rules import terms
from warledger_rules.compiler.formula_places import parts_that_can_wait
from warledger_rules.mechanisms import Owner
from warledger_rules.values import find_name

WITH_A_COUNT = re.compile(r"(.+) \(count ([1-9][0-9]?|100)\)")


def _counters(context: Context, given: Mapping[str, int], owner: Owner) -> dict[str, int]:
    known, found = context.game.counters_of(owner), {}
    for typed, value in given.items():
        if (name := find_name(typed, known)) is None:
            raise unknown(f"counter of {'an army' if owner == 'army' else 'a unit'}", typed, known, list_up_to=40)
        if isinstance(most := known[name].most, int) and value > most:
            raise InputError(f"{name} is at most {most}, not {value}")
        found[name] = value
    return found


def _rolls(context: Context, typed: Sequence[str], models: Sequence[ev.Profile]) -> tuple[ev.RollDue, ...]:
    """Each is a table that can come due, or "TABLE for MODEL", and may end with a count of dice, as "(count 3)"."""
    tables = [name for name, table in context.game.tables.items() if table.when]
    known = {name: ev.RollDue(name) for name in tables}
    known |= {f"{name} for {model.name}": ev.RollDue(name, model.model) for name in tables for model in models}
    rolls = []
    for text in typed:
        name, count = (match[1], int(match[2])) if (match := WITH_A_COUNT.fullmatch(text)) else (text, None)
        if (found := find_name(name, known)) is None:
            raise unknown("roll that can be due", name, known, list_up_to=12)
        rolls.append(replace(known[found], count=count))
    return tuple(rolls)


def _career(context: Context, sheet: ArmySheet | UnitSheet) -> dict[str, Any]:
    def spelled(what: str, names: Iterable[str], known: Collection[str]) -> list[str]:
        for name in (name for name in names if not find_name(name, known)):
            raise unknown(what, name, known, list_up_to=40)
        return [find_name(name, known) or name for name in names]

    totals = (*known_tallies(context), *terms.COUNTED, *terms.RESULT, "battles")
    if isinstance(sheet, UnitSheet):
        totals = tuple(name for name in totals if name not in CAREER_FIELDS)
    parts = parts_that_can_wait(context.rules) if sheet.pending else ()
    return {
        "reminders": sheet.reminders,
        "pending": tuple(spelled("part of an effect", sheet.pending, parts)),
        "totals": dict(zip(spelled("total", sheet.totals, totals), sheet.totals.values(), strict=True)),
        "bought": dict(
            zip(spelled("offer", sheet.bought, context.game.named_offers), sheet.bought.values(), strict=True)
        ),
        "enlisted_before": sheet.enlisted_before,
    }


def _or_none(holdings: ev.Holdings) -> ev.Holdings | None:
    return None if holdings == ev.Holdings() else holdings


def army_holdings(context: Context, sheet: ArmySheet) -> ev.Holdings | None:
    given = _counters(context, sheet.counters, "army")
    if (purse := context.game.purse) and purse in given and sheet.units and not context.amending:
        text = f"its {given[purse]} {purse} is taken to be what is left, so these units are not paid for again"
        context.warn(text, sheet.where or sheet.name)
    stash = read_stash_items(context, sheet.stash_weapons, sheet.stash_equipment)
    traits, rolls = starting_traits(context.game, sheet.traits, "army"), _rolls(context, sheet.rolls, ())
    return _or_none(ev.Holdings(given, traits, stash=stash, rolls=rolls, **_career(context, sheet)))


def unit_holdings(context: Context, sheet: UnitSheet, models: Sequence[ev.Profile]) -> ev.Holdings | None:
    traits = starting_traits(context.game, sheet.traits, "unit")
    held, rolls = _counters(context, sheet.counters, "unit"), _rolls(context, sheet.rolls, models)
    return _or_none(ev.Holdings(held, traits, sheet.misses, (), rolls, sheet.promotions, **_career(context, sheet)))
