"""From a promotion to its event, and back. A troop's last model needs no roll, and any other does."""

from warledger import actions
from warledger import events as ev
from warledger._engine.context import ActionType, Context, Decisions, which_model
from warledger._features.hiring import strength
from warledger._features.promotions.evolve import LAST_MODEL_RULE, Promotion
from warledger._features.promotions.lineage import LAST_MODELS
from warledger._features.rolls.stores import ROLL_BOOKS
from warledger._history.ids import new_id
from warledger._input import scalars
from warledger._values.errors import InputError, Problem, Refusal
from warledger._values.state import Model, Unit
from warledger_rules.game import Game
from warledger_rules.values import (
    ONE_MODEL_LEFT,
    Item,
)


def _promote(context: Context, action: actions.Promote) -> list[ev.Event]:
    troop, unit = context.unit_then(action.troop), new_id()
    last = LAST_MODELS.before(context.world, troop.id, context.position)
    if troop.status == ONE_MODEL_LEFT and last:
        name = _name_for(context, troop, troop.model(last.model), action)
        weapons = tuple(_weapon(context, text, troop, name, unit) for text in action.weapons)
        return [ev.SurvivorPromoted(unit, troop.id, last.model, name, last.battle, weapons)]
    if troop.status == ONE_MODEL_LEFT or not ROLL_BOOKS.before(context.world, troop.id, context.position).promotions:
        raise Refusal(_why_not(context.game, troop))
    if action.weapons:
        raise InputError("it keeps what it carries. Equip it once it has been promoted")
    model = which_model(troop, action.model, [model for model in troop.models if model.count] or None)
    return [ev.ModelPromoted(unit, troop.id, model.id, _name_for(context, troop, model, action))]


def _name_for(context: Context, troop: Unit, model: Model, action: actions.Promote) -> str:
    name = f"{model.name} of {troop.name}"[:200] if action.name is None else scalars.name(action.name)
    context.check_name_is_free(name, troop)
    return name


def _weapon(context: Context, text: str, troop: Unit, name: str, unit: str) -> Item:
    weapon = context.catalogue.gear(text, "weapon", priced=True).carried
    if weapon.kind != "weapon":
        raise Refusal(Problem(f"a survivor may take only weapons, and {weapon.name} is not one", rule=LAST_MODEL_RULE))
    context.breach(context.game.gear.banned(weapon, context.faction(troop)), name, unit=unit)
    return context.as_first_stored(weapon)


def _why_not(game: Game, troop: Unit) -> Problem:
    if game.troops_shrink:
        return Problem(f"no roll lets one of {troop.name} become an individual", rule=strength.RULE)
    causes = {"active": "more than one of its models is alive", ONE_MODEL_LEFT: "it had none at that point"}
    cause = causes.get(troop.status, f"it is {troop.status}") if troop.kind == "troop" else "it is not a troop"
    return Problem(f"{troop.name} has no {ONE_MODEL_LEFT} to promote: {cause}", rule=LAST_MODEL_RULE)


def _back_to_promote(context: Context, events: tuple[Promotion]) -> actions.Promote:
    event, troop = events[0], context.projection.label(events[0].troop)
    if isinstance(event, ev.ModelPromoted):
        return actions.Promote(troop, event.name, model=context.projection.name(event.model))
    return actions.Promote(troop, event.name, [context.catalogue.as_typed(weapon) for weapon in event.weapons])


DECISIONS = Decisions(
    {actions.Promote: ActionType(_promote, ("promotion",))},
    {ev.SurvivorPromoted: _back_to_promote, ev.ModelPromoted: _back_to_promote},
)
