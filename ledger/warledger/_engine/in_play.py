"""A battle while it is being folded: who is on the field, and what each has dealt and lost so far."""

from msgspec import Struct

from warledger import events as ev
from warledger._values.state import Fielded, Unit


class UnitInPlay(Struct, gc=False):
    """One unit's battle. `unit` is as it took the field, and `side` is -1 if its army did not play.

    `wounds` are on the enemy, and `credited` are those that earn Exp. `lost` and `health` are by the model's id, and
    `health` has the Wounds left on each model. `dead` and `is_wiped_out` are worked out when the battle ends.
    """

    unit: Unit
    side: int
    credited: int = 0
    wounds: int = 0
    lost: dict[str, int] | None = None
    health: dict[str, list[int]] | None = None
    picked_up: tuple[str, ...] = ()
    dead: int = 0
    is_wiped_out: bool = False


class BattleInPlay(Struct, gc=False):
    """`ref` and `entry` are those of its opening. `sides` is by the army's id, and `units` by the unit's.
    `tallies` are by the id of either, or the name of a guest.

    A live one has each unit's line as it was last `shown`, and those that may have `moved` since.
    """

    id: str
    name: str
    begun: ev.BattleBegun
    ref: int
    entry: str
    sides: dict[str, int]
    units: dict[str, UnitInPlay] = {}
    shown: dict[str, Fielded] = {}
    moved: list[str] = []
    tallies: dict[str, dict[str, int]] = {}
