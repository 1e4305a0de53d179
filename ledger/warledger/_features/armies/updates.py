"""Bringing an army up to date with a newer list: which unit is which, and what has changed in each."""

import contextlib
import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import takewhile

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.context import Context
from warledger._features.armies import enlisting, past_stats, relisting
from warledger._features.armies.enlisting import NewUnit
from warledger._features.armies.payments import PAYMENTS
from warledger._features.formulas import limits
from warledger._features.formulas.scope import Scope
from warledger._features.promotions.lineage import ORIGINS
from warledger._features.traits.decide import starting_traits
from warledger._values.errors import InputError
from warledger._values.names import find, unknown
from warledger._values.sheets import ArmySheet, UnitSheet, model_sheets
from warledger._values.state import Army, Model, Unit
from warledger_rules.formulas import FormulaError
from warledger_rules.values import Breach, find_name, listed, name_key

NUMBERED = re.compile(r" \(\d+\)$")
PRICE = re.compile(r"(=\d+)+$")
MOST_COMPARED = 40


def update(context: Context, sheet: ArmySheet, keep: Sequence[str]) -> list[ev.Event]:
    """No events if the army is already as the list has it."""
    army = context.then(context.army(sheet.name))
    everyone = [unit for unit in context.world.units_of(army.id) if unit.id not in context.hidden]
    then = (context.world.units.before(unit.id, context.position) for unit in everyone)
    units = [replace(old, name=unit.name) for old, unit in zip(then, everyone, strict=True) if old]
    enlisting.check_names_differ(sheet)
    enlisting.warn_of_other_details(context, army, sheet)
    pairs, events = _pair_units(context, units, sheet.units), list[ev.Event]()
    taken = {name_key(unit.name) for unit in everyone}
    for done, typed in enumerate(sheet.units):
        context.advance(done, len(sheet.units))
        with context.at(typed.where):
            if unit := pairs.get(typed.name):
                events += _changes(context, army, unit, typed)
                if _is_renamed(context, unit, typed.name) and name_key(typed.name) not in taken:
                    events.append(ev.UnitRenamed(unit.id, _unused(typed.name, taken)))
            else:
                events += enlisting.unit_events(context, typed, army.id, army.faction, _unused(typed.name, taken))
    staying = {unit.id for unit in pairs.values()} | {find(units, name, "unit").id for name in keep}
    renamed = {event.unit for event in events if isinstance(event, ev.UnitRenamed)}
    # An amendment's list already has the names that the original gave.
    events += [
        one for one in context.original_events if isinstance(one, ev.UnitRenamed) and one.unit in staying - renamed
    ]
    # One who rose from a troop was never in a list.
    dropped = [unit for unit in units if not (unit.gone or unit.id in staying or _was_promoted(context, unit))]
    events += [ev.UnitRetired(unit.id) for unit in dropped]
    changed = {event.unit for event in events if isinstance(event, ev.UnitUpdated)}
    note = sheet.note if sheet.note != army.note else ""
    kept = tuple(unit.id for unit in units if unit.id in staying - changed)
    return [ev.ArmyUpdated(army.id, kept, note), *events] if events or note else []


def _was_promoted(context: Context, unit: Unit) -> bool:
    return ORIGINS.get(context.world, unit.id) is not None


def _stem(name: str) -> str:
    """A roster's second unit of one name is numbered, as in "Squad (2)"."""
    return name_key(NUMBERED.sub("", name))


def _unused(name: str, taken: set[str]) -> str:
    free, number = name, 1
    while name_key(free) in taken:
        free = f"{NUMBERED.sub('', name)} ({(number := number + 1)})"
    taken.add(name_key(free))
    return free


def _is_renamed(context: Context, unit: Unit, name: str) -> bool:
    """In the list, that is. A name that was changed in the ledger stays."""
    return _stem(name) not in (_stem(unit.name), _stem(context.projection.first_name(unit.id)))


def _gear_counts(unit: Unit | UnitSheet) -> Counter[object]:
    """What its models carry, for telling apart units that share a name."""
    found: Counter[object] = Counter()
    for model in unit.models if isinstance(unit, Unit) else model_sheets(unit):
        ordinary = () if isinstance(model, Model) else model.ordinary_equipment
        names = (PRICE.sub("", name) for name in (*model.weapons, *model.equipment, *ordinary))
        for part in (model.cost, *map(name_key, names)):
            found[part] += model.count
    return found


def _difference(unit: Unit, sheet: UnitSheet) -> int:
    ours, theirs = _gear_counts(unit), _gear_counts(sheet)
    return (ours - theirs).total() + (theirs - ours).total()


def _pair_units(context: Context, units: Sequence[Unit], sheets: Sequence[UnitSheet]) -> dict[str, Unit]:
    """The army's unit for each name in the list: by `match`, by a name that it has or had, and then by its models."""
    pairs: dict[str, Unit] = {}
    free = {unit.id: unit for unit in units}
    for old, new in context.matches.items():
        if context.amending and any(context.made_before(kind, old) for kind in ("unit", "model")):
            continue
        unit = free.pop(find(list(free.values()), old, "unit").id)
        if new:
            if (name := find_name(new, (sheet.name for sheet in sheets))) is None:
                raise unknown("unit in the list", new, (sheet.name for sheet in sheets))
            pairs[name] = unit
    for name_of in (lambda unit: unit.name, lambda unit: context.projection.first_name(unit.id)):
        groups: dict[str, tuple[list[Unit], list[UnitSheet]]] = {}
        for unit in free.values():
            groups.setdefault(_stem(name_of(unit)), ([], []))[0].append(unit)
        for sheet in sheets:
            if sheet.name not in pairs and _stem(sheet.name) in groups:
                groups[_stem(sheet.name)][1].append(sheet)
        for olds, news in groups.values():
            for unit, sheet in _pair_namesakes(context, olds, news):
                pairs[sheet.name] = free.pop(unit.id)
    olds = [unit for unit in free.values() if not unit.gone and not _was_promoted(context, unit)]
    news = [sheet for sheet in sheets if sheet.name not in pairs]
    for unit, sheet in _pair_renamed(olds, news):
        text = f"it has just the models of {unit.name}, so it is taken to be that unit, with a new name"
        context.warn(text, sheet.where)
        pairs[sheet.name] = unit
    return pairs


def _pair_namesakes(context: Context, olds: list[Unit], news: list[UnitSheet]) -> Iterable[tuple[Unit, UnitSheet]]:
    """A roster's numbers shift when a unit is dropped from it, so what they carry counts for more."""
    if len(olds) * len(news) > MOST_COMPARED**2:
        by_name = {name_key(unit.name): unit for unit in olds}
        return [(by_name[name_key(sheet.name)], sheet) for sheet in news if name_key(sheet.name) in by_name]

    def distance(pair: tuple[Unit, UnitSheet]) -> tuple[bool, int, bool]:
        unit, sheet = pair
        return unit.gone and unit.status != "retired", _difference(unit, sheet), unit.name != sheet.name

    found: list[tuple[Unit, UnitSheet]] = []
    for unit, sheet in sorted(((unit, sheet) for unit in olds for sheet in news), key=distance):
        if not any(unit is one or sheet is other for one, other in found):
            found.append((unit, sheet))
            is_a_guess = len(olds) > len(news) or (len(olds) > 1 and name_key(unit.name) != name_key(sheet.name))
            if is_a_guess and not context.amending:
                context.warn(
                    f"{len(olds)} have that name. It has the career of the most alike: {unit.name}, {unit.cost} points",
                    sheet.where,
                )
    return found


def _pair_renamed(olds: Sequence[Unit], news: Sequence[UnitSheet]) -> Iterable[tuple[Unit, UnitSheet]]:
    """Where one unit that would be dropped, and no other, is just like one that would be added."""
    groups: dict[object, tuple[list[Unit], list[UnitSheet]]] = {}
    for unit in olds:
        groups.setdefault(_signature(unit), ([], []))[0].append(unit)
    for sheet in news:
        groups.setdefault(_signature(sheet), ([], []))[1].append(sheet)
    return [(units[0], sheets[0]) for units, sheets in groups.values() if len(units) == len(sheets) == 1]


def _signature(unit: Unit | UnitSheet) -> object:
    if isinstance(unit, Unit):
        printed = [model.enlisted for model in unit.models]
    else:
        printed = [{**model.stats, **model.other_stats} for model in model_sheets(unit)]
    stats = {(name_key(stat), value) for row in printed for stat, value in row.items() if value is not None}
    return frozenset(_gear_counts(unit).items()), frozenset(stats)


def _changes(context: Context, army: Army, unit: Unit, sheet: UnitSheet) -> list[ev.Event]:
    """None if it is as the list has it, or may not change."""
    typed, breaches = model_sheets(sheet), len(context.breaches)
    recruit = NewUnit(unit.id, enlisting.kind_of(context, sheet, typed), army.faction, sheet, typed)
    context.list_unit(unit.id, sheet)
    profiles = [model.profile for model in enlisting.models_of(context, recruit)]
    if len(profiles) < len(typed) or context.has_problem_inside(sheet.where):
        return []
    kind = "personality" if (unit.kind, recruit.kind) == ("personality", "individual") else recruit.kind
    if unit.kind == "troop" and not sheet.kind and context.game.troops_shrink:
        kind = "troop"
    models = _with_existing_model_ids(context, unit, _as_printed(context, sheet, profiles))
    models = tuple(_with_unchanged_stats(unit, *pair) for pair in zip(models, profiles, strict=True))
    event = ev.UnitUpdated(unit.id, kind, models, sheet.extra_cost, sheet.note)
    _warn_of_another_career(context, unit, sheet)
    paid = PAYMENTS.before(context.world, unit.id, context.position)
    is_refitted = relisting.changes_gear(unit, event, paid)
    if cause := _why_not_updated(context, unit, event, is_refitted=is_refitted):
        context.warn(f"{unit.name} stays as it is, since {cause}", sheet.where)
    elif is_refitted or relisting.changes_stats_or_names(unit, event) or unit.status == "retired":
        enlisting.check_held_groups(context, recruit, profiles, ())
        enlisting.check_cost(context, recruit, profiles)
        if not is_refitted:
            del context.breaches[breaches:]
        return [event]
    del context.breaches[breaches:]  # What it has already was allowed, or waived, when it took it.
    return []


def _as_printed(context: Context, sheet: UnitSheet, profiles: Sequence[ev.Profile]) -> Sequence[ev.Profile]:
    """Current stats less the list's own career, since the ledger's is added to them."""
    if sheet.stats_are != "current":
        return profiles
    by_traits = past_stats.trait_gains(context.game, starting_traits(context.game, sheet.traits, "unit"))
    pairs = zip(profiles, model_sheets(sheet), strict=True)
    return [past_stats.with_printed_stats(context, sheet, *pair, {}, by_traits) for pair in pairs]


def _with_unchanged_stats(unit: Unit, printed: ev.Profile, as_listed: ev.Profile) -> ev.Profile:
    """A stat that the list shows as the ledger does, now or as printed, stays, however the list accounts for it."""
    old = next((model for model in unit.models if model.id == printed.model), None)
    known = (old.stats, old.enlisted) if old else ()
    same = {stat: value for stat, value in as_listed.stats.items() if any(value == one.get(stat) for one in known)}
    return replace(printed, stats={**printed.stats, **same})


def _warn_of_another_career(context: Context, unit: Unit, sheet: UnitSheet) -> None:
    more = [f"{sheet.exp} Exp"] if sheet.exp and sheet.exp > unit.earned else []
    advances = sheet.advances if isinstance(sheet.advances, Mapping) else {}
    more += [f"+{times} {stat}" for stat, times in advances.items() if not unit.models[0].raised(stat)]
    more += [trait for trait in sheet.traits if not find_name(trait, unit.traits)]
    if more and not context.amending:
        text = (
            f"the list gives it {listed(more, 'and')}, which the ledger does not. Its career stays as the ledger has it"
        )
        context.warn(text, sheet.where)


def _why_not_updated(context: Context, unit: Unit, event: ev.UnitUpdated, *, is_refitted: bool) -> str:
    if unit.status not in ("active", "retired"):
        return f"it is {unit.status}" if is_refitted or unit.gone else ""
    if unit.status == "retired" and _was_retired_by_a_rule(context, unit) and not context.is_waiving:
        return "a rule retired it"
    if breach := relisting.kind_change_breach(unit, event.kind):
        return breach.text
    locked = context.game.gear.locked(unit.kind, veteran=unit.veteran) if is_refitted else None
    locked = locked or next(_limits_broken(context, unit, event), None)
    return f"{locked.text} ({locked.rule})" if locked and not context.is_waiving else ""


def _was_retired_by_a_rule(context: Context, unit: Unit) -> bool:
    """As by an injury. One that was dropped from a list, or retired by hand, can come back."""
    versions = [version for version in context.world.units.past[unit.id] if version.position < context.position]
    *_, retiring = takewhile(lambda version: version.value.status == "retired", reversed(versions))
    events = context.projection.slot_at(retiring.position).events
    return not any(isinstance(one, ev.UnitRetired | ev.UnitEnlisted) and one.unit == unit.id for one in events)


def _limits_broken(context: Context, unit: Unit, event: ev.UnitUpdated) -> Iterator[Breach]:
    """Those on hiring and refitting, which a newer list is no way round."""
    scope = Scope(context.world, game=context.game, position=context.position)
    for moment, amount in relisting.moments(unit, event).items():
        for limit in (limit for limit in limits.limits_when(context.game, moment) if unit.kind in limit.kinds):
            with contextlib.suppress(FormulaError):  # The fold tells of that.
                if limits.breach_of(scope, limit, unit, {"amount": amount}):
                    yield Breach(limit.id, f"the rules say: {limit.says}")


def _with_existing_model_ids(context: Context, unit: Unit, profiles: Sequence[ev.Profile]) -> tuple[ev.Profile, ...]:
    """Each with the id of the kind of model that it was: by its name now or at first, or else by elimination."""
    free = list(unit.models)
    was: dict[str, Model] = {}
    for name_of in (lambda model: model.name, lambda model: context.projection.first_name(model.id)):
        for profile in profiles:
            same = [model for model in free if name_key(name_of(model)) == name_key(profile.name)]
            if same and profile.model not in was:
                free.remove(was.setdefault(profile.model, same[0]))
    found = [
        replace(one, model=was[one.model].id, name=was[one.model].name) if one.model in was else one for one in profiles
    ]
    new = [index for index, profile in enumerate(profiles) if profile.model not in was]
    for index in new:
        is_the_last = len(new) == len(free) == 1
        found[index] = replace(found[index], model=free[0].id if is_the_last else _id_for(unit, found[index].name))
    if len({name_key(one.name) for one in found}) < len(found):
        raise InputError("two of its kinds of model would have the same name. Rename one first")
    return tuple(replace(profile, advances={}) for profile in found)


def _id_for(unit: Unit, model: str) -> str:
    """The same in every copy of the ledger, so that two that import one list agree once they are merged."""
    seed = [unit.id, name_key(model), *sorted(other.id for other in unit.models)]
    return hashlib.sha256(" ".join(seed).encode()).hexdigest()[:12]
