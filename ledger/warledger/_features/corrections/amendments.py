"""Making one action's new events stand in for its old ones. What they create keeps its id, so later entries follow."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import get_args

from warledger import events as ev
from warledger._engine.context import Context
from warledger._engine.projection import Projection
from warledger._file.lines import Record
from warledger._history import reports
from warledger._history.battles import battle_in, battle_name, battles_in
from warledger._history.declared import Created, ThingKind, created_by
from warledger._history.ids import with_aliases
from warledger._history.parts import Events, correction_in
from warledger._values.errors import InputError, Problem
from warledger._values.history import Ref
from warledger_rules.values import listed, name_key

MOST_NAMED = 12


def original(projection: Projection, ref: Ref) -> Record:
    """The entry that an amendment of `ref` points at."""
    record, order = projection.stating_entry(ref), projection.order
    number = order.refs[record.id]
    if number == 1:
        raise InputError("the first entry cannot be amended. To change its rules, set them from the start")
    if correction_in(record):
        raise InputError(f"#{number} is a correction, so it can be undone but not amended")
    if record.id in order.corrections.undone:
        raise InputError(f"#{number} is undone. Redo it before amending it")
    if not order.events(record):
        kept = next((f"#{order.refs[one.entry]}" for fact, one in order.repeats.items() if fact.entry == record.id), "")
        raise InputError(
            f"#{number} repeats an entry from another copy. Amend {kept or 'that one'}, or say that both happened"
        )
    return record


def with_original_ids(context: Context, events: Events) -> Events:
    """The new events under the original's ids. What the context has noted of them is given those ids too."""
    old = context.original_events
    old_battles, new_battles = battles_in(old), battles_in(events)
    is_one_of_a_season = len(old_battles) > 1 and len(new_battles) == 1
    aliases = _Pairing(context, events, must_all_be_old=is_one_of_a_season).aliases()
    context.places |= {aliases[unit]: where for unit, where in context.places.items() if unit and unit in aliases}
    context.listed = {aliases.get(unit, unit): sheet for unit, sheet in context.listed.items()}
    context.breaches = [new._replace(unit=with_aliases(new.unit, aliases)) for new in context.breaches]
    events = with_aliases(events, aliases)
    _check_duplicates_are_unchanged(context, events)
    if is_one_of_a_season:
        amended = with_aliases(new_battles[0].begun.battle, aliases)
        season = (events if battle.begun.battle == amended else battle.events for battle in old_battles)
        events = tuple(event for battle in season for event in battle)
    # Other entries may rely on a player who joined here, whether or not this army is still theirs.
    joining = {event.player for event in events if isinstance(event, ev.PlayerJoined)}
    return (*(event for event in old if isinstance(event, ev.PlayerJoined) and event.player not in joining), *events)


def _check_duplicates_are_unchanged(context: Context, events: Events) -> None:
    """Another copy's report may count in place of one battle of this entry, so changing that here would do nothing."""
    order, old = context.projection.order, context.original_events
    for fact, kept in order.repeats.items() if context.amending else ():
        was, now = battle_in(old, fact.battle), battle_in(events, fact.battle)
        if was and now and Counter(was) != Counter(now):
            name = battle_name(reports.opening_of(was))
            raise InputError(f"{name} counts once with #{order.refs[kept.entry]}, from another copy. Amend that one")


class _Pairing:
    """Pairs what the amendment creates with what the original did: by name or `matches`, then by elimination."""

    def __init__(self, context: Context, new: Events, *, must_all_be_old: bool) -> None:
        old, declarations = context.original_events, context.projection.order.declarations
        self._old, self._new = list(created_by(old, declarations)), list(created_by(new, declarations))
        self._renamed = {name_key(before): name_key(after) for before, after in context.matches.items()}
        openings = [event for event in (*old, *new) if isinstance(event, ev.BattleBegun)]
        self._dates: dict[str, object] = {begun.battle: begun.date for begun in openings}
        self._dates_and_sides = {begun.battle: (begun.date, reports.opponents_in(begun)) for begun in openings}
        self._must_all_be_old = must_all_be_old
        self._aliases: dict[str, str] = {}

    def aliases(self) -> Mapping[str, str]:
        """The old id for each new one. Owners are paired first, since a thing is paired within its owner."""
        for kind in get_args(ThingKind):
            olds = self._with_units_moved() if kind == "unit" else [thing for thing in self._old if thing.kind == kind]
            old_by_owner, new_by_owner = defaultdict(list), defaultdict(list)
            for thing in olds:
                old_by_owner[thing.owner].append(thing)
            for thing in self._new:
                if thing.kind == kind:
                    new_by_owner[self._old_id(thing.owner)].append(thing)
            for owner, news in new_by_owner.items():
                self._pair(kind, old_by_owner[owner], news)
        return self._aliases

    def _old_id(self, thing: str) -> str:
        return self._aliases.get(thing, thing)

    def _new_name(self, old: Created) -> str:
        """It is empty for one that is said to be gone."""
        return self._renamed.get(name_key(old.name), name_key(old.name))

    def _with_units_moved(self) -> list[Created]:
        """The original's units, with one that the amendment puts in one other army listed under that army."""
        armies = defaultdict(list)
        for unit in self._new:
            if unit.kind == "unit":
                armies[name_key(unit.name)].append(self._old_id(unit.owner))
        units = [thing for thing in self._old if thing.kind == "unit"]
        times = Counter(map(self._new_name, units))
        for index, unit in enumerate(units):
            name = self._new_name(unit)
            if times[name] == 1 and len(armies[name]) == 1:
                units[index] = unit._replace(owner=armies[name][0])
        return units

    def _pair(self, kind: ThingKind, olds: Sequence[Created], news: Sequence[Created]) -> None:
        # Battles of one name are told apart by their dates and sides, where those agree.
        for dates in (self._dates_and_sides, self._dates, {}):
            waiting = defaultdict(list)
            for old in olds:
                waiting[self._new_name(old), dates.get(old.id)].append(old.id)
            for new in news:
                if same := waiting[name_key(new.name), dates.get(new.id)]:
                    if self._must_all_be_old and len(same) > 1:
                        text = f"that entry has {len(same)} battles called {new.name}, and this could be any of them"
                        raise InputError(text, hint="Amend the entry from a file that has all of its battles.")
                    self._aliases[new.id] = same.pop(0)
            unpaired = {old for ids in waiting.values() for old in ids}
            olds = [old for old in olds if old.id in unpaired]
            news = [new for new in news if new.id not in self._aliases]
        olds = [old for old in olds if self._new_name(old)]
        if kind == "player":
            return  # Another name is another person.
        if len(olds) == len(news) == 1:
            self._aliases[news[0].id] = olds[0].id
        elif news and (olds or self._must_all_be_old):
            had = listed((old.name for old in olds[:MOST_NAMED]), "and")
            text = f"which {kind} was {listed(new.name for new in news)}? The original has {had}"
            hint = "Match each old name to its new one, or to nothing if it is gone."
            raise InputError(Problem(text, option="match"), hint=hint)
