"""What an entry says now, part by part, and which of its parts an amendment replaces."""

from collections.abc import Callable, Iterator, Sequence

from warledger import events as ev
from warledger._engine.context import Context, Original
from warledger._engine.projection import Projection
from warledger._features.corrections import amendments
from warledger._features.deciders import ACTIONS, WAYS_BACK
from warledger._file.lines import Record
from warledger._history.battles import battle_in, battles_in
from warledger._history.ids import with_aliases
from warledger._history.parts import Events, Parts, correction_in, without_waivers
from warledger._history.when import When
from warledger._values.errors import InputError
from warledger._values.history import Ref
from warledger.actions import AnyAction
from warledger_rules.values import counted


def actions_of(projection: Projection, ref: Ref) -> tuple[AnyAction, ...]:
    """The way back from an entry to the actions that say what it says now."""
    record = projection.stating_entry(ref)
    number = projection.order.refs[record.id]
    if number == 1:
        raise InputError("the first entry starts the campaign, and no action records it")
    if correction_in(record):
        raise InputError(f"#{number} is a correction, so it can be undone but not amended")
    context = Context(projection)
    parts = _current_parts(projection, record)
    return tuple(WAYS_BACK[type(projection.features.main_event(part))](context, part) for part in parts)


def part_to_amend(projection: Projection, ref: Ref, fits: Callable[[ev.Event], bool]) -> Original:
    """Of a batch, the first whose first event fits."""
    record = amendments.original(projection, ref)
    parts = _current_parts(projection, record)
    index = next((index for index, part in enumerate(parts) if fits(part[0])), 0)
    return Original(record, index, parts[index])


def parts_to_replace(
    projection: Projection, original: Record, asked: Sequence[AnyAction], when: When
) -> Iterator[tuple[Original, AnyAction]]:
    """An action that is given back as it came is left out, so that it is not held to today's catalogue and names."""
    current = _current_parts(projection, original)
    paired = _action_for_each_part(projection, original, current, asked)
    from_a_file = ACTIONS[type(asked[0])].is_correction
    as_they_are = () if from_a_file else actions_of(projection, original.id)
    for index, action in paired.items():
        about = ACTIONS[type(action)]
        is_stale = about.sums_up_others or (about.stores_its_day and when)
        if from_a_file or action != as_they_are[index] or is_stale:
            yield Original(original, index, current[index]), action


def _action_for_each_part(
    projection: Projection, original: Record, current: Parts, asked: Sequence[AnyAction]
) -> dict[int, AnyAction]:
    """Which part each action replaces: all of them in turn, or the only one of its kind."""
    ref = projection.order.refs[original.id]
    kinds = [projection.features.kind_of(part) for part in current]
    if len(asked) == 1 and len(current) > 1:
        fitting = [index for index, kind in enumerate(kinds) if kind in ACTIONS[type(asked[0])].kinds]
        if len(fitting) == 1:
            return {fitting[0]: asked[0]}
    if len(asked) != len(current):
        text = f"#{ref} has {counted(len(current), 'action')}, and it is not clear which is being amended"
        raise InputError(text, hint="Give one action for each, in turn, or undo it.")
    for kind, action in zip(kinds, asked, strict=True):
        about = ACTIONS[type(action)]
        if kind not in about.kinds and not about.is_correction:
            wanted = about.kinds[0]
            raise InputError(
                f"#{ref} is of kind {kind}, and cannot be amended into one of kind {wanted}. Undo it instead"
            )
    return dict(enumerate(asked))


def _current_parts(projection: Projection, record: Record) -> Parts:
    """What each part says now. One that only repeats another copy's entry is given as it was stated."""
    order, features = projection.order, projection.features
    current = map(without_waivers, order.parts(record))
    stated = map(without_waivers, order.corrections.parts(record))
    return tuple(
        _with_battles_set_aside(projection, part, as_stated)
        if part and not features.type_of(part).is_preamble
        else as_stated
        for part, as_stated in zip(current, stated, strict=True)
    )


def _with_battles_set_aside(projection: Projection, current: Events, stated: Events) -> Events:
    """A battle that repeats another copy's must keep its id through an amendment, or the answer would lose it."""
    set_aside = {fact.battle for fact in projection.order.repeats if fact.battle}
    battles = battles_in(stated) if set_aside else ()
    if set_aside.isdisjoint(battle.begun.battle for battle in battles):
        return current
    aliases = {old: new for old, new in projection.order.duplicates.aliases.items() if old not in set_aside}
    accounts = (battle_in(current, battle.begun.battle) or with_aliases(battle.events, aliases) for battle in battles)
    return tuple(event for account in accounts for event in account)
