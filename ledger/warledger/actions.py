"""Everything that can be recorded, as values to give to `Campaign.do`.

Each can be sent as JSON, and decoded as `AnyAction`. Units, armies and the like are named as a player would name them,
or by id. A `source` is a file's path, a `File`, a sheet, or a dict with the keys of the TOML file.
"""

import contextlib
import re
import sys
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import force_setattr

from warledger._values.history import Ref
from warledger._values.sheets import Fix
from warledger._values.sources import File, plain_data
from warledger_rules.pairing import PairingSystem

__all__ = [
    "Accept",
    "AcceptLoss",
    "AdoptRules",
    "Agree",
    "Amend",
    "AnyAction",
    "Attack",
    "Award",
    "Battle",
    "BeginSeason",
    "Choose",
    "CloseBattle",
    "Confirm",
    "Decline",
    "Dispute",
    "DropList",
    "EndSeason",
    "Enlist",
    "Equip",
    "Gain",
    "Grant",
    "HandOver",
    "Hire",
    "ImportCatalogue",
    "Lose",
    "Move",
    "Note",
    "OpenBattle",
    "PairRound",
    "Pay",
    "PickUp",
    "Promote",
    "Recruit",
    "Redo",
    "Reinstate",
    "Rename",
    "Retire",
    "Revoke",
    "Roll",
    "Ruling",
    "SaveList",
    "Sell",
    "SetRules",
    "Spend",
    "Tally",
    "Undo",
    "Wound",
]

_Names = Sequence[str]


def _tag(class_name: str) -> str:
    """HandOver is "hand-over"."""
    return re.sub(r"(?<=.)(?=[A-Z])", "-", class_name).lower()


@cache
def _lists(kind: type[Struct]) -> list[str]:
    return [field.name for field in msgspec.structs.fields(kind) if field.type == _Names or field.name == "dice"]


class _Action(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="action", tag=_tag):
    def __post_init__(self) -> None:
        """Holds each field as JSON would give it back, so that an action is equal to itself once it has been sent."""
        for field in self.__struct_fields__:
            value = getattr(self, field)
            if field == "source" and isinstance(value, dict):
                value = _as_file(value)
            if field == "kind" and type(value) is str:
                # msgspec leaves out a default only if it is that very object, and a retry's digest is of the JSON.
                force_setattr(self, field, sys.intern(value))
            if value is not None and type(value) not in (str, int, bool):
                force_setattr(self, field, plain_data(value))
        for field in _lists(type(self)):
            if isinstance(one := getattr(self, field), str) or (field == "dice" and isinstance(one, int)):
                force_setattr(self, field, (one,))  # One name where a list was expected is not its letters.


def _as_file(source: Any) -> object:
    """A File comes back from JSON as a dict. Any other dict is left for its reader."""
    with contextlib.suppress(msgspec.ValidationError):
        return msgspec.convert(source, File)
    return source


class Enlist(_Action, frozen=True):
    """Raises an army, or adds units to one, from TOML, a spreadsheet or a BattleScribe roster.

    `army`, `player` and `faction` override the source's. `fixes` are made in turn, before anything is recorded.

    With `update`, it is a newer list of an army: units are added and changed to fit it, and any that it lacks retire
    unless you `keep` them. Then, and when amending, `match` maps old names to new ones.
    """

    source: Any
    army: str | None = None
    player: str | None = None
    faction: str | None = None
    match: Mapping[str, str] | None = None
    update: bool = False
    keep: _Names = ()
    fixes: Sequence[Fix] = ()


class Recruit(_Action, frozen=True):
    """Enlists another unit like this one, in its army or another: as it was enlisted, and with the gear that it has now."""

    unit: str
    name: str
    army: str | None = None


class Equip(_Action, frozen=True):
    """Refits a unit, or stocks an army's stash. Each item is a catalogue name, or "Name=points".

    What is removed gives back the points that were paid for it, which are asked for if the ledger cannot tell.
    """

    unit: str
    model: str | None = None
    weapons: _Names = ()
    equipment: _Names = ()
    remove: _Names = ()
    shield: int | None = None


class Rename(_Action, frozen=True):
    """Its history follows it. A kind of model is named with its `unit`."""

    name: str
    new_name: str
    kind: Literal["unit", "army", "player", "battle", "model", "campaign"] = "unit"
    unit: str | None = None


class HandOver(_Action, frozen=True):
    """Gives an army to another player. Its past battles stay with whoever played them."""

    army: str
    player: str


class Retire(_Action, frozen=True):
    """Ends a unit's career, or lets a lone survivor go. With a `kind`, it is an army or a player that leaves the club."""

    unit: str
    kind: Literal["unit", "army", "player"] = "unit"


class Reinstate(_Action, frozen=True):
    """Brings back an army or a player that has retired."""

    name: str
    kind: Literal["army", "player"] = "army"


class Battle(_Action, frozen=True):
    """A battle report, or a spreadsheet of them. `force` allows a likely duplicate.

    `day_first` says how to read a date such as 03/04/2026. When amending, `match` maps old names to new ones.
    """

    source: Any
    force: bool = False
    day_first: bool | None = None
    match: Mapping[str, str] | None = None


class Spend(_Action, frozen=True):
    """Takes one of the rules' offers, for a unit or an army, or buys +1 of a stat, or an item.

    An offer may need an `amount`. `picks` and `dice` answer what it asks, which otherwise goes on the to-do list.
    An item that is not in the catalogue needs its `points` and `kind`. `shield` is its parry bonus, if not the catalogue's.
    """

    unit: str
    what: str
    points: int | None = None
    kind: Literal["equipment", "hsa"] | None = None
    shield: int | None = None
    amount: int | None = None
    picks: _Names = ()
    dice: Sequence[int] = ()


class Choose(_Action, frozen=True):
    """Makes the open choices of a unit or an army. With `kind="hsa"`, a rank's HSA need not be catalogued."""

    unit: str
    picks: _Names
    kind: Literal["hsa"] | None = None


class Promote(_Action, frozen=True):
    """Makes a troop's lone survivor an individual, or a `model` that a roll has singled out.

    Each weapon is a catalogue name, or "Name=points".
    """

    troop: str
    name: str | None = None
    weapons: _Names = ()
    model: str | None = None


class Ruling(_Action, frozen=True):
    """Moves a unit's exp, its cost or a stat by `change`, for a reason that `why` shows.

    `battle` and `also` are as a Gain has them, and so is an army in place of the unit.
    """

    unit: str
    figure: str
    change: int
    reason: str
    model: str | None = None
    battle: str | int | None = None
    also: _Names = ()


class Gain(_Action, frozen=True):
    """Adds to a counter of a unit or an army, or to a unit's exp, and `also` to those of others.

    An army stands for each of its serving units where the counter is a unit's: with a `battle`, for those that were in it.
    What names a `battle` comes after it, and stands or falls with it.
    """

    holder: str
    counter: str
    amount: int
    reason: str = ""
    battle: str | int | None = None
    also: _Names = ()


class Pay(_Action, frozen=True):
    """Takes from a counter, which must have that much. Its fields are as a Gain's."""

    holder: str
    counter: str
    amount: int
    reason: str = ""
    battle: str | int | None = None
    also: _Names = ()


class Grant(_Action, frozen=True):
    """Gives a unit or an army a trait. `dice` and `picks` are for one that asks for them, as a Roll's are."""

    holder: str
    trait: str
    dice: Sequence[int] = ()
    picks: _Names = ()
    reason: str = ""
    battle: str | int | None = None


class Revoke(_Action, frozen=True):
    """Takes a trait away, with the effects that lasted while it was held."""

    holder: str
    trait: str
    reason: str = ""
    battle: str | int | None = None


class Roll(_Action, frozen=True):
    """Makes the earliest roll that is due on a table, or the one for a `battle` or a kind of `model`.

    Each of the `dice` is one table's or one amount's result, and each of the `picks` answers one choice, in turn.
    With `auto`, Warledger rolls any dice that are lacking. For a roll that is due, it rolls the same ones each time.
    It makes no choice: a result that needs one raises InputError, and `views.next_question` lists its options.
    """

    holder: str
    table: str
    dice: Sequence[int] = ()
    picks: _Names = ()
    auto: bool = False
    battle: str | int | None = None
    model: str | None = None


class Hire(_Action, frozen=True):
    """Adds models to a troop whose losses stay. They have its Exp and stats.

    `points` are what they cost together, where the unit is priced as a whole.
    """

    unit: str
    count: int = 1
    model: str | None = None
    points: int | None = None


class Sell(_Action, frozen=True):
    """Sells an item of a unit's or of an army's stash, at the rules' price or else at this `price` for each."""

    holder: str
    item: str
    price: int | None = None
    model: str | None = None


class Move(_Action, frozen=True):
    """Moves a unit `to` another army. With an `item`, it moves that from a unit or an army's stash, `to` either."""

    holder: str
    to: str
    item: str | None = None
    model: str | None = None
    to_model: str | None = None


class Note(_Action, frozen=True):
    """A note on a unit, a battle, an entry, or the campaign."""

    text: str
    unit: str | None = None
    battle: str | int | None = None
    ref: Ref | None = None


class OpenBattle(_Action, frozen=True):
    """Opens a live battle, from a report that has lists and nothing else. Its units' stats are fixed from then."""

    source: Any
    force: bool = False


class Wound(_Action, frozen=True):
    """Wounds in a live battle. They fall on the most wounded of that kind of `model`, or on one by `number`."""

    attacker: str | None
    target: str | None = None
    count: int = 1
    model: str | None = None
    number: int | None = None
    ignored: bool = False


class Tally(_Action, frozen=True):
    """Adds to one of the rules' tallies in a live battle, for a unit, an army or a guest."""

    holder: str
    tally: str
    count: int = 1


class Lose(_Action, frozen=True):
    """Takes models off the table in a live battle, with no wound credited to anyone."""

    unit: str
    model: str | None = None
    count: int = 1
    number: int | None = None


class PickUp(_Action, frozen=True):
    """A troop in a live battle picks up a dead model's heavy weapon, for this battle."""

    unit: str
    weapon: str


class Attack(_Action, frozen=True):
    """Resolves a 40k attack in a live battle, as `table.resolve` does, and records its dice and every wound.

    When amending, a `source` of None keeps the attack as it fell, so that only its `attacker` can change.
    """

    source: Any
    target: str
    attacker: str | None = None
    rolls: Sequence[int] = ()
    seed: int | None = None
    choices: _Names = ()
    fast: bool = False


class CloseBattle(_Action, frozen=True):
    """Ends a live battle, records its losses and awards its Exp. With no winners it is a draw, unless `draw` is False.

    Under rules with a score, that decides, and any `winners` or `draw` must agree with it.
    """

    battle: str | int | None = None
    winners: _Names = ()
    draw: bool | None = None


class BeginSeason(_Action, frozen=True):
    """The battles that follow it count in its table. With a `date`, it begins at the start of that day."""

    name: str


class EndSeason(_Action, frozen=True):
    """Ends the season that is open, which gives it its champions."""


class PairRound(_Action, frozen=True):
    """Draws the next round, by the `system` of the last unless one is given.

    `pairs` are made by hand, and the system pairs the rest. Armies that are `out` sit it out.
    """

    system: PairingSystem | None = None
    pairs: Sequence[Sequence[str]] = ()
    out: _Names = ()


class Award(_Action, frozen=True):
    """Gives an army league points, or takes them away. It counts in the open season, or in its `battle`'s, or in `season`."""

    army: str
    points: int
    reason: str
    battle: str | int | None = None
    season: str | None = None


class SaveList(_Action, frozen=True):
    """Keeps a list under a name, in place of any that its army has by that name. With no `units`, it has all that are fit."""

    army: str
    name: str
    units: _Names = ()
    points: int | None = None


class DropList(_Action, frozen=True):
    """Forgets a saved list."""

    army: str
    name: str


class Confirm(_Action, frozen=True):
    """Agrees with the report of a battle, which is given by its name or its ref."""

    battle: str | int


class Dispute(_Action, frozen=True):
    """Puts a report on the to-do list, until its disputer confirms it, it is undone, or an organiser accepts it."""

    battle: str | int
    reason: str


class Agree(_Action, frozen=True):
    """Records what the request `ref` asks for, as things now stand. Any action with the option `ask` is a request."""

    ref: Ref


class Decline(_Action, frozen=True):
    """Turns the request `ref` down."""

    ref: Ref
    reason: str = ""


class ImportCatalogue(_Action, frozen=True):
    """Adds or updates profiles and items. No existing unit or past purchase changes."""

    source: Any


class SetRules(_Action, frozen=True):
    """Changes values such as {"exp.victory": 2}: from now, from the start of a `date`, or `from_start`."""

    settings: Mapping[str, Any]
    from_start: bool = False


class AdoptRules(_Action, frozen=True):
    """Changes to a preset or a rules file, storing only the keys that differ."""

    source: Any
    from_start: bool = False


class Undo(_Action, frozen=True):
    """Undoes an entry, or the latest that counts. `cascade` also undoes the entries that would be in conflict."""

    ref: Ref | None = None
    cascade: bool = False


class Redo(_Action, frozen=True):
    """Takes back the latest undo, or brings back the entry `ref`. `force` allows a battle like one reported since."""

    ref: Ref | None = None
    force: bool = False


class Amend(_Action, frozen=True):
    """Replaces a battle or an enlistment from a source. With `add`, that is the other player's half of a report.

    Any entry can also be amended by doing its action again with `amends=ref`.
    """

    ref: Ref
    source: Any
    add: bool = False
    day_first: bool | None = None
    match: Mapping[str, str] | None = None


class Accept(_Action, frozen=True):
    """Lets an entry's conflicts stand. They open again if they get worse.

    What two copies both recorded then still counts once. `distinct` says that they differ, so that both count.
    It accepts a doubt or a dispute about a report too: where the entry has several battles, that of one `battle`, or else all.
    """

    ref: Ref
    reason: str
    distinct: bool = False
    battle: str | None = None


class AcceptLoss(_Action, frozen=True):
    """Goes on without the entries that have gone from the file. They can still be merged back if they turn up."""

    reason: str


AnyAction = (
    Enlist
    | Recruit
    | Equip
    | Rename
    | HandOver
    | Retire
    | Battle
    | Spend
    | Choose
    | Promote
    | Ruling
    | Gain
    | Pay
    | Grant
    | Revoke
    | Roll
    | Hire
    | Sell
    | Move
    | Note
    | OpenBattle
    | Wound
    | Tally
    | Lose
    | PickUp
    | Attack
    | CloseBattle
    | Award
    | BeginSeason
    | Confirm
    | Dispute
    | Agree
    | Decline
    | DropList
    | EndSeason
    | PairRound
    | Reinstate
    | SaveList
    | ImportCatalogue
    | SetRules
    | AdoptRules
    | Undo
    | Redo
    | Amend
    | Accept
    | AcceptLoss
)
