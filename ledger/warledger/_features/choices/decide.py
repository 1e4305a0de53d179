"""From the picks for open choices to their events, and back."""

from collections.abc import Sequence

from warledger import actions
from warledger import events as ev
from warledger._engine.context import Context, Decisions
from warledger._features.choices.evolve import outcome_of
from warledger._features.rolls.stores import ROLL_BOOKS, OpenChoice
from warledger._values.errors import Problem, Refusal
from warledger._values.names import suggestion
from warledger._values.state import Holder
from warledger_rules.game import Game
from warledger_rules.values import find_name


def open_choices(context: Context, holder: Holder) -> list[OpenChoice]:
    """An amendment's original may have waited for a cause that came later."""
    found = list(ROLL_BOOKS.before(context.world, holder.id, context.position).choices)
    occasions = [event.occasion for event in context.original_events if isinstance(event, ev.OptionChosen)]
    if occasions and not found:
        books = (version.value for version in ROLL_BOOKS.versions(context.world).past.get(holder.id, ()))
        found = next(
            filter(None, ([one for one in book.choices if one.pending.occasion in occasions] for book in books)), []
        )
    return sorted(found, key=lambda choice: choice.pending.occasion not in occasions)


def _spellings(game: Game, picks: Sequence[str]) -> list[list[str]]:
    """A trait that the player names may be given whole, as in "Skill: Dodge"."""
    trait, colon, own_name = (part.strip() for part in picks[0].partition(":"))
    known = find_name(trait, game.traits)
    if colon and known and game.traits[known].named:
        return [[known, own_name, *picks[1:]], [own_name, *picks[1:]], list(picks)]
    return [list(picks)]


def option_events(context: Context, holder: Holder, picks: Sequence[str]) -> list[ev.Event]:
    """Each pick goes to the first choice that has it as an option, or else to the first that takes any name."""
    still_open, events = open_choices(context, holder), list[ev.Event]()
    book = ROLL_BOOKS.get(context.world, holder.id)
    battle = (
        _battle_with_rolls_to_make(context, holder) if book.due and not (context.when or context.amending) else None
    )
    battle = next(
        (one.battle for one in context.original_events if isinstance(one, ev.OptionChosen) and not context.when), battle
    )
    while picks:
        choice, used, picks = _first_to_take(context, holder, still_open, picks)
        still_open.remove(choice)
        events.append(ev.OptionChosen(holder.id, choice.pending.occasion, choice.shown.about, tuple(used), battle))
    return events


def _battle_with_rolls_to_make(context: Context, holder: Holder) -> str | None:
    """The latest battle, if the holder has still to roll for it. Those rolls must then see what is chosen now."""
    order = context.projection.order
    battles = (due.battle for due in ROLL_BOOKS.get(context.world, holder.id).due if due.battle)
    return next((battle for battle in battles if order.anchors.get(battle) == order.latest_anchor), None)


def _first_to_take(
    context: Context, holder: Holder, choices: Sequence[OpenChoice], picks: Sequence[str]
) -> tuple[OpenChoice, Sequence[str], Sequence[str]]:
    """The choice, the picks that it uses, and those that are left."""
    faults = []
    for choice in sorted(choices, key=lambda choice: choice.shown.kind == "name"):
        spellings = _spellings(context.game, picks)
        for typed in spellings[1:2] or spellings if choice.shown.kind == "name" else spellings:
            outcome = outcome_of(context.world, context.game, holder, choice, typed, context.position)
            if outcome.picks and not outcome.fault:
                return choice, outcome.picks, typed[len(outcome.picks) :]
            faults.append(outcome.fault or outcome.error)
    options = [option for choice in choices for option in choice.shown.options]
    cause = next(filter(None, faults), "it has no other choice open")
    hint = "" if find_name(picks[0], options) else suggestion(picks[0], options).strip()
    rule = choices[0].pending.occasion.rule if choices else ""
    raise Refusal(Problem(f"{holder.name} cannot choose {picks[0]}: {cause}", rule=rule), hint=hint)


def _back_to_choose(context: Context, events: Sequence[ev.OptionChosen]) -> actions.Choose:
    return actions.Choose(
        context.projection.label(events[0].holder), [pick for event in events for pick in event.picks]
    )


DECISIONS = Decisions({}, {ev.OptionChosen: _back_to_choose})
