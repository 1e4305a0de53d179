"""The facts that a ledger stores.

Exp earned, ranks, stats and costs are never among them: the projection derives those. Events point at players,
armies, units, models, battles and entries by ids, which are the same in every copy of a ledger.
"""

import datetime as dt
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import force_setattr

from warledger_rules.mechanisms import Cause
from warledger_rules.pairing import PairingSystem
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import (
    ChoiceKind,
    Count,
    FrozenDict,
    Item,
    Label,
    Name,
    OpeningStatus,
    Points,
    Prose,
    Quantity,
    Shift,
    Stat,
    UnitKind,
    Value,
    frozen,
    nested_deeper_than,
)

__all__ = [
    "Action",
    "ArmyHandedOver",
    "ArmyRaised",
    "ArmyReinstated",
    "ArmyRenamed",
    "ArmyRetired",
    "ArmyUpdated",
    "AttackResolved",
    "BattleBegun",
    "BattleDrawn",
    "BattleEnded",
    "BattleRenamed",
    "BattleWon",
    "CampaignBegun",
    "CampaignRenamed",
    "ConflictAccepted",
    "ConflictKind",
    "CounterGained",
    "CounterPaid",
    "EntryAmended",
    "EntryRedone",
    "EntryUndone",
    "Event",
    "ExpSpent",
    "Fact",
    "Holdings",
    "ItemMoved",
    "ItemSold",
    "ItemsCatalogued",
    "ListDropped",
    "ListSaved",
    "LookalikesSettled",
    "ModelLost",
    "ModelPromoted",
    "ModelRemoved",
    "ModelRenamed",
    "ModelsHired",
    "NoteAdded",
    "Occasion",
    "OfferTaken",
    "Opening",
    "OptionChosen",
    "Pair",
    "PlayerJoined",
    "PlayerReinstated",
    "PlayerRenamed",
    "PlayerRetired",
    "PointsAwarded",
    "Profile",
    "RankChosen",
    "ReportConfirmed",
    "ReportDisputed",
    "RequestDeclined",
    "RequestMade",
    "RollDue",
    "RollMade",
    "RoundPaired",
    "RulesAdopted",
    "RulesChanged",
    "RulingMade",
    "Save",
    "SeasonBegun",
    "SeasonEnded",
    "StashChanged",
    "SurvivorPromoted",
    "TallyRecorded",
    "Team",
    "TraitGranted",
    "TraitRevoked",
    "UnitDied",
    "UnitEnlisted",
    "UnitEquipped",
    "UnitFielded",
    "UnitMoved",
    "UnitRenamed",
    "UnitRetired",
    "UnitUpdated",
    "Upheld",
    "WeaponPickedUp",
    "WoundDealt",
    "WoundSaved",
]

# The history finds the ids of players, armies, units, models and battles by this mark, to follow them through a merge.
_Id = Annotated[str, Meta(max_length=40, extra={"is_id": True})]
_EntryId = Annotated[str, Meta(max_length=40)]
_Die = Annotated[int, Meta(ge=1, le=6)]
_Numbers = Annotated[tuple[Annotated[int, Meta(ge=-1000, le=1_000_000)], ...], Meta(max_length=100)]
_Picks = Annotated[tuple[Name, ...], Meta(max_length=100)]


class _Part(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    pass


class _Event(_Part, frozen=True, tag_field="type"):
    pass


class Profile(Value, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One kind of model in a unit, as enlisted. `advances` are those of an opening balance.

    `shields` has the parry bonus of each item of its that has one, and `prices` the points of each that are known.
    `ordinary` is that part of its equipment which takes no slot.
    """

    model: _Id
    name: Name
    count: Count
    cost: Points
    stats: Mapping[Name, Stat]
    weapons: tuple[Name, ...] = ()
    equipment: tuple[Name, ...] = ()
    shield: Quantity = 0
    specialist: bool = False
    profile: Label = ""
    advances: Mapping[Name, Count] = FrozenDict()
    shields: Mapping[Name, Count] = FrozenDict()
    prices: Mapping[Name, Points] = FrozenDict()
    ordinary: tuple[Name, ...] = ()


class Opening(_Part, frozen=True):
    """What a unit brings from a campaign kept elsewhere.

    A troop gains the ranks that its Exp reaches, unless `settled`: then its advances already hold their bonuses, and
    only `open_choices` are left to make.

    The Exp that it has `spent` still counts towards advances, and it earns none again up to the total `advanced_to`.
    """

    exp: Shift = 0
    deaths: Quantity = 0
    surcharge: Points | None = None
    adjustment: Shift = 0
    settled: bool = False
    rank: Label = ""
    open_choices: tuple[tuple[Name, ChoiceKind], ...] = ()
    status: OpeningStatus = "active"
    model: _Id | None = None
    veteran: bool = False
    spent: Points = 0
    advanced_to: Points = 0
    battles: Points = 0
    wounds_inflicted: Points = 0
    models_lost: Points = 0


class RollDue(_Part, frozen=True):
    """A roll that was still to be made in another campaign: on a `table`, and perhaps for one kind of `model`."""

    table: Name
    model: _Id | None = None
    count: Annotated[int, Meta(ge=1, le=100)] | None = (
        None  # Of its dice, where formulas gave that in its last campaign.
    )


class Holdings(Value, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What an army or a unit begins with, where that is not what the rules give every one.

    `rolls`, `promotions` and `reminders` are what its to-do list had in another campaign, and so are the parts of
    effects that are `pending`. `totals` are its career's, and `bought` counts the offers that it has taken.
    One that was `enlisted_before` has had what the rules give on enlisting.
    """

    counters: Mapping[Name, Shift] = FrozenDict()
    traits: tuple[Name, ...] = ()
    misses: Quantity = 0
    stash: tuple[Item, ...] = ()
    rolls: Annotated[tuple[RollDue, ...], Meta(max_length=1000)] = ()
    promotions: Quantity = 0
    reminders: Annotated[tuple[Prose, ...], Meta(max_length=1000)] = ()
    pending: Annotated[tuple[Prose, ...], Meta(max_length=1000)] = ()
    totals: Mapping[Name, int] = FrozenDict()
    bought: Mapping[Name, Points] = FrozenDict()
    enlisted_before: bool = False


class Occasion(_Part, frozen=True):
    """One time that a `rule` took effect: in a `battle`, in an `entry`, or with neither the only time that it can."""

    rule: Name
    entry: _EntryId = ""
    battle: _Id | None = None


class Team(_Part, frozen=True):
    """One side of a battle: armies by id, and guests by name."""

    armies: tuple[_Id, ...] = ()
    guests: tuple[Name, ...] = ()


class Pair(_Part, frozen=True):
    first: _Id
    second: _Id


class Save(_Part, frozen=True):
    """The dice behind one wound of a resolved attack."""

    weapon: Name
    lap: Annotated[int, Meta(ge=1)]
    need: _Die | None = None
    roll: _Die | None = None


class CampaignBegun(_Event, frozen=True, tag="campaign-begun"):
    name: Name


class CampaignRenamed(_Event, frozen=True, tag="campaign-renamed"):
    name: Name


class RulesAdopted(_Event, frozen=True, tag="rules-adopted"):
    rules: RuleSet


class RulesChanged(_Event, frozen=True, tag="rules-changed"):
    """`changes` is a JSON merge patch on the rule set."""

    changes: Mapping[str, Any]
    from_start: bool = False

    def __post_init__(self) -> None:
        if nested_deeper_than(32, self.changes):
            raise ValueError("a rule change is nested too deeply")
        force_setattr(self, "changes", frozen(self.changes))


class ItemsCatalogued(_Event, frozen=True, tag="items-catalogued"):
    items: tuple[Item, ...]


class PlayerJoined(_Event, frozen=True, tag="player-joined"):
    player: _Id
    name: Name


class PlayerRenamed(_Event, frozen=True, tag="player-renamed"):
    player: _Id
    name: Name


class ArmyRaised(_Event, frozen=True, tag="army-raised"):
    army: _Id
    name: Name
    faction: Label = ""
    player: _Id | None = None
    holdings: Holdings | None = None
    note: Prose = ""


class ArmyUpdated(_Event, frozen=True, tag="army-updated"):
    """A newer list. The units that it adds, changes and drops follow, and those that it `kept` stay as they were."""

    army: _Id
    kept: tuple[_Id, ...] = ()
    note: Prose = ""


class ArmyRenamed(_Event, frozen=True, tag="army-renamed"):
    army: _Id
    name: Name


class ArmyHandedOver(_Event, frozen=True, tag="army-handed-over"):
    army: _Id
    player: _Id


class UnitEnlisted(_Event, frozen=True, tag="unit-enlisted"):
    """`extra_cost` is points on the unit that no one model carries."""

    unit: _Id
    army: _Id
    name: Name
    kind: UnitKind
    models: Annotated[tuple[Profile, ...], Meta(min_length=1, max_length=200)]
    extra_cost: Shift = 0
    hsas: tuple[Name, ...] = ()
    powers: tuple[Name, ...] = ()
    opening: Opening | None = None
    note: Prose = ""
    holdings: Holdings | None = None

    @property
    def abilities(self) -> tuple[str, ...]:
        return (*self.hsas, *self.powers)


class UnitUpdated(_Event, frozen=True, tag="unit-updated"):
    """A unit as a newer list prints it. One that had retired comes back."""

    unit: _Id
    kind: UnitKind
    models: Annotated[tuple[Profile, ...], Meta(min_length=1, max_length=200)]
    extra_cost: Shift = 0
    note: Prose = ""


class UnitEquipped(_Event, frozen=True, tag="unit-equipped"):
    unit: _Id
    model: _Id
    added: tuple[Item, ...] = ()
    removed: tuple[Item, ...] = ()
    shield: Quantity | None = None


class UnitRenamed(_Event, frozen=True, tag="unit-renamed"):
    unit: _Id
    name: Name


class ModelRenamed(_Event, frozen=True, tag="model-renamed"):
    unit: _Id
    model: _Id
    name: Name


class UnitRetired(_Event, frozen=True, tag="unit-retired"):
    unit: _Id


class BattleBegun(_Event, frozen=True, tag="battle-begun"):
    """A report holds the whole battle in one entry. A `live` battle goes on in later entries.

    A `friendly` is in no table. A `forfeit` was never played, and every side that did not win gave it up.
    `stakes` are the traits that go to its winner.
    """

    battle: _Id
    date: dt.date
    sides: tuple[Team, ...]
    name: Label = ""
    points: Points | None = None
    board: Label = ""
    note: Prose = ""
    live: bool = False
    friendly: bool = False
    forfeit: bool = False
    stakes: Annotated[tuple[Name, ...], Meta(max_length=100)] = ()


class BattleRenamed(_Event, frozen=True, tag="battle-renamed"):
    battle: _Id
    name: Name


class UnitFielded(_Event, frozen=True, tag="unit-fielded"):
    battle: _Id
    unit: _Id


class WoundDealt(_Event, frozen=True, tag="wound-dealt"):
    """`unit` dealt `count` wounds. `target`, its kind of `model` and that model's `number` are given when known."""

    battle: _Id
    unit: _Id | None = None
    count: Count = 1
    target: _Id | None = None
    model: _Id | None = None
    number: Count | None = None
    ignored: bool = False
    save: Save | None = None


class WoundSaved(_Event, frozen=True, tag="wound-saved"):
    battle: _Id
    target: _Id
    model: _Id
    number: Count
    save: Save


class ModelRemoved(_Event, frozen=True, tag="model-removed"):
    """In a live battle, models left the table by no unit's hand."""

    battle: _Id
    unit: _Id
    model: _Id
    count: Count = 1
    number: Count | None = None


class WeaponPickedUp(_Event, frozen=True, tag="weapon-picked-up"):
    battle: _Id
    unit: _Id
    weapon: Name


class AttackResolved(_Event, frozen=True, tag="attack-resolved"):
    """The dice and choices of a 40k attack. Its wounds follow in the same entry, and are never worked out again."""

    battle: _Id
    kind: Name
    target: _Id
    unit: _Id | None = None
    rolls: tuple[_Die, ...] = ()
    choices: tuple[str, ...] = ()


class ModelLost(_Event, frozen=True, tag="model-lost"):
    """A troop ended the battle with `count` of this kind of model dead."""

    battle: _Id
    unit: _Id
    model: _Id
    count: Count = 1


class UnitDied(_Event, frozen=True, tag="unit-died"):
    battle: _Id
    unit: _Id


class TallyRecorded(_Event, frozen=True, tag="tally-recorded"):
    """A `holder` is a unit or an army, and a `guest` has none. A guest's tally may be its "score"."""

    battle: _Id
    holder: _Id | None
    tally: Name
    count: Points
    guest: Label = ""


class BattleWon(_Event, frozen=True, tag="battle-won"):
    battle: _Id
    winners: Team


class BattleDrawn(_Event, frozen=True, tag="battle-drawn"):
    battle: _Id


class BattleEnded(_Event, frozen=True, tag="battle-ended"):
    """Its score says who won."""

    battle: _Id


Result = BattleWon | BattleDrawn | BattleEnded


class OfferTaken(_Event, frozen=True, tag="offer-taken"):
    """`dice` and `picks` answer what the offer asks, in turn. What they leave open goes on the to-do list."""

    holder: _Id
    offer: Name
    amount: Points | None = None
    picks: _Picks = ()
    dice: _Numbers = ()


class OptionChosen(_Event, frozen=True, tag="option-chosen"):
    """The picks for a choice that an `occasion` left open. With a `battle`, it goes among the rolls of that one."""

    holder: _Id
    occasion: Occasion
    about: Label
    picks: _Picks
    battle: _Id | None = None


class ExpSpent(_Event, frozen=True, tag="exp-spent"):
    """`bought` is a stat's name, or an item at the points that it had then."""

    unit: _Id
    bought: Name | Item


class RankChosen(_Event, frozen=True, tag="rank-chosen"):
    unit: _Id
    rank: Name
    kind: ChoiceKind
    pick: Name


class SurvivorPromoted(_Event, frozen=True, tag="survivor-promoted"):
    """`battle` is the one that left it alone, or None if the troop was enlisted that way."""

    unit: _Id
    troop: _Id
    model: _Id
    name: Name
    battle: _Id | None = None
    weapons: tuple[Item, ...] = ()


class RulingMade(_Event, frozen=True, tag="ruling-made"):
    """`figure` is `exp`, `cost` or a stat, which changes for every model unless one is named."""

    unit: _Id
    figure: Name
    change: Shift
    reason: Prose
    model: _Id | None = None
    battle: _Id | None = None


class CounterGained(_Event, frozen=True, tag="counter-gained"):
    """A `holder` is a unit or an army. `counter` may be `exp` or `misses`. With a `battle`, it stands or falls with that."""

    holder: _Id
    counter: Name
    amount: Shift
    reason: Prose = ""
    battle: _Id | None = None


class CounterPaid(_Event, frozen=True, tag="counter-paid"):
    holder: _Id
    counter: Name
    amount: Points
    reason: Prose = ""
    battle: _Id | None = None


class TraitGranted(_Event, frozen=True, tag="trait-granted"):
    """`dice` and `picks` answer whatever the trait asks for, in turn. A name that the player gives it is a pick."""

    holder: _Id
    trait: Name
    dice: _Numbers = ()
    picks: _Picks = ()
    reason: Prose = ""
    battle: _Id | None = None


class TraitRevoked(_Event, frozen=True, tag="trait-revoked"):
    holder: _Id
    trait: Annotated[str, Meta(min_length=1, max_length=300)]
    reason: Prose = ""
    battle: _Id | None = None


class RollMade(_Event, frozen=True, tag="roll-made"):
    """The dice and picks, never their effect. It has no `cause` if it was made by hand, and is `auto` if Warledger rolled.

    A player had `typed` that many of its dice before Warledger rolled the rest. Where a formula says how many dice are
    added up, `count` is what it said then.
    `number` says which of the unit's advances it is for, or which of that `model`'s losses in the `battle`.
    An advance that was earned `before_any_battle` goes back there. An amendment `overrules` other copies of the original.
    One that an effect calls for has its `occasion`, and is placed as an advance is.
    """

    holder: _Id
    table: Name
    dice: _Numbers
    picks: _Picks = ()
    cause: Cause | Literal["effect"] | None = None
    battle: _Id | None = None
    model: _Id | None = None
    number: Count = 1
    auto: bool = False
    before_any_battle: bool = False
    overrules: tuple[_EntryId, ...] = ()
    occasion: Occasion | None = None
    typed: Count = 0
    count: Count | None = None


class ModelsHired(_Event, frozen=True, tag="models-hired"):
    """`points` are what they cost together, if that is not what each of their kind does."""

    unit: _Id
    model: _Id
    count: Count = 1
    points: Points | None = None


class ModelPromoted(_Event, frozen=True, tag="model-promoted"):
    """One model left its troop to be an individual, as a roll allowed."""

    unit: _Id
    troop: _Id
    model: _Id
    name: Name


class UnitMoved(_Event, frozen=True, tag="unit-moved"):
    unit: _Id
    army: _Id


class ItemMoved(_Event, frozen=True, tag="item-moved"):
    """Each end is a unit, with its kind of model, or an army's stash."""

    giver: _Id
    taker: _Id
    item: Item
    giver_model: _Id | None = None
    taker_model: _Id | None = None


class ItemSold(_Event, frozen=True, tag="item-sold"):
    """From a stash, or from each of a kind of `model`. With no `price`, the rules give that of each."""

    holder: _Id
    item: Item
    model: _Id | None = None
    price: Points | None = None


class StashChanged(_Event, frozen=True, tag="stash-changed"):
    army: _Id
    added: tuple[Item, ...] = ()
    removed: tuple[Item, ...] = ()


class NoteAdded(_Event, frozen=True, tag="note-added"):
    text: Prose
    unit: _Id | None = None
    battle: _Id | None = None
    entry: _EntryId | None = None


class SeasonBegun(_Event, frozen=True, tag="season-begun"):
    """The season's id is that of this entry. Its place in the order of play says which battles it has, not its `date`."""

    name: Name
    date: dt.date


class SeasonEnded(_Event, frozen=True, tag="season-ended"):
    """`last_night` is the day of the season's latest battle, as far as its recorder knew."""

    season: _EntryId
    date: dt.date
    last_night: dt.date | None = None


class RoundPaired(_Event, frozen=True, tag="round-paired"):
    """As it was drawn. Those who are `out` sat it out, and have no bye."""

    number: Annotated[int, Meta(ge=1)]
    date: dt.date
    system: PairingSystem
    pairs: tuple[Pair, ...]
    byes: tuple[_Id, ...] = ()
    out: tuple[_Id, ...] = ()
    season: _EntryId | None = None


class PointsAwarded(_Event, frozen=True, tag="points-awarded"):
    """League points, or a penalty. It is for the `season` that it names, or for its `battle`'s."""

    army: _Id
    points: Shift
    reason: Prose
    date: dt.date
    battle: _Id | None = None
    season: _EntryId | None = None


class ArmyRetired(_Event, frozen=True, tag="army-retired"):
    army: _Id


class ArmyReinstated(_Event, frozen=True, tag="army-reinstated"):
    army: _Id


class PlayerRetired(_Event, frozen=True, tag="player-retired"):
    player: _Id


class PlayerReinstated(_Event, frozen=True, tag="player-reinstated"):
    player: _Id


class ListSaved(_Event, frozen=True, tag="list-saved"):
    """`costs` are those that its player saw, one for each unit. They change no figure."""

    army: _Id
    name: Name
    units: Annotated[tuple[_Id, ...], Meta(min_length=1, max_length=2000)]
    costs: tuple[int, ...]
    points: Points | None = None


class ListDropped(_Event, frozen=True, tag="list-dropped"):
    army: _Id
    name: Name


class Upheld(_Part, frozen=True):
    """What a ruling found a battle to be: the `armies` that won, and all its `wounds` and models `lost`."""

    armies: tuple[_Id, ...] = ()
    wounds: int = 0
    lost: int = 0


class ReportConfirmed(_Event, frozen=True, tag="report-confirmed"):
    """`account` is the report or the amendment that was confirmed. With a `ruling`, an organiser let it stand.

    It `ends` the disputes of those entries. A line of format 2 does not say which, and ends them all.
    """

    battle: _Id
    account: _EntryId
    ruling: Prose = ""
    ends: tuple[_EntryId, ...] | None = None
    upheld: Upheld | None = None


class ReportDisputed(_Event, frozen=True, tag="report-disputed"):
    battle: _Id
    account: _EntryId
    reason: Prose


class RequestMade(_Event, frozen=True, tag="request-made"):
    """`actions` are as JSON, and `text` is what they would have done when they were asked for.

    They may amend the entry `amends`, and it `waives` whatever rule they break. `battle` is the only one that they
    touch, if they touch nothing else. They are `about` these units and armies.
    """

    actions: tuple[Mapping[str, Any], ...]
    text: Prose
    reason: Prose
    amends: _EntryId | None = None
    waives: bool = False
    battle: _Id | None = None
    about: tuple[_Id, ...] = ()

    def __post_init__(self) -> None:
        if nested_deeper_than(32, self.actions):
            raise ValueError("a request is nested too deeply")
        force_setattr(self, "actions", tuple(map(frozen, self.actions)))


class RequestDeclined(_Event, frozen=True, tag="request-declined"):
    request: _EntryId
    reason: Prose = ""


# Any event but a correction. What can be asked for is in `warledger.actions`.
Action = (
    CampaignBegun
    | CampaignRenamed
    | RulesAdopted
    | RulesChanged
    | ItemsCatalogued
    | PlayerJoined
    | PlayerRenamed
    | ArmyRaised
    | ArmyRenamed
    | ArmyHandedOver
    | UnitEnlisted
    | ArmyUpdated
    | UnitUpdated
    | UnitEquipped
    | UnitRenamed
    | ModelRenamed
    | UnitRetired
    | BattleBegun
    | BattleRenamed
    | UnitFielded
    | WoundDealt
    | WoundSaved
    | ModelRemoved
    | WeaponPickedUp
    | AttackResolved
    | ModelLost
    | UnitDied
    | BattleWon
    | BattleDrawn
    | BattleEnded
    | TallyRecorded
    | OfferTaken
    | OptionChosen
    | ExpSpent
    | RankChosen
    | SurvivorPromoted
    | RulingMade
    | CounterGained
    | CounterPaid
    | TraitGranted
    | TraitRevoked
    | RollMade
    | ModelsHired
    | ModelPromoted
    | UnitMoved
    | ItemMoved
    | ItemSold
    | StashChanged
    | NoteAdded
    | ArmyReinstated
    | ArmyRetired
    | ListDropped
    | ListSaved
    | PlayerReinstated
    | PlayerRetired
    | PointsAwarded
    | ReportConfirmed
    | ReportDisputed
    | RequestDeclined
    | RequestMade
    | RoundPaired
    | SeasonBegun
    | SeasonEnded
)


EntryKind = Literal[
    "campaign", "rename", "rules", "catalogue", "enlistment", "handover", "refit", "retirement", "battle", "action",
    "closing", "purchase", "choice", "promotion", "ruling", "note", "acceptance", "undo", "redo", "amendment",
    "opening", "batch", "gain", "payment", "grant", "revocation", "roll", "hiring", "move", "season", "round", "award",
    "reinstatement", "list", "confirmation", "dispute", "answer", "sale", "request", "decline",
]  # fmt: skip
ConflictKind = Literal[
    "overdrawn", "cap", "slots", "not for sale", "unreached", "no choice", "survivor", "unfit", "locked", "missing",
    "namesake", "losses", "rules", "twin", "rival", "repeat", "refund", "range", "unpaid", "uncaused", "dice", "pick",
    "rolled twice", "crowded", "overruled", "ruling", "season", "drawn twice", "formula", "condition", "tally", "score",
    "stakes",
]  # fmt: skip


class ConflictAccepted(_Event, frozen=True, tag="conflict-accepted"):
    """Lets one breach stand, up to `amount`. In the entry that it names, it is a waived refusal.

    "waived" is for a rule that only new actions are held to. "distinct" says that an entry repeats no other copy's.
    """

    entry: _EntryId
    rule: Name
    kind: ConflictKind | Literal["waived", "distinct"]
    reason: Prose
    unit: _Id | None = None
    amount: int = 0


class Fact(_Part, frozen=True):
    """One action of an entry, or one `battle` that it reports, or one `gain` in that report, as "HOLDER COUNTER"."""

    entry: _EntryId
    part: Annotated[int, Meta(ge=0)] = 0
    battle: _EntryId = ""
    gain: Annotated[str, Meta(max_length=300)] = ""


class LookalikesSettled(_Event, frozen=True, tag="lookalikes-settled"):
    """Whether two entries record one fact. It is `assumed` if they were identical, and nobody was asked.

    both:     they are two facts.
    joined:   they are one, as `kept` says, with whatever only the `other` holds.
    replaced: they are one, and only `kept` counts.
    shared:   they opened one live battle, and what is logged in either counts.
    """

    kept: Fact
    other: Fact
    verdict: Literal["both", "joined", "replaced", "shared"]
    assumed: bool = False
    reason: Prose = ""


class EntryUndone(_Event, frozen=True, tag="entry-undone"):
    entries: tuple[_EntryId, ...]


class EntryRedone(_Event, frozen=True, tag="entry-redone"):
    entries: tuple[_EntryId, ...]


class EntryAmended(_Event, frozen=True, tag="entry-amended"):
    """`events` count in place of the original entry's."""

    entry: _EntryId
    events: Annotated[tuple[Action, ...], Meta(min_length=1)]


Event = Action | ConflictAccepted | LookalikesSettled | EntryUndone | EntryRedone | EntryAmended
