"""From a renaming to its event, and back."""

from collections.abc import Callable, Sequence

from warledger import actions
from warledger import events as ev
from warledger._engine.context import ActionType, Context, Decisions
from warledger._engine.world import ONLY
from warledger._input import scalars
from warledger._values.errors import InputError
from warledger._values.names import Named, find, matching
from warledger_rules.values import name_key


def _rename(context: Context, action: actions.Rename) -> list[ev.Event]:
    new_name = scalars.name(action.new_name)
    if action.kind not in RENAMERS:
        raise InputError(f'a unit, army, player, battle, model or campaign can be renamed, not "{action.kind}"')
    return [RENAMERS[action.kind](context, action, new_name)]


def _campaign(context: Context, action: actions.Rename, new_name: str) -> ev.Event:
    title = context.world.titles.now[ONLY]
    if name_key(action.name) != name_key(title):
        raise InputError(f'the campaign is called "{title}", not "{action.name}"')
    return ev.CampaignRenamed(new_name)


def _battle(context: Context, action: actions.Rename, new_name: str) -> ev.Event:
    return ev.BattleRenamed(context.battle(action.name).id, new_name)


def _unit(context: Context, action: actions.Rename, new_name: str) -> ev.Event:
    unit = context.unit(action.name)
    if name_key(new_name) != name_key(unit.name):
        context.check_name_is_free(new_name, unit)
    return ev.UnitRenamed(unit.id, new_name)


def _model(context: Context, action: actions.Rename, new_name: str) -> ev.Event:
    if action.unit is None:
        raise InputError("renaming a model needs its unit")
    unit = context.unit(action.unit)
    model = unit.model(action.name)
    _check_unused(new_name, unit.models, model.id, "model")
    return ev.ModelRenamed(unit.id, model.id, new_name)


def _army(context: Context, action: actions.Rename, new_name: str) -> ev.Event:
    army = context.army(action.name)
    _check_unused(new_name, context.armies(), army.id, "army")
    return ev.ArmyRenamed(army.id, new_name)


def _player(context: Context, action: actions.Rename, new_name: str) -> ev.Event:
    players = list(context.world.players.now.values())
    player = find(players, action.name, "player")
    _check_unused(new_name, players, player.id, "player")
    return ev.PlayerRenamed(player.id, new_name)


def _check_unused(name: str, things: Sequence[Named], renamed: str, kind: str) -> None:
    if any(thing.id != renamed for thing in matching(things, name)):
        raise InputError(f'another {kind} is already called "{name}"')


RENAMERS: dict[str, Callable[[Context, actions.Rename, str], ev.Event]] = {
    "unit": _unit,
    "army": _army,
    "player": _player,
    "battle": _battle,
    "model": _model,
    "campaign": _campaign,
}


def _back_to_rename(context: Context, events: Sequence[ev.Event]) -> actions.Rename:
    """The thing is named as it is now, which is how an amendment finds it."""
    projection = context.projection
    match events[0]:
        case ev.UnitRenamed(unit, name):
            return actions.Rename(projection.label(unit), name)
        case ev.ModelRenamed(unit, model, name):
            return actions.Rename(projection.name(model), name, "model", projection.label(unit))
        case ev.ArmyRenamed(army, name):
            return actions.Rename(projection.name(army), name, "army")
        case ev.PlayerRenamed(player, name):
            return actions.Rename(projection.name(player), name, "player")
        case ev.BattleRenamed(battle, name):
            return actions.Rename(context.battle_label(battle), name, "battle")
        case ev.CampaignRenamed(name):
            return actions.Rename(context.world.titles.now[ONLY], name, "campaign")
    raise TypeError(f"{events[0]} is no renaming")


RENAMINGS = (ev.UnitRenamed, ev.ModelRenamed, ev.ArmyRenamed, ev.PlayerRenamed, ev.BattleRenamed, ev.CampaignRenamed)
DECISIONS = Decisions({actions.Rename: ActionType(_rename, ("rename",))}, dict.fromkeys(RENAMINGS, _back_to_rename))
