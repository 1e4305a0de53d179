"""From rank choices to their events, and back."""

import re
from collections.abc import Sequence
from typing import NamedTuple, cast, get_args

from warledger import actions
from warledger import events as ev
from warledger._engine.context import ActionType, Context, Decisions
from warledger._features.choices.decide import open_choices, option_events
from warledger._input import scalars
from warledger._values.errors import InputError, Problem, Refusal
from warledger._values.names import suggestion
from warledger._values.state import Unit
from warledger_rules import ranks
from warledger_rules.values import ABILITY, Choice, ChoiceKind, find_name

AMOUNT = re.compile(r"^\+\d+\s*|\s*\+\d+$")  # As in "+2 LD" or "LD +2".


class Chooser(NamedTuple):
    """A troop that is choosing, which may be one that is only now being enlisted."""

    id: str
    name: str
    faction: str
    choices: Sequence[Choice]


class MatchedPick(NamedTuple):
    choice: Choice
    option: str


def _choose(context: Context, action: actions.Choose) -> Sequence[ev.Event]:
    holder = (
        context.then(context.holder(action.unit)) if context.has_army(action.unit) else context.unit_then(action.unit)
    )
    typed = [scalars.name(pick) for pick in action.picks]
    if (
        typed
        and open_choices(context, holder)
        and not _pick(context, typed[0], _of_troop_ranks(holder.choices), any_name=False)
    ):
        return option_events(context, holder, typed)
    if not isinstance(unit := holder, Unit):
        lead = "nothing was chosen" if holder.choices else "there is nothing to choose"
        raise InputError(f"{lead}. {_open_choices(holder.name, holder.choices)}")
    if context.amending and not unit.choices:
        # The original may have waited for a rank that came later.
        unit = next((version.value for version in context.world.units.past[unit.id] if version.value.choices), unit)
    if not action.picks:
        raise InputError(f"nothing was chosen. {_open_choices(unit.name, unit.choices)}")
    chooser = Chooser(unit.id, unit.name, context.faction(unit), _of_troop_ranks(unit.choices))
    return picks(context, chooser, action.picks, any_name=action.kind == ABILITY)


def _of_troop_ranks(choices: Sequence[Choice]) -> list[Choice]:
    return [choice for choice in choices if choice.kind in get_args(ChoiceKind)]


def _open_choices(name: str, choices: Sequence[Choice]) -> str:
    if not choices:
        return f"{name} has no choice open."
    return f"{name} can choose {', and '.join(choice.text for choice in choices)}."


def picks(context: Context, troop: Chooser, wanted: Sequence[str], *, any_name: bool) -> list[ev.RankChosen]:
    """Each uses up the first open choice that offers it. With `any_name`, an ability need not be in the catalogue."""
    still_open, events = list(troop.choices), []
    for text in map(scalars.name, wanted):
        pick = _pick(context, text, still_open, any_name=any_name)
        if pick is None:
            raise _not_offered(context, troop._replace(choices=still_open), text)
        still_open.remove(pick.choice)
        events.append(ev.RankChosen(troop.id, pick.choice.rank, cast("ChoiceKind", pick.choice.kind), pick.option))
        if pick.choice.kind == ABILITY and (item := context.catalogue.item(text)):
            ban = context.game.gear.banned(item, troop.faction)
            context.breach(ban, f"{troop.name} cannot choose {text}", unit=troop.id)
    return events


def _pick(context: Context, text: str, choices: Sequence[Choice], *, any_name: bool) -> MatchedPick | None:
    stat, item = context.game.stat(AMOUNT.sub("", text)), context.catalogue.item(text)
    for choice in choices:
        if option := find_name(stat or text, choice.options):
            return MatchedPick(choice, option)
    of_an_ability = next((choice for choice in choices if choice.kind == ABILITY), None)
    if of_an_ability and item and item.kind == ABILITY:
        return MatchedPick(of_an_ability, item.name)
    if of_an_ability and any_name and not stat and not item:
        return MatchedPick(of_an_ability, text)
    return None


def _not_offered(context: Context, troop: Chooser, text: str) -> Refusal:
    known = [*(option for choice in troop.choices for option in choice.options), *context.catalogue.names(ABILITY)]
    hint, option = _open_choices(troop.name, troop.choices), ""
    if not find_name(text, known):
        hint += suggestion(text, known)
    if any(choice.kind == ABILITY for choice in troop.choices):
        hint += (
            f" For {context.game.groups[ABILITY].singular} that is not in the catalogue, give its kind as {ABILITY}."
        )
        option = "kind"
    where = context.places.get(troop.id, "")
    return Refusal(Problem(f"{troop.name} cannot choose {text}", where, ranks.CHOICE_RULE, option), hint=hint)


def _back_to_choose(context: Context, events: Sequence[ev.RankChosen]) -> actions.Choose:
    has_an_ability = any(event.kind == ABILITY for event in events)
    unit = context.projection.label(events[0].unit)
    return actions.Choose(unit, [event.pick for event in events], ABILITY if has_an_ability else None)


DECISIONS = Decisions({actions.Choose: ActionType(_choose, ("choice",))}, {ev.RankChosen: _back_to_choose})
