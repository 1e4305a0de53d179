"""Finding the player whom an action names."""

from warledger import events as ev
from warledger._engine.context import Context
from warledger._history.ids import new_id
from warledger._values.names import matching
from warledger_rules.values import name_key


def find_or_add_player(context: Context, name: str, events: list[ev.Event]) -> str:
    """A player's id. Someone new joins the campaign, by an event that is added to `events`."""
    if not context.made_before("player", name):
        for player in matching(context.world.players.now.values(), name):
            if player.id not in context.hidden:
                return player.id
    if name_key(name) not in context.joining:
        events.append(joined := ev.PlayerJoined(new_id(), name))
        context.joining[name_key(name)] = joined.player
    return context.joining[name_key(name)]
