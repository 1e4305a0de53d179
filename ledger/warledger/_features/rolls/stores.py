"""What the fold keeps about rolls: those that are due, those that have been made, and what they leave to do."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from warledger import events as ev
from warledger._engine.world import Store
from warledger_rules.game import Game
from warledger_rules.mechanisms import Cause, Effect
from warledger_rules.values import Choice, FrozenDict


class Pending(Struct, frozen=True, gc=False):
    """A part of an effect that waits for the player's dice or picks, with what its formulas can read.

    `label` names the rank, offer or rule that it is from. It goes if any of the traits with these `serials` does.
    """

    occasion: ev.Occasion
    label: str
    effect: Effect
    local: Mapping[str, int] = FrozenDict()
    serials: tuple[int, ...] = ()


class OpenChoice(Struct, frozen=True, gc=False):
    """`shown` is among its holder's `choices`. `ref` is the entry that gave rise to it."""

    pending: Pending
    shown: Choice
    ref: int


class RecordedOption(Struct, frozen=True, gc=False):
    ref: int
    entry: str
    event: ev.OptionChosen


class Due(Struct, frozen=True, gc=False):
    """A roll that has a cause. It is read by the `game` of that cause, which is at `position` in the fold.

    `battle`, `model` and `number` are as the roll's event will have them. `exp` is the total that earned an advance.
    One whose cause is an effect has the part of that which is `pending`. Its `table` may then be the effect's name.
    """

    table: str
    cause: Cause | Literal["effect"]
    battle: str | None
    model: str | None
    number: int
    position: int
    game: Game
    exp: int = 0
    is_brought: bool = False  # It came with an enlistment, from another campaign.
    pending: Pending | None = None
    dice: str = ""  # In words, if they are not simply its table's.
    count: int | None = None  # Of its dice, where its table's `if` or `count` is a formula.

    def is_for(self, roll: ev.RollMade) -> bool:
        """Two copies may each roll a unit's next advance after battles of their own. The later then takes a later one."""
        if (self.table, self.cause) != (roll.table, roll.cause):
            return False
        if self.cause == "advance":
            return self.number >= roll.number
        if self.pending:
            return (self.pending.occasion, self.number) == (roll.occasion, roll.number)
        return (self.battle, self.model, self.number) == (roll.battle, roll.model, roll.number)


class RecordedRoll(Struct, frozen=True, gc=False):
    ref: int
    entry: str
    roll: ev.RollMade


class Reminder(Struct, frozen=True, gc=False):
    """A note that an effect left for the players. It goes if any of the traits with these `serials` is revoked."""

    holder: str
    ref: int
    entry: str
    text: str
    serials: tuple[int, ...] = ()


class RollBook(Struct, frozen=True, gc=False):
    """A unit's or an army's.

    early:       rolls for an advance or an effect that, after a correction, come before their cause.
    early_choices: the same, for its open `choices`.
    promotions:  the ref of each roll that lets one of its models become an individual.
    advances:    how many it has earned.
    first_exp:   its Exp total when it first came under the advances, which earns none.
    advances_brought: how many it was enlisted with still to roll. Its own are numbered after those.
    """

    due: tuple[Due, ...] = ()
    early: tuple[RecordedRoll, ...] = ()
    reminders: tuple[Reminder, ...] = ()
    promotions: tuple[int, ...] = ()
    advances: int = 0
    first_exp: int | None = None
    advances_brought: int = 0
    choices: tuple[OpenChoice, ...] = ()
    early_choices: tuple[RecordedOption, ...] = ()


class RollResult(Struct, frozen=True, gc=False):
    """What the roll in the entry `ref` came to. `copies` are the ids of the other entries that have the very same roll."""

    ref: int
    entry: str
    roll: ev.RollMade
    text: str
    copies: tuple[str, ...] = ()


ROLL_BOOKS = Store(RollBook())  # By the id of a unit or an army.
RESULTS = Store[RollResult | None](None)  # By `key_of` the roll.


def key_of(roll: ev.RollMade) -> str:
    """It is the same for two rolls that have one cause. One made by hand has none, and goes by what it says."""
    if roll.cause is None:
        return repr((roll.holder, roll.table, roll.dice, roll.picks))
    if roll.occasion:
        return repr((roll.holder, roll.table, roll.occasion, roll.number))
    return repr((roll.holder, roll.table, roll.cause, roll.battle, roll.model, roll.number))
