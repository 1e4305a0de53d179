"""What choosing an option does, and keeping the open choices true."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.event_types import EventType, Feature, Names
from warledger._engine.world import END, World, conflict
from warledger._features.choices import pending
from warledger._features.formulas.scope import Scope
from warledger._features.formulas.stores import PLAYED
from warledger._features.formulas.subjects import Subject
from warledger._features.promotions.lineage import heir_or_holder
from warledger._features.rolls.stores import ROLL_BOOKS, OpenChoice, RecordedOption
from warledger._features.traits import effects
from warledger._history.declared import Place, Repeatable
from warledger._history.slots import Slot
from warledger._values.history import Conflict
from warledger._values.state import Holder
from warledger_rules import outcomes
from warledger_rules.game import Game
from warledger_rules.outcomes import RollOutcome
from warledger_rules.values import Breach, listed


def outcome_of(
    world: World, game: Game, holder: Holder, choice: OpenChoice, picks: Sequence[str], position: int = END
) -> RollOutcome:
    """It is read by the rules of the day on which it is made, so a trait that has been added since can be picked."""
    waiting = choice.pending
    scope = Scope(world, PLAYED.get(world, waiting.occasion.battle or ""), game=game, position=position)
    return outcomes.outcome(
        game, waiting.effect, Subject(scope, holder), (), picks, label=waiting.label, local=waiting.local, defers=True
    )


def _open_choice(world: World, holder: str, event: ev.OptionChosen) -> OpenChoice | None:
    fitting = (one for one in ROLL_BOOKS.get(world, holder).choices if one.pending.occasion == event.occasion)
    return next((one for one in fitting if one.shown.about == event.about), None)


def _apply(world: World, holder: Holder, choice: OpenChoice, outcome: RollOutcome, origin: effects.Origin) -> None:
    """One that cannot be applied leaves the choice open."""
    if not effects.why_not_applied(world, holder, outcome):
        pending.close(world, holder.id, choice)
    effects.apply(world, world.now(holder.id), outcome, origin)


def _origin(choice: OpenChoice, ref: int, entry: str, text: str, lead: str) -> effects.Origin:
    waiting = choice.pending
    occasion = waiting.occasion
    return effects.Origin(
        ref,
        entry,
        occasion.rule,
        text,
        lead,
        occasion.battle,
        is_chosen=True,
        occasion=occasion,
        serials=waiting.serials,
    )


def _choose(world: World, holder: Holder, choice: OpenChoice, recorded: RecordedOption) -> None:
    picks = recorded.event.picks
    lead = f"{holder.name} cannot choose {listed(picks, 'and')}"
    origin = _origin(choice, recorded.ref, recorded.entry, f"Chosen for {choice.pending.label}", lead)
    outcome = outcome_of(world, world.game, holder, choice, picks)
    if obstacle := outcome.first_obstacle:
        origin.note_conflict(world, "no choice", obstacle, holder, stands=False)
    else:
        _apply(world, holder, choice, outcome, origin)


def _option_chosen(world: World, event: ev.OptionChosen) -> None:
    if (holder := heir_or_holder(world, event.holder)) is None:
        return
    recorded, book = RecordedOption(world.slot.ref, world.slot.id, event), ROLL_BOOKS.get(world, holder.id)
    if choice := _open_choice(world, holder.id, event):
        _choose(world, holder, choice, recorded)
    else:
        ROLL_BOOKS.put(world, holder.id, replace(book, early_choices=(*book.early_choices, recorded)))


def apply_those_waiting(world: World, start: int) -> bool:
    """Makes each choice that a correction had put before its cause. Returns whether anything was applied."""
    if not ROLL_BOOKS.versions(world).now:
        return False
    has_applied = False
    for holder in (*world.armies_changed_since(start), *world.units_changed_since(start)):
        if not (book := ROLL_BOOKS.get(world, holder)).choices:
            continue
        for early in book.early_choices:
            if choice := _open_choice(world, holder, early.event):
                book, has_applied = ROLL_BOOKS.get(world, holder), True
                ROLL_BOOKS.put(
                    world,
                    holder,
                    replace(book, early_choices=tuple(one for one in book.early_choices if one is not early)),
                )
                _choose(world, world.now(holder), choice, early)
        old = world.units.before(holder, start) or world.armies.before(holder, start)
        if old and old.traits != world.now(holder).traits:
            has_applied |= _refresh(world, holder)
    return has_applied


def _refresh(world: World, holder: str) -> bool:
    """Each shows the options that are left. One that no longer has any choice in it is applied, or lapses."""
    has_applied = False
    for choice in ROLL_BOOKS.get(world, holder).choices:
        now, open_now = world.now(holder), ROLL_BOOKS.get(world, holder).choices
        outcome = outcome_of(world, world.game, now, choice, ())
        if outcome.deferred:
            shown = pending.as_shown(choice.pending, outcome.deferred[0].question)
            pending.set_choices(
                world, holder, [replace(one, shown=shown) if one is choice else one for one in open_now]
            )
        elif not outcome.error and any(one is choice for one in open_now):
            pending.close(world, holder, choice)
            label, has_applied = choice.pending.label, True
            if not outcome.fault:
                effects.apply(
                    world, world.now(holder), outcome, _origin(choice, world.slot.ref, world.slot.id, label, label)
                )
    return has_applied


def follow_rule_change(world: World) -> None:
    for holder in list(ROLL_BOOKS.versions(world).now):
        _refresh(world, holder)


def _never_open(world: World, _: Sequence[Slot]) -> Iterator[Conflict]:
    """The choices that are still waiting for their cause when the history ends."""
    for holder, book in ROLL_BOOKS.versions(world).now.items():
        for early in book.early_choices:
            event, now = early.event, world.now(holder)
            text = f"{now.name} chose {listed(event.picks, 'and')}, and has no such choice to make"
            yield conflict(early.ref, early.entry, "unreached", Breach(event.occasion.rule, text), now, stands=False)


def _summarise(names: Names, events: Sequence[ev.Event]) -> str:
    chosen = [event for event in events if isinstance(event, ev.OptionChosen)]
    return f"{names.name(chosen[0].holder)} chose {listed((pick for one in chosen for pick in one.picks), 'and')}"


FEATURE = Feature(
    {
        ev.OptionChosen: EventType(
            kind="choice",
            apply=_option_chosen,
            describe=lambda names, event: _summarise(names, [event]),
            summarise=_summarise,
            takes_date=True,
            place=Place.ROLL,
            follows=lambda event: event.battle,
            repeatable=Repeatable(
                lambda event: [
                    ("option", event.holder, event.occasion, event.about),
                    ("picks", event.holder, event.picks),
                ],
                "make the same choice",
                effect=lambda event: (event.holder, event.picks),
                conflicts_by_itself=True,
            ),
            stands_alone=True,
        )
    },
    at_the_end=_never_open,
)
