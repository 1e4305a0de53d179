"""From retiring or bringing back an army or a player to the event."""

from warledger import actions
from warledger import events as ev
from warledger._engine.context import Context
from warledger._values.errors import InputError, Problem
from warledger._values.names import find, matching
from warledger._values.state import Army, Player
from warledger_rules.values import counted


def _find_army_or_player(context: Context, name: str, kind: str) -> Army | Player:
    if kind == "army":
        if not context.has_army(name) and matching(context.world.players.now.values(), name):
            raise InputError(Problem(f"{name} is a player, not an army", option="player"))
        return context.then(context.army(name))
    if kind != "player":
        raise InputError(f'the kind is "army" or "player", not "{kind}"')
    player = find(list(context.world.players.now.values()), name, "player")
    return context.world.players.before(player.id, context.position) or player


def retire_army_or_player(context: Context, action: actions.Retire) -> ev.Event:
    found, world = _find_army_or_player(context, action.unit, action.kind), context.world
    if found.retired:
        raise InputError(f"{found.name} has already retired")
    armies = {army.id for army in world.armies.now.values() if found.id in (army.id, army.player_id)}
    latest = next(reversed(world.rounds.now.values()), None)
    pairings = latest.pairings if latest else ()
    if games := sum(not one.reported and not armies.isdisjoint(one.army_ids) for one in pairings):
        context.warn(f"{found.name} has {counted(games, 'game')} still to play in this round, which can be forfeited")
    return ev.ArmyRetired(found.id) if isinstance(found, Army) else ev.PlayerRetired(found.id)


def reinstate(context: Context, action: actions.Reinstate) -> list[ev.Event]:
    found = _find_army_or_player(context, action.name, action.kind)
    player = context.world.players.before(found.player_id or "", context.position) if isinstance(found, Army) else None
    its_player = (
        f"Its player, {player.name}, has retired, and must come back for it to be paired"
        if player and player.retired
        else ""
    )
    if not found.retired:
        raise InputError(f"{found.name} has not retired", hint=f"{its_player}." if its_player else "")
    if its_player:
        context.warn(its_player)
    return [ev.ArmyReinstated(found.id) if isinstance(found, Army) else ev.PlayerReinstated(found.id)]
