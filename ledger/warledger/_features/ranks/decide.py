"""From rank choices and promotions to their events, and back."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from warledger import actions
from warledger import events as ev
from warledger._engine.context import ActionType, Context, Decisions, which_model
from warledger._features.ranks.survivors import RULE as SURVIVOR_RULE
from warledger._history.ids import new_id
from warledger._input import scalars
from warledger._values.errors import InputError, Problem, Refusal
from warledger._values.names import suggestion
from warledger._values.state import Model, Unit
from warledger_rules import gear, troops
from warledger_rules.values import Choice, among

AMOUNT = re.compile(r"^\+\d+\s*|\s*\+\d+$")  # As in "+2 LD" or "LD +2".


class Chooser(NamedTuple):
    """A troop that is choosing, which may be one that is only now being enlisted."""

    id: str
    name: str
    faction: str
    choices: Sequence[Choice]


class Pick(NamedTuple):
    choice: Choice
    option: str


def _choose(context: Context, action: actions.Choose) -> list[ev.RankChosen]:
    unit = context.unit_then(action.unit)
    if context.amending and not unit.choices:
        # The original may have waited for a rank that came later.
        unit = next((version.value for version in context.world.units.past[unit.id] if version.value.choices), unit)
    if not action.picks:
        raise InputError(f"nothing was chosen. {_open_choices(unit.name, unit.choices)}")
    chooser = Chooser(unit.id, unit.name, context.faction(unit), unit.choices)
    return picks(context, chooser, action.picks, any_hsa=action.kind == "hsa")


def _open_choices(name: str, choices: Sequence[Choice]) -> str:
    if not choices:
        return f"{name} has no choice open."
    return f"{name} can choose {', and '.join(choice.text for choice in choices)}."


def picks(context: Context, troop: Chooser, wanted: Sequence[str], *, any_hsa: bool) -> list[ev.RankChosen]:
    """Each uses up the first open choice that offers it. With `any_hsa`, an unknown name is taken for an HSA."""
    still_open, events = list(troop.choices), []
    for text in map(scalars.name, wanted):
        pick = _pick(context, text, still_open, any_hsa=any_hsa)
        if pick is None:
            raise _not_offered(context, troop._replace(choices=still_open), text)
        still_open.remove(pick.choice)
        events.append(ev.RankChosen(troop.id, pick.choice.rank, pick.choice.kind, pick.option))
        if pick.choice.kind == "hsa" and (item := context.catalogue.item(text)):
            ban = gear.banned(context.rules, item, troop.faction)
            context.breach(ban, f"{troop.name} cannot choose {text}", unit=troop.id)
    return events


def _pick(context: Context, text: str, choices: Sequence[Choice], *, any_hsa: bool) -> Pick | None:
    stat, item = context.rules.stat(AMOUNT.sub("", text)), context.catalogue.item(text)
    for choice in choices:
        if option := among(stat or text, choice.options):
            return Pick(choice, option)
    hsa_choice = next((choice for choice in choices if choice.kind == "hsa"), None)
    if hsa_choice and item and item.kind == "hsa":
        return Pick(hsa_choice, item.name)
    if hsa_choice and any_hsa and not stat and not item:
        return Pick(hsa_choice, text)
    return None


def _not_offered(context: Context, troop: Chooser, text: str) -> Refusal:
    known = [*(option for choice in troop.choices for option in choice.options), *context.catalogue.names("hsa")]
    hint, option = _open_choices(troop.name, troop.choices), ""
    if not among(text, known):
        hint += suggestion(text, known)
    if any(choice.kind == "hsa" for choice in troop.choices):
        hint += " For an HSA that is not in the catalogue, give its kind as hsa."
        option = "kind"
    where = context.places.get(troop.id, "")
    return Refusal(Problem(f"{troop.name} cannot choose {text}", where, "troop.rank", option), hint=hint)


def _back_to_choose(context: Context, events: Sequence[ev.RankChosen]) -> actions.Choose:
    has_hsa = any(event.kind == "hsa" for event in events)
    unit = context.projection.label(events[0].unit)
    return actions.Choose(unit, [event.pick for event in events], "hsa" if has_hsa else None)


def _promote(context: Context, action: actions.Promote) -> list[ev.Event]:
    troop = context.unit_then(action.troop)
    books = context.world.bookkeeping_before(troop.id, context.position)
    book = context.world.rolls.before(troop.id, context.position)
    if book and book.promotions and troop.status != "lone survivor":
        return [_new_hero(context, troop, action)]
    if troop.status != "lone survivor" or books.survivor is None:
        if troops.can_shrink(context.rules):
            raise Refusal(Problem(f"no roll lets one of {troop.name} become an individual", rule="troop.losses"))
        text = f"{troop.name} has no lone survivor to promote: {_why_no_survivor(troop)}"
        raise Refusal(Problem(text, rule=SURVIVOR_RULE))
    model = troop.model(books.survivor)
    unit, name = new_id(), _name_for(context, troop, model, action)
    weapons = tuple(context.catalogue.gear(text, "weapon", priced=True).carried for text in action.weapons)
    for weapon in weapons:
        if weapon.kind != "weapon":
            text = f"a survivor may take only weapons, and {weapon.name} is not one"
            raise Refusal(Problem(text, rule=SURVIVOR_RULE))
        context.breach(gear.banned(context.rules, weapon, context.faction(troop)), name, unit=unit)
    return [
        ev.SurvivorPromoted(
            unit, troop.id, model.id, name, books.last_battle, tuple(map(context.as_first_stored, weapons))
        )
    ]


def _name_for(context: Context, troop: Unit, model: Model, action: actions.Promote) -> str:
    name = f"{model.name} of {troop.name}"[:200] if action.name is None else scalars.name(action.name)
    context.check_name_is_free(name, troop)
    return name


def _new_hero(context: Context, troop: Unit, action: actions.Promote) -> ev.Event:
    if action.weapons:
        raise InputError("it keeps what it carries. Equip it once it has been promoted")
    model = which_model(troop, action.model, [model for model in troop.models if model.count] or None)
    return ev.ModelPromoted(new_id(), troop.id, model.id, _name_for(context, troop, model, action))


def _back_to_new_hero(context: Context, events: tuple[ev.ModelPromoted]) -> actions.Promote:
    event, projection = events[0], context.projection
    return actions.Promote(projection.label(event.troop), event.name, model=projection.name(event.model))


def _why_no_survivor(troop: Unit) -> str:
    if troop.kind != "troop":
        return "it is not a troop"
    if troop.status == "lone survivor":
        return "it had none at that point"
    return "more than one of its models is alive" if troop.status == "active" else f"it is {troop.status}"


def _back_to_promote(context: Context, events: tuple[ev.SurvivorPromoted]) -> actions.Promote:
    event = events[0]
    weapons = [context.catalogue.as_typed(weapon) for weapon in event.weapons]
    return actions.Promote(context.projection.label(event.troop), event.name, weapons)


DECISIONS = Decisions(
    {actions.Choose: ActionType(_choose, ("choice",)), actions.Promote: ActionType(_promote, ("promotion",))},
    {ev.RankChosen: _back_to_choose, ev.SurvivorPromoted: _back_to_promote, ev.ModelPromoted: _back_to_new_hero},
)
