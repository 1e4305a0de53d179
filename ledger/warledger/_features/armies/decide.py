"""From the actions on armies and their units to events, and back."""

from collections.abc import Sequence

from msgspec.structs import replace

from warledger import actions
from warledger import events as ev
from warledger._engine.context import ActionType, Context, Decisions
from warledger._features.armies import copying, enlisting, fixes, membership, players, refits, sheets, updates
from warledger._features.armies.squad_prices import with_squad_prices
from warledger._input import scalars
from warledger._input.armies import read_armies
from warledger._input.shape import conform
from warledger._values.errors import InputError, Problem
from warledger._values.sheets import Fix


def enlist(context: Context, action: actions.Enlist) -> list[ev.Event]:
    context.matches = action.match or {}
    given = {"name": action.army, "player": action.player, "faction": action.faction}
    overrides = {field: scalars.text(value) for field, value in given.items() if value}
    armies, is_a_roster = read_armies(action.source, context.game, context)
    checked = (conform(fix, Fix, f"fix {number}", context) for number, fix in enumerate(action.fixes, 1))
    armies = fixes.apply_fixes(armies, [fix for fix in checked if fix], keeps_points=is_a_roster)
    if action.army and len(armies) > 1:
        raise InputError(f"the file holds {len(armies)} armies, so they cannot all be called {action.army}")
    armies = [with_squad_prices(context, replace(sheet, **overrides)) for sheet in armies]
    for sheet in armies if action.player or not action.army else ():  # Naming only the army says where they are to go.
        if context.has_army(sheet.name):
            enlisting.check_its_player(context, context.army(sheet.name), sheet)
    if not action.update:
        if action.keep:
            raise InputError("units are kept only when an army is brought up to date")
        return enlisting.enlist(context, armies)
    context.raise_problems()  # A unit that could not be read is not one that has been dropped.
    if len(armies) != 1:
        raise InputError(f"the file holds {len(armies)} armies, and one at a time is brought up to date")
    return updates.update(context, armies[0], action.keep)


def _back_to_update(context: Context, events: Sequence[ev.Event]) -> actions.Enlist:
    kept = [context.projection.name(unit) for one in events if isinstance(one, ev.ArmyUpdated) for unit in one.kept]
    return replace(_back_to_enlist(context, events), update=True, keep=kept)


def _back_to_enlist(context: Context, events: Sequence[ev.Event]) -> actions.Enlist:
    return actions.Enlist(sheets.enlistment(context.projection, context.game, events))


def _hand_over(context: Context, action: actions.HandOver) -> list[ev.Event]:
    army, events = context.army(action.army), list[ev.Event]()
    player = players.find_or_add_player(context, scalars.name(action.player), events)
    return [*events, ev.ArmyHandedOver(army.id, player)]


def _back_to_hand_over(context: Context, events: Sequence[ev.Event]) -> actions.HandOver:
    event = next(event for event in events if isinstance(event, ev.ArmyHandedOver))
    player = sheets.player_name(context.projection, event.player, events)
    return actions.HandOver(context.projection.name(event.army), player)


def _retire(context: Context, action: actions.Retire) -> list[ev.Event]:
    if action.kind != "unit":
        return [membership.retire_army_or_player(context, action)]
    if context.has_army(action.unit) and not context.units_called(action.unit):
        raise InputError(Problem(f"{context.army(action.unit).name} is an army, not a unit", option="army"))
    return [ev.UnitRetired(context.unit(action.unit).id)]


def _back_to_retire(context: Context, events: tuple[ev.UnitRetired]) -> actions.Retire:
    return actions.Retire(context.projection.label(events[0].unit))


DECISIONS = Decisions(
    {
        actions.Enlist: ActionType(enlist, ("enlistment",)),
        actions.Recruit: ActionType(copying.copy, ("enlistment",)),
        actions.Equip: ActionType(refits.equip, ("refit",)),
        actions.HandOver: ActionType(_hand_over, ("handover",)),
        actions.Retire: ActionType(_retire, ("retirement",)),
        actions.Reinstate: ActionType(membership.reinstate, ("reinstatement",)),
    },
    {
        ev.ArmyRaised: _back_to_enlist,
        ev.UnitEnlisted: _back_to_enlist,
        ev.ArmyUpdated: _back_to_update,
        ev.UnitUpdated: _back_to_update,
        ev.UnitEquipped: refits.back_to_equip,
        ev.StashChanged: refits.back_to_equip,
        ev.ArmyHandedOver: _back_to_hand_over,
        ev.UnitRetired: _back_to_retire,
        ev.ArmyRetired: lambda context, events: actions.Retire(context.projection.name(events[0].army), "army"),
        ev.PlayerRetired: lambda context, events: actions.Retire(context.projection.name(events[0].player), "player"),
        ev.ArmyReinstated: lambda context, events: actions.Reinstate(context.projection.name(events[0].army)),
        ev.PlayerReinstated: lambda context, events: actions.Reinstate(
            context.projection.name(events[0].player), "player"
        ),
    },
)
