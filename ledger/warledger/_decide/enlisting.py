"""Raising armies and enlisting units, with any opening balance."""

import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches

from msgspec.structs import replace

from warledger import events as ev
from warledger._decide import past_stats, profiles
from warledger._decide.advancing import picks
from warledger._engine.deciding import Context
from warledger._history.ids import new_id
from warledger._values.errors import InputError
from warledger._values.names import matching, unknown
from warledger._values.sheets import Advances, ArmySheet, ModelSheet, UnitSheet
from warledger_rules import costs, gear, purchases, troops
from warledger_rules.factions import near_factions
from warledger_rules.values import ChoiceKind, UnitKind, among, name_key

MODEL_FIELDS = ("cost", "profile", "stats", "other_stats", "weapons", "equipment", "shield")
CHOICE_KINDS: tuple[ChoiceKind, ...] = ("stat", "power", "hsa")


def player(context: Context, name: str, events: list[ev.Event]) -> str:
    """A player's id. Someone new joins the campaign."""
    known = [
        player.id for player in matching(context.world.players.now.values(), name) if player.id not in context.hidden
    ]
    known = [] if context.made_before("player", name) else known
    known += [e.player for e in events if isinstance(e, ev.PlayerJoined) and name_key(e.name) == name_key(name)]
    if not known:
        events.append(ev.PlayerJoined(joined := new_id(), name))
    return known[0] if known else joined


def enlist(context: Context, sheets: Sequence[ArmySheet]) -> list[ev.Event]:
    events: list[ev.Event] = []
    for sheet in sheets:
        with context.at(sheet.where):
            army, faction = _army(context, sheet, events)
            names = {name_key(e.name) for e in events if isinstance(e, ev.UnitEnlisted) and e.army == army}
            for done, unit in enumerate(sheet.units):
                context.advance(done, len(sheet.units))
                with context.at(unit.where):
                    others = [] if context.made_before("unit", unit.name) else context.called(unit.name)
                    if name_key(unit.name) in names or any(other.army_id == army for other in others):
                        raise InputError(f'{sheet.name} already has a unit called "{unit.name}"')
                    names.add(name_key(unit.name))
                    events += _unit(context, unit, army, faction)
    return events


def _army(context: Context, sheet: ArmySheet, events: list[ev.Event]) -> tuple[str, str]:
    if not sheet.name:
        raise InputError("the army needs a name")
    for event in events:
        if isinstance(event, ev.ArmyRaised) and name_key(event.name) == name_key(sheet.name):
            return event.army, event.faction
    if not context.has_army(sheet.name) or context.made_before("army", sheet.name):
        if near := _nearly(sheet.name, (army.name for army in context.armies())):
            context.warn(f"{sheet.name} is a new army, not {near}", sheet.where)
        for note in near_factions(context.rules, sheet.faction):
            context.warn(note.text, sheet.where, note.rule)
        owner = player(context, sheet.player, events) if sheet.player else None
        events.append(ev.ArmyRaised(new := new_id(), sheet.name, sheet.faction, owner))
        return new, sheet.faction
    army = context.army(sheet.name)
    if not sheet.units and not context.problems:
        raise InputError(f"{army.name} is already in the campaign, and there are no units to add to it")
    for key, given, held in (("player", sheet.player, army.player), ("faction", sheet.faction, army.faction)):
        if given and name_key(given) != name_key(held):
            context.warn(f"{army.name} already exists, and its {key} stays {held or 'unset'}, not {given}", sheet.where)
    return army.id, army.faction


def _nearly(name: str, known: Iterable[str]) -> str | None:
    """The name that this may be a slip for. Names that differ in a number, as Team 1 and Team 2 do, are meant to."""
    spellings = {name_key(other): other for other in known if re.findall(r"\d+", other) == re.findall(r"\d+", name)}
    near = [] if name_key(name) in spellings else get_close_matches(name_key(name), spellings, n=1, cutoff=0.88)
    return spellings[near[0]] if near else None


def _models(sheet: UnitSheet) -> tuple[UnitKind, tuple[ModelSheet, ...]]:
    direct = {
        field: value for field in MODEL_FIELDS if (value := getattr(sheet, field)) or (field == "cost" and value == 0)
    }
    if sheet.models and direct:
        raise InputError(f"{next(iter(direct))} belongs to each model, since this unit lists its models")
    models = sheet.models or (ModelSheet(sheet.name, where=sheet.where, **direct),)
    count = sum(model.count for model in models)
    kind = sheet.kind or ("troop" if count > 1 else "individual")
    if (kind == "troop") != (count > 1):
        size = (
            "has two or more models, each kind in a [[unit.model]]" if kind == "troop" else f"is one model, not {count}"
        )
        raise InputError(f"a unit of kind {kind} {size}")
    if len({name_key(model.name) for model in models}) < len(models):
        raise InputError("two of its kinds of model have the same name. Use count, or name them apart")
    return kind, models


def _unit(context: Context, sheet: UnitSheet, army: str, faction: str) -> list[ev.Event]:
    # A value that could not be read has been reported and dropped; what it would have filled is not missing.
    if any(problem.where.startswith(f"{sheet.where},") or problem.where == sheet.where for problem in context.problems):
        return []
    kind, sheets = _models(sheet)
    unit, most = new_id(), max(model.count for model in sheets)
    context.places[unit] = sheet.where
    models, bought = [], []
    for model in sheets:
        with context.at(model.where):
            if any(problem.where.startswith(f"{model.where},") for problem in context.problems):
                continue
            leads = model.count < most or bool(re.search(r"sergeant|specialist", name_key(model.name)))
            profile = profiles.profile(context, model, faction, unit, specialist=kind == "troop" and leads)
            profile, abilities = _advanced(context, profile, model.advances or sheet.advances or (), unit, model.where)
            models.append(profile)
            bought += abilities
    if len(models) < len(sheets):
        return []
    hsas = tuple((item.name if (item := context.item(name)) else name) for name in (*sheet.abilities, *bought))
    opening = _opening(context, sheet, kind, sheets, models)
    has_a_past = sheet.exp or sheet.deaths or _lists_advances(sheet, sheets)
    if not has_a_past and (breach := gear.starting_hsas(context.rules, kind, (*hsas, *sheet.powers))):
        context.breach(breach, sheet.name, sheet.where, unit)
        context.hint = lambda: "If it was bought in an earlier campaign, list it under advances."
    if (starting := costs.starting_cost(((model.count, model.cost) for model in models), sheet.extra_cost)) < 0:
        raise InputError(f"an extra_cost of {sheet.extra_cost} leaves it costing less than nothing")
    for slot, held in (("hsa", hsas), *(("equipment", model.equipment) for model in models)):
        context.breach(purchases.past_slots(context.rules, slot, len(held)), sheet.name, sheet.where, unit)
        for index, name in enumerate(held):
            context.breach(purchases.held_twice(name, held[:index]), sheet.name, sheet.where, unit)
    if costs.plus_percent(starting, _surcharge(context, sheet, kind)) + sheet.adjustment < 0:
        context.warn(f"an adjustment of {sheet.adjustment} leaves {sheet.name} costing less than nothing", sheet.where)
    reached = troops.reached(troops.ladder(context.rules), sheet.exp or 0) if kind == "troop" else []
    offered = [choice for name, rank in reached for choice in troops.choices(context.rules, name, rank, faction)]
    chosen = picks(context, unit, sheet.name, faction, offered, sheet.choices, any_hsa=False)
    by_rank: Mapping[str, int] = {}
    if kind == "troop" and not (opening and opening.settled):
        by_rank = past_stats.rank_gains(context.rules, sheet.exp or 0, chosen)
        open_stats = [choice for choice in offered if choice.kind == "stat"][sum(c.kind == "stat" for c in chosen) :]
        for choice in open_stats if sheet.stats_are == "current" else ():
            text = f"{sheet.name} can still choose {choice.text}. If its stats have that already, list it under choices"
            context.warn(text, sheet.where, "troop.rank")
    for index, typed in enumerate(sheets):
        if sheet.stats_are == "current":
            models[index] = past_stats.as_printed(context.rules, models[index], typed, by_rank)
        elif sheet.stats_are is None and not context.amending:
            past_stats.warn_if_unsaid(context, sheet, models[index], typed, by_rank)
    event = ev.UnitEnlisted(
        unit, army, sheet.name, kind, tuple(models), sheet.extra_cost, hsas, sheet.powers, opening, sheet.note
    )
    return [event, *chosen]


def _surcharge(context: Context, sheet: UnitSheet, kind: UnitKind) -> int:
    return sheet.deaths * costs.death_surcharge(context.rules, kind) if sheet.surcharge is None else sheet.surcharge


def _advanced(
    context: Context, profile: ev.Profile, given: Advances, unit: str, where: str
) -> tuple[ev.Profile, list[str]]:
    """Advances are a table of stats, or a list such as ["MW", "CC +2", "Lucky Fate"]. Also returns the HSAs."""
    advances: dict[str, int] = {}
    equipment, hsas = list(profile.equipment), list[str]()
    for text, times in [(text, 1) for text in given] if isinstance(given, tuple) else given.items():
        match = re.fullmatch(r"\+?(?P<n>\d{1,3})\s+(?P<stat>.+)", text)
        match = match or re.fullmatch(r"(?P<stat>.+?)\s*[+=x× ]\s*\+?(?P<n>\d{1,3})", text)
        if not context.rules.stat(text) and (item := context.item(text)) and item.kind != "weapon":
            (hsas if item.kind == "hsa" else equipment).append(item.name)
            continue
        stat, times = (context.stat(match["stat"]), int(match["n"])) if match else (context.stat(text), times)
        if not isinstance(profile.stats.get(stat), int):
            raise InputError(f"{profile.name} has no {stat} to advance")
        advances[stat] = advances.get(stat, 0) + times
    advances = {stat: times for stat, times in advances.items() if times}
    for stat, times in advances.items():
        if isinstance(value := profile.stats[stat], int):
            context.breach(purchases.past_cap(context.rules, stat, value + times), profile.name, where, unit)
    return replace(profile, advances=advances, equipment=tuple(equipment)), hsas


def _lists_advances(sheet: UnitSheet, models: Sequence[ModelSheet]) -> bool:
    return sheet.advances is not None or any(model.advances is not None for model in models)


def _opening(
    context: Context, sheet: UnitSheet, kind: UnitKind, sheets: Sequence[ModelSheet], models: Sequence[ev.Profile]
) -> ev.Opening | None:
    settled = _lists_advances(sheet, sheets)
    ranks = context.rules.troop.rank
    if kind == "troop" and sheet.deaths:
        raise InputError("a troop has no deaths: it returns at full strength")
    if kind != "troop" and sheet.status in ("lone survivor", "wiped out", "promoted"):
        raise InputError(f"only a troop can be {sheet.status}")
    if sheet.rank and (kind != "troop" or not among(sheet.rank, ranks)):
        raise unknown("rank for this unit", sheet.rank, ranks if kind == "troop" else (), list_up_to=12)
    if kind == "troop" and not settled and (sheet.rank or sheet.open_choices):
        reached = troops.reached(troops.ladder(context.rules), sheet.exp or 0)
        if sheet.open_choices or not reached or among(sheet.rank, ranks) != reached[-1][0]:
            raise InputError("a troop's rank and choices follow from its exp, unless it lists its advances")
    if kind == "troop" and settled and sheet.choices:
        raise InputError("a troop that lists its advances has made its choices. Give them as powers and abilities")
    open_choices = []
    for text in sheet.open_choices:
        rank, _, choice = text.rpartition(" ")
        if not (known := among(rank, ranks)) or choice.lower() not in CHOICE_KINDS:
            raise InputError(
                f'an open choice is a rank and then stat, power or hsa, such as "Veterans stat", not "{text}"'
            )
        open_choices.append((known, CHOICE_KINDS[CHOICE_KINDS.index(choice.lower())]))
    survivor = None
    if sheet.status == "lone survivor":
        left = [model.model for model in models if len(models) == 1 or name_key(model.name) == name_key(sheet.survivor)]
        if not left:
            raise InputError("survivor must name the kind of model that is left")
        survivor = left[0]
    opening = ev.Opening(
        exp=sheet.exp or 0,
        deaths=sheet.deaths,
        surcharge=sheet.surcharge,
        adjustment=sheet.adjustment,
        settled=settled and kind == "troop",
        rank=among(sheet.rank, ranks) or "",
        open_choices=tuple(open_choices),
        status=sheet.status,
        model=survivor,
    )
    return opening if settled or sheet.exp is not None or opening != ev.Opening() else None
