"""Where in the fold a roll that is due would count."""

from warledger._engine.projection import Projection
from warledger._engine.world import SHIFT
from warledger._features.rolls.stores import Due
from warledger._history.slots import AFTER, Key
from warledger._values.state import Holder, Unit


def position_for(projection: Projection, due: Due) -> int:
    """After the other rolls of its battle or, if its cause is later than those, after that."""
    anchor = projection.slot_at(due.position).key.anchor
    return max(due.position + 1, projection.order.first_index(Key(anchor, AFTER)) << SHIFT)


def can_be_made(projection: Projection, due: Due, holder: Holder) -> bool:
    """One whose career is over now may still have been serving then."""
    if not isinstance(holder, Unit) or not holder.gone:
        return True
    then = projection.world.units.before(holder.id, position_for(projection, due))
    return then is not None and not then.gone
