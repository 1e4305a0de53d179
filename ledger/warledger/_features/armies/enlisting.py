"""Raising armies and enlisting units."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from warledger import events as ev
from warledger._engine.context import Context
from warledger._features.armies import opening_balance, past_stats, players, profiles, sheet_holdings
from warledger._features.ranks.decide import Chooser, picks
from warledger._history.ids import new_id
from warledger._values.errors import InputError, Problem
from warledger._values.sheets import ArmySheet, ModelSheet, UnitSheet, model_sheets
from warledger._values.state import Army
from warledger_rules import battle_rules, costs, groups, ranks
from warledger_rules.factions import near_factions
from warledger_rules.values import ABILITY, Breach, Choice, UnitKind, find_name, name_key

LIKELY_SLIP = 0.88  # How alike two names are, from 0 to 1.


class _Army(NamedTuple):
    id: str
    faction: str


class NewUnit(NamedTuple):
    """A unit that is being enlisted, and what was typed for it and for each of its kinds of model."""

    id: str
    kind: UnitKind
    faction: str
    sheet: UnitSheet
    models: tuple[ModelSheet, ...]


def enlist(context: Context, sheets: Sequence[ArmySheet]) -> list[ev.Event]:
    events: list[ev.Event] = []
    armies: dict[str, _Army] = {}
    names_by_army: dict[str, set[str]] = {}
    for sheet in sheets:
        with context.at(sheet.where):
            army = armies[name_key(sheet.name)] = armies.get(name_key(sheet.name)) or _army(context, sheet, events)
            names = names_by_army.setdefault(army.id, set())
            for done, unit in enumerate(sheet.units):
                context.advance(done, len(sheet.units))
                with context.at(unit.where):
                    if name_key(unit.name) in names or _has_unit_called(context, army, unit.name):
                        text = f'{sheet.name} already has a unit called "{unit.name}"'
                        raise InputError(Problem(text, option="" if name_key(unit.name) in names else "update"))
                    names.add(name_key(unit.name))
                    events += unit_events(context, unit, army.id, army.faction, unit.name)
    return events


def check_names_differ(sheet: ArmySheet) -> None:
    for name, times in Counter(name_key(unit.name) for unit in sheet.units).items():
        if times > 1:
            raise InputError(
                f'the list has {times} units called "{find_name(name, (unit.name for unit in sheet.units))}"'
            )


def _has_unit_called(context: Context, army: _Army, name: str) -> bool:
    if context.made_before("unit", name):
        return False
    return any(unit.army_id == army.id for unit in context.units_called(name))


def _army(context: Context, sheet: ArmySheet, events: list[ev.Event]) -> _Army:
    """A new one is raised, by an event that is added to `events`."""
    if not sheet.name:
        raise InputError("the army needs a name")
    if context.has_army(sheet.name) and not context.made_before("army", sheet.name):
        return _existing_army(context, sheet)
    if near := _similar_name(sheet.name, (army.name for army in context.armies())):
        context.warn(f"{sheet.name} is a new army, not {near}", sheet.where)
    for note in near_factions(context.game, sheet.faction):
        context.warn(note.text, sheet.where, note.rule)
    owner = players.find_or_add_player(context, sheet.player, events) if sheet.player else None
    raised = ev.ArmyRaised(
        new_id(), sheet.name, sheet.faction, owner, sheet_holdings.army_holdings(context, sheet), sheet.note
    )
    events.append(raised)
    return _Army(raised.army, raised.faction)


def _existing_army(context: Context, sheet: ArmySheet) -> _Army:
    army = context.army(sheet.name)
    if not sheet.units and not context.problems:
        raise InputError(f"{army.name} is already in the campaign, and there are no units to add to it")
    if sheet.counters or sheet.traits or sheet.stash_weapons or sheet.stash_equipment or sheet.rolls or sheet.reminders:
        raise InputError(
            f"{army.name} already exists, so its counters, traits and stash change by gain, pay, grant and equip"
        )
    warn_of_other_details(context, army, sheet)
    if sheet.note not in ("", army.note):
        context.warn(
            f"{army.name} already exists, and takes a new note only when it is brought up to date", sheet.where
        )
    return _Army(army.id, army.faction)


def check_its_player(context: Context, army: Army, sheet: ArmySheet) -> None:
    holders = [version.value.player for version in context.world.armies.past[army.id]]
    if sheet.player and army.player and not find_name(sheet.player, holders):
        # Two players may well give their armies one name.
        text = f"{army.name} is {army.player}'s army. Give {sheet.player}'s another name, or leave the player out"
        context.breach(Breach("history.names", text), f"{sheet.player} cannot change its units")


def warn_of_other_details(context: Context, army: Army, sheet: ArmySheet) -> None:
    for key, given, held in (("player", sheet.player, army.player), ("faction", sheet.faction, army.faction)):
        if given and name_key(given) != name_key(held):
            context.warn(f"{army.name} already exists, and its {key} stays {held or 'unset'}, not {given}", sheet.where)


def _similar_name(name: str, known: Iterable[str]) -> str | None:
    """The name that this may be a slip for. Names that differ in a number, as Team 1 and Team 2 do, are meant to."""
    spellings = {name_key(other): other for other in known if re.findall(r"\d+", other) == re.findall(r"\d+", name)}
    if name_key(name) in spellings:
        return None
    near = get_close_matches(name_key(name), spellings, n=1, cutoff=LIKELY_SLIP)
    return spellings[near[0]] if near else None


def kind_of(context: Context, sheet: UnitSheet, models: Sequence[ModelSheet]) -> UnitKind:
    count = sum(model.count for model in models)
    kind = sheet.kind or ("troop" if count > 1 else "individual")
    if kind == "troop" and count == 1 and not context.game.troops_shrink:
        raise InputError("a troop has two or more models, and this has a count of 1")
    if kind != "troop" and count > 1:
        raise InputError(f"a unit of kind {kind} is one model, not {count}")
    if len({name_key(model.name) for model in models}) < len(models):
        raise InputError("two of its kinds of model have the same name. Use count, or name them apart")
    return kind


def unit_events(context: Context, sheet: UnitSheet, army: str, faction: str, name: str) -> list[ev.Event]:
    """No events if any of it could not be read, which has been reported."""
    if context.has_problem_inside(sheet.where) or any(problem.where == sheet.where for problem in context.problems):
        return []
    typed = model_sheets(sheet)
    recruit = NewUnit(new_id(), kind_of(context, sheet, typed), faction, sheet, typed)
    context.list_unit(recruit.id, sheet)
    advanced = models_of(context, recruit)
    if len(advanced) < len(typed):
        return []
    models = [model.profile for model in advanced]
    typed_abilities = (*sheet.abilities, *(name for model in advanced for name in model.abilities))
    abilities = tuple(item.name if (item := context.catalogue.item(name)) else name for name in typed_abilities)
    opening = opening_balance.opening(context, sheet, recruit.kind, typed, models)
    check_held_groups(context, recruit, models, abilities)
    check_cost(context, recruit, models)
    offered = _choices_offered(context, recruit)
    chosen = picks(context, Chooser(recruit.id, name, faction, offered), sheet.choices, any_name=False)
    gains_ranks = recruit.kind == "troop" and not (opening and opening.settled)
    if gains_ranks:
        past_stats.warn_of_open_choices(context, sheet, offered, chosen)
    by_rank = past_stats.rank_gains(context.game, sheet.exp or 0, chosen) if gains_ranks else {}
    held = sheet_holdings.unit_holdings(context, sheet, models)
    by_traits = past_stats.trait_gains(context.game, held.traits if held else ())
    pairs = zip(models, typed, strict=True)
    printed = tuple(past_stats.with_printed_stats(context, sheet, *pair, by_rank, by_traits) for pair in pairs)
    enlisted = ev.UnitEnlisted(
        unit=recruit.id,
        army=army,
        name=name,
        kind=recruit.kind,
        models=printed,
        extra_cost=sheet.extra_cost,
        hsas=abilities,
        powers=sheet.powers,
        opening=opening,
        note=sheet.note,
        holdings=held,
    )
    return [enlisted, *chosen]


def models_of(context: Context, recruit: NewUnit) -> list[opening_balance.AdvancedModel]:
    """Those that could be read."""
    most, found = max(model.count for model in recruit.models), []
    for model in recruit.models:
        with context.at(model.where):
            if context.has_problem_inside(model.where):
                continue
            stands_out = model.count < most or bool(re.search(r"sergeant|specialist", name_key(model.name)))
            is_specialist = recruit.kind == "troop" and stands_out
            profile = profiles.profile(context, model, recruit.faction, recruit.id, specialist=is_specialist)
            advances = model.advances or recruit.sheet.advances or ()
            found.append(opening_balance.with_advances(context, profile, advances, recruit.id, model.where))
    return found


def check_held_groups(
    context: Context, recruit: NewUnit, models: Sequence[ev.Profile], abilities: Sequence[str]
) -> None:
    sheet, game = recruit.sheet, context.game
    has_a_past = sheet.exp or sheet.deaths or sheet.veteran or opening_balance.lists_advances(sheet, recruit.models)
    if not has_a_past and (breach := game.gear.starting_abilities(recruit.kind, (*abilities, *sheet.powers))):
        context.breach(breach, sheet.name, sheet.where, recruit.id)
        context.hint = lambda: "If it was bought in an earlier campaign, list it under advances."
    counted = models if groups.counts_equipment(game) else ()
    special = ([item for item in model.equipment if item not in model.ordinary] for model in counted)
    for kind, held in ((ABILITY, abilities), *(("equipment", items) for items in special)):
        group = game.groups[kind]
        context.breach(groups.past_most(group, len(held)), sheet.name, sheet.where, recruit.id)
        for index, name in enumerate(held):
            context.breach(groups.held_twice(group, name, held[:index]), sheet.name, sheet.where, recruit.id)


def check_cost(context: Context, recruit: NewUnit, models: Sequence[ev.Profile]) -> None:
    sheet = recruit.sheet
    starting = costs.starting_cost(((model.count, model.cost) for model in models), sheet.extra_cost)
    if starting < 0:
        raise InputError(f"an extra_cost of {sheet.extra_cost} leaves it costing less than nothing")
    surcharge = sheet.surcharge
    if surcharge is None:
        surcharge = sheet.deaths * battle_rules.death_surcharge(context.game, recruit.kind)
    if costs.plus_percent(starting, surcharge) + sheet.adjustment < 0:
        context.warn(f"an adjustment of {sheet.adjustment} leaves {sheet.name} costing less than nothing", sheet.where)


def _choices_offered(context: Context, recruit: NewUnit) -> list[Choice]:
    game, kind = context.game, recruit.kind
    given = ranks.given_on_enlisting(game, kind, recruit.sheet.exp or 0)
    return [choice for rank in given for choice in ranks.choices(game, kind, rank.name, recruit.faction)]
