"""Before and after, figure by figure."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import compress
from operator import is_not
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from warledger._engine.projection import Projection, Trial
from warledger._engine.versions import Versions
from warledger._values.history import Change
from warledger._values.league import Award, Season
from warledger._values.state import Army, Battle, Fielded, Model, State, Unit, agreement_in_words
from warledger_rules.ruleset import RuleSet
from warledger_rules.settings import as_data, for_comparing
from warledger_rules.values import Item, item_key, listed

T = TypeVar("T")
WithId = TypeVar("WithId", bound=Army | Award | Battle | Season | Unit)
Compare = Callable[[T | None, T | None], Iterable[Change]]
Figures = Mapping[str, Any]
STATUS = {False: "active", True: "retired"}
NOT_PLAYED_WITH = ("name", "exp", "deaths", "status", "open choices", "misses", "note")
UNIT_FIGURES = ("name", "kind", "exp", "rank", "deaths", "cost", "status", "equipment", "abilities", "traits", "misses")


def _as_text(value: object) -> int | str | None:
    if value is None or (isinstance(value, int | str) and not isinstance(value, bool)):
        return value
    if isinstance(value, tuple):
        return ", ".join(map(str, value))
    return msgspec.json.encode(value).decode().strip('"')


def _changed_figures(
    subject: str, thing: str | None, old: Figures, new: Figures, model: str | None = None
) -> Iterator[Change]:
    for figure in {**new, **old}:
        if old.get(figure) != new.get(figure):
            yield Change(subject, figure, _as_text(old.get(figure)), _as_text(new.get(figure)), model, thing)


def _added_or_removed(subject: str, kind: str, about: str, thing: str | None, *, came: bool) -> Change:
    return Change(subject, kind, None if came else about, about if came else None, None, thing)


def _fields(thing: object, *names: str) -> dict[str, Any]:
    return {name: getattr(thing, name) for name in names}


def _unit_summary(unit: Unit) -> str:
    about, model = [unit.kind, f"{unit.cost} points"], unit.models[0]
    if unit.exp:
        about.append(f"{unit.exp} Exp")
    if raised := [f"{stat} {value}" for stat, value in model.stats.items() if model.raised(stat)]:
        about.append(f"now {', '.join(raised)}")
    return ", ".join([*about, *unit.traits])


def unit_changes(old: Unit | None, new: Unit | None) -> Iterator[Change]:
    if old is None or new is None:
        for unit in filter(None, (old, new)):
            yield _added_or_removed(unit.name, "unit", _unit_summary(unit), unit.id, came=old is None)
        return
    for figure in UNIT_FIGURES:
        if (before := getattr(old, figure)) != (after := getattr(new, figure)):
            yield Change(new.name, figure, _as_text(before), _as_text(after), None, new.id)
    if old.note != new.note:
        yield Change(new.name, "note", old.note, new.note, None, new.id)
    if old.counters is not new.counters:
        yield from _changed_figures(new.name, new.id, old.counters, new.counters)
    if old.computed is not new.computed:
        yield from _changed_figures(new.name, new.id, old.computed, new.computed)
    if old.army_id != new.army_id:
        yield Change(new.name, "army", old.army, new.army, None, new.id)
    if len(old.choices) != len(new.choices):
        yield Change(new.name, "open choices", len(old.choices), len(new.choices), None, new.id)
    if old.models is not new.models:
        yield from _model_changes(old, new)


def _model_changes(old: Unit, new: Unit) -> Iterator[Change]:
    def figures(model: Model | None) -> Figures:
        if model is None:
            return {}
        found = {**model.stats, **_fields(model, "count", "weapons", "shield")}
        return {**found, "name": model.name} if new.kind == "troop" else found

    olds, news = {model.id: model for model in old.models}, {model.id: model for model in new.models}
    for key, model in (olds | news).items():
        which = model.name if len(new.models) > 1 else None
        yield from _changed_figures(new.name, new.id, figures(olds.get(key)), figures(news.get(key)), which)


def _army_changes(old: Army | None, new: Army | None) -> Iterator[Change]:
    if old and new:
        shown = "name", "faction", "player", "note"
        if len(old.choices) != len(new.choices):
            yield Change(new.name, "open choices", len(old.choices), len(new.choices), None, new.id)
        if old.retired != new.retired:
            yield Change(new.name, "status", STATUS[old.retired], STATUS[new.retired], None, new.id)
        yield from _changed_figures(
            new.name, new.id, _fields(old, *shown) | old.figures(), _fields(new, *shown) | new.figures()
        )
    elif army := old or new:
        about = ", ".join(["army", *(f"{figure} {value}" for figure, value in army.figures().items())])
        yield _added_or_removed(army.name, "army", about, army.id, came=old is None)


def _scoring_changes(old: Battle, new: Battle) -> Iterator[Change]:
    """Whose battle it was, and what the same result is worth. Another result shows as that."""
    before = {army.id: (army, side) for side in old.sides for army in side.armies}
    for side in new.sides:
        for army in (army for army in side.armies if army.id in before):
            old_army, old_side = before[army.id]
            if old_army.player_id != army.player_id:
                yield Change(new.name, "player", old_army.player, army.player, army.name, new.id)
            points = [one.army_points.get(army.id, one.league_points) for one in (old_side, side)]
            if (old.status, old_side.won) == (new.status, side.won) and points[0] != points[1]:
                yield Change(new.name, "league points", points[0], points[1], army.name, new.id)
            was, now = ({**one.tallies.get(army.id, {}), **one.columns.get(army.id, {})} for one in (old_side, side))
            yield from _changed_figures(new.name, new.id, was, now, army.name)


def _line_figures(line: Fielded) -> Figures:
    wounds_left = sum(map(sum, line.health.values()))
    return {
        "wounds inflicted": line.wounds,
        "models lost": sum(line.lost.values()),
        "Wounds left": wounds_left,
        **line.tallies,
    }


def _agreement_text(battle: Battle) -> str:
    return ", ".join([agreement_in_words(battle) or "unconfirmed", *(["on hold"] if battle.on_hold else [])])


def _season_changes(old: Season | None, new: Season | None) -> Iterator[Change]:
    if (season := new or old) is None:
        return
    if not (old and new):
        yield _added_or_removed(season.name, "season", f"from {season.begun}", season.id, came=old is None)
    else:
        shown = "name", "begun", "ended"
        yield from _changed_figures(season.name, season.id, _fields(old, *shown), _fields(new, *shown))
    if (old.champion_ids if old else ()) != (new.champion_ids if new else ()):
        before, after = (listed(one.champions, "and") if one else "" for one in (old, new))
        yield Change(season.name, "champions", before or None, after or None, None, season.id)


def _award_changes(old: Award | None, new: Award | None) -> Iterator[Change]:
    before, after = (award.points if award else None for award in (old, new))
    if (award := new or old) and before != after:
        yield Change(award.army, "league points awarded", before, after, None, award.army_id)


def _without_cancelling_pairs(changes: Iterable[Change]) -> list[Change]:
    """One award may go and its like come, as when another copy's entry counts in place of this copy's."""
    left: list[Change] = []
    for change in changes:
        if (opposite := replace(change, before=change.after, after=change.before)) in left:
            left.remove(opposite)
        else:
            left.append(change)
    return left


def _battle_changes(old: Battle | None, new: Battle | None) -> Iterator[Change]:
    if not (old and new):
        for battle in filter(None, (old, new)):
            yield _added_or_removed(battle.name, "battle", battle.result, battle.id, came=old is None)
        return
    if (old.result, old.name, old.date, old.points) != (new.result, new.name, new.date, new.points):
        shown = "name", "date", "points", "result"
        yield from _changed_figures(new.name, new.id, _fields(old, *shown), _fields(new, *shown))
    if old.sides != new.sides:
        yield from _scoring_changes(old, new)
    if old.season != new.season:
        yield Change(new.name, "counts in", old.season or "no season", new.season or "no season", None, new.id)
    if (old.agreement, old.on_hold, old.ruling) != (new.agreement, new.on_hold, new.ruling):
        yield Change(new.name, "report", _agreement_text(old), _agreement_text(new), None, new.id)
    before = {line.unit.id: line for line in old.units}
    for line in new.units:
        was = before.get(line.unit.id)
        if was and (was.wounds, was.lost, was.health, was.tallies) != (
            line.wounds,
            line.lost,
            line.health,
            line.tallies,
        ):
            zeros = dict.fromkeys((*was.tallies, *line.tallies), 0)
            yield from _changed_figures(
                new.name, new.id, {**zeros, **_line_figures(was)}, {**zeros, **_line_figures(line)}, line.unit.name
            )


def _rule_changes(old: RuleSet | None, new: RuleSet | None) -> Iterator[Change]:
    if old and new:
        yield from _changed_figures("Rules", None, for_comparing(as_data(old)), for_comparing(as_data(new)))


def _item_changes(old: Item | None, new: Item | None) -> Iterator[Change]:
    def figures(item: Item) -> Figures:
        return {**item.stats, **_fields(item, "kind", "cost", "tags", "weapons", "shield", "range", "damage", "text")}

    if old and new:
        yield from _changed_figures(new.name, None, figures(old), figures(new))
    elif item := old or new:
        yield _added_or_removed(item.name, "item", f"{item.kind}, {item.cost} points", None, came=old is None)


def _compare_keys(
    compare: Compare[T], old: Mapping[str, T | None], new: Mapping[str, T], keys: Iterable[str]
) -> list[Change]:
    found: list[Change] = []
    for key in keys:
        before, after = old.get(key), new.get(key)
        if before is not after and before != after:
            found += compare(before, after)
    return found


def trial_changes(projection: Projection, trial: Trial) -> tuple[Change, ...]:
    def moved_in(store: Versions[T], compare: Compare[T]) -> list[Change]:
        before = trial.before[store]
        return _compare_keys(compare, before, store.now, before)

    world = projection.world
    return (
        *moved_in(world.seasons, _season_changes),
        *_without_cancelling_pairs(moved_in(world.awards, _award_changes)),
        *moved_in(world.rule_sets, _rule_changes),
        *moved_in(world.items, _item_changes),
        *moved_in(world.armies, _army_changes),
        *moved_in(world.battles, _battle_changes),
        *moved_in(world.units, unit_changes),
    )


def fielded_changes(old: Battle, new: Battle) -> Iterator[Change]:
    """How the units that are in two accounts of a battle differ in what they played with."""
    before = {line.unit.id: line.unit for line in old.units}
    for unit in (line.unit for line in new.units):
        was = before.get(unit.id)
        if was and _played_with(was) != _played_with(unit):
            left_out = (*NOT_PLAYED_WITH, *was.counters, *unit.counters, *was.computed, *unit.computed)
            yield from (change for change in unit_changes(was, unit) if change.figure not in left_out)


def _played_with(unit: Unit) -> object:
    return unit.cost, unit.abilities, unit.traits, unit.models


def battles_with_changed_lists(projection: Projection, trial: Trial) -> tuple[str, ...]:
    """The names of those whose lists the entries on trial give other figures, in the order of play."""
    battles = projection.world.battles
    moved = [(old, battles.now[key]) for key, old in trial.before[battles].items() if old and key in battles.now]
    touched = [new for old, new in moved if old.units != new.units and any(fielded_changes(old, new))]
    return tuple(battle.name for battle in sorted(touched, key=lambda battle: battles.first_position(battle.id)))


def _compare_sequences(compare: Compare[WithId], before: Sequence[WithId], after: Sequence[WithId]) -> list[Change]:
    # States of one campaign share most of their values, in the same places.
    differs = list(map(is_not, before, after))
    old = {thing.id: thing for thing in (*compress(before, differs), *before[len(differs) :])}
    new = {thing.id: thing for thing in (*compress(after, differs), *after[len(differs) :])}
    return _compare_keys(compare, old, new, old | new)


def diff(before: State, after: State) -> tuple[Change, ...]:
    """Every figure that differs between two states of a campaign."""
    found = list(_rule_changes(before.rules, after.rules)) if before.rules is not after.rules else []
    if before.catalogue != after.catalogue:
        old = {item_key(item): item for item in before.catalogue}
        new = {item_key(item): item for item in after.catalogue}
        found += _compare_keys(_item_changes, old, new, old | new)
    found += _compare_sequences(_season_changes, before.seasons, after.seasons)
    found += _without_cancelling_pairs(_compare_sequences(_award_changes, before.awards, after.awards))
    found += _compare_sequences(_army_changes, before.armies, after.armies)
    found += _compare_sequences(_battle_changes, before.battles, after.battles)
    found += _compare_sequences(unit_changes, before.units, after.units)
    return tuple(found)
