"""Format 1, exactly as release 1.0.0 decodes it. Never change this file.

It repeats the events and the rule set on purpose: those grow, and this says what an older release can still read.
"""

import datetime as dt
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

Name = Annotated[str, Meta(min_length=1, max_length=200)]
Label = Annotated[str, Meta(max_length=200)]
Prose = Annotated[str, Meta(max_length=10000)]
Points = Annotated[int, Meta(ge=0, le=100000)]
Shift = Annotated[int, Meta(ge=-100000, le=100000)]
Tally = Annotated[int, Meta(ge=0, le=999)]
Count = Annotated[int, Meta(ge=1, le=999)]
Stat = Annotated[int, Meta(ge=-999, le=999)] | Label | None
UnitKind = Literal["troop", "individual", "personality"]
ItemKind = Literal["profile", "weapon", "equipment", "hsa"]
ChoiceKind = Literal["stat", "power", "hsa"]


class Item(Struct, forbid_unknown_fields=True):
    name: Name
    kind: ItemKind
    cost: Points
    tags: tuple[Name, ...] = ()
    stats: Mapping[Name, Stat] = {}
    faction: Label = ""
    weapons: tuple[Name, ...] = ()


Percent = Annotated[int, Meta(ge=0, le=100)]
Modifier = Annotated[int, Meta(ge=-99, le=99)]
Inches = Annotated[float, Meta(gt=0, le=1000)]


class Section(Struct, rename="kebab", forbid_unknown_fields=True):
    pass


class StatName(Section):
    name: Label = ""
    aliases: tuple[Name, ...] = ()
    wounds: bool = False
    required: bool = False


class Exp(Section):
    participation: Tally = 0
    victory: Tally = 0
    wound: Tally = 0
    friendly_wounds: bool = False


class StatPrice(Section):
    exp: Tally
    cap: Tally | None = None


class Slots(Section):
    equipment: Tally | None = None
    hsa: Tally | None = None


class Buy(Section):
    item: Tally | None = None
    slots: Slots = field(default_factory=Slots)
    stat: Mapping[Name, StatPrice] = {}


class Cost(Section):
    death: Tally = 0
    death_for_personalities: bool = True


class Gear(Section):
    locked: bool = False
    pool: Tally | None = None
    sidearm_or_sword: bool = False
    sergeant_shotgun: bool = False
    shotgun_options: Tally | None = None


class Rank(Section):
    exp: Points
    bonus: Mapping[Name, Count] = {}
    choose: Mapping[Name, Count] = {}
    powers: Annotated[int, Meta(ge=0, le=9)] = 0
    hsas: Annotated[int, Meta(ge=0, le=9)] = 0


class Troop(Section):
    refill: Tally = 0
    lone_survivor: bool = False
    specialists_count: bool = True
    cap: Mapping[Name, Tally] = {}
    rank: Mapping[Name, Rank] = {}
    powers: Mapping[Name, tuple[Name, ...]] = {}


class BattleSize(Section):
    least: Points
    most: Points


class Club(Section):
    no_starting_hsa: bool = False
    listed_weapons: bool = False
    no_mortars: bool = False
    no_chronicles: bool = False
    format: Prose = ""
    battle_size: BattleSize | None = None
    handicap: Mapping[Name, Percent] = {}


class DefRow(Section):
    start: Tally = field(name="from")
    value: Modifier


class Combat(Section):
    close_stat: Name
    missile_stat: Name
    def_name: Name
    defence: Annotated[tuple[DefRow, ...], Meta(min_length=1)] = field(name="def")
    die: Count
    pickup_actions: Tally
    pickup_modifier: Modifier
    backblast_damage: Tally
    slug_damage: Modifier
    slug_range: Inches
    mode_actions: Tally
    duck_actions: Tally
    stand_actions: Tally
    distance_die: tuple[Count, ...]
    launched_misfire: Tally
    thrown_misfire: Tally
    thrown_percent: Percent
    deviation_cap_percent: Percent
    templates: Mapping[Name, Inches]


class Shooting(Section):
    fast_dice: bool = True
    instant_death: Count = 2
    hull_points: Label = ""


class Area(Section):
    hits: Literal["stay", "pool"]
    small_marker: Inches
    large_marker: Inches
    template_length: Inches
    template_width: Inches
    wall_cover: Annotated[int, Meta(ge=2, le=6)]
    bases: Mapping[Name, Count]


class Assault(Section):
    allocation: Literal["free", "laps"] = "free"
    charge_dice: Annotated[int, Meta(ge=1, le=9)] = 2


TieBreak = Literal["wins", "head-to-head", "wound-difference", "wounds-for", "fewest-played"]


class League(Section):
    win: Tally = 3
    draw: Tally = 1
    loss: Tally = 0
    tie_breaks: tuple[TieBreak, ...] = ("wins", "wound-difference", "wounds-for")


class KnownItem(Section):
    kind: Literal["weapon", "equipment", "hsa"]
    cost: Points
    tags: tuple[Name, ...] = ()


class RuleSet(Section):
    name: Name
    stats: Annotated[Mapping[Name, StatName], Meta(min_length=1, max_length=40)]
    exp: Exp = field(default_factory=Exp)
    buy: Buy = field(default_factory=Buy)
    cost: Cost = field(default_factory=Cost)
    gear: Gear = field(default_factory=Gear)
    troop: Troop = field(default_factory=Troop)
    club: Club = field(default_factory=Club)
    league: League = field(default_factory=League)
    items: Mapping[Name, KnownItem] = {}
    combat: Combat | None = None
    shooting: Shooting | None = None
    area: Area | None = None
    assault: Assault | None = None


_Id = Annotated[str, Meta(max_length=40)]
_Die = Annotated[int, Meta(ge=1, le=6)]
_Status = Literal["active", "lone survivor", "wiped out", "promoted", "retired"]


class _Part(Struct, forbid_unknown_fields=True):
    pass


class _Event(_Part, tag_field="type"):
    pass


class Profile(Struct, forbid_unknown_fields=True):
    model: _Id
    name: Name
    count: Count
    cost: Points
    stats: Mapping[Name, Stat]
    weapons: tuple[Name, ...] = ()
    equipment: tuple[Name, ...] = ()
    shield: Tally = 0
    specialist: bool = False
    profile: Label = ""
    advances: Mapping[Name, Count] = {}


class Opening(_Part):
    exp: Shift = 0
    deaths: Tally = 0
    surcharge: Points | None = None
    adjustment: Shift = 0
    settled: bool = False
    rank: Label = ""
    open_choices: tuple[tuple[Name, ChoiceKind], ...] = ()
    status: _Status = "active"
    model: _Id | None = None


class Team(_Part):
    armies: tuple[_Id, ...] = ()
    guests: tuple[Name, ...] = ()


class Save(_Part):
    weapon: Name
    lap: Annotated[int, Meta(ge=1)]
    need: _Die | None = None
    roll: _Die | None = None


class CampaignBegun(_Event, tag="campaign-begun"):
    name: Name


class CampaignRenamed(_Event, tag="campaign-renamed"):
    name: Name


class RulesAdopted(_Event, tag="rules-adopted"):
    rules: RuleSet


class RulesChanged(_Event, tag="rules-changed"):
    changes: Mapping[str, Any]
    from_start: bool = False


class ItemsCatalogued(_Event, tag="items-catalogued"):
    items: tuple[Item, ...]


class PlayerJoined(_Event, tag="player-joined"):
    player: _Id
    name: Name


class PlayerRenamed(_Event, tag="player-renamed"):
    player: _Id
    name: Name


class ArmyRaised(_Event, tag="army-raised"):
    army: _Id
    name: Name
    faction: Label = ""
    player: _Id | None = None


class ArmyRenamed(_Event, tag="army-renamed"):
    army: _Id
    name: Name


class ArmyHandedOver(_Event, tag="army-handed-over"):
    army: _Id
    player: _Id


class UnitEnlisted(_Event, tag="unit-enlisted"):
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


class UnitEquipped(_Event, tag="unit-equipped"):
    unit: _Id
    model: _Id
    added: tuple[Item, ...] = ()
    removed: tuple[Item, ...] = ()
    shield: Tally | None = None


class UnitRenamed(_Event, tag="unit-renamed"):
    unit: _Id
    name: Name


class ModelRenamed(_Event, tag="model-renamed"):
    unit: _Id
    model: _Id
    name: Name


class UnitRetired(_Event, tag="unit-retired"):
    unit: _Id


class BattleBegun(_Event, tag="battle-begun"):
    battle: _Id
    date: dt.date
    sides: tuple[Team, ...]
    name: Label = ""
    points: Points | None = None
    board: Label = ""
    note: Prose = ""
    live: bool = False


class BattleRenamed(_Event, tag="battle-renamed"):
    battle: _Id
    name: Name


class UnitFielded(_Event, tag="unit-fielded"):
    battle: _Id
    unit: _Id


class WoundDealt(_Event, tag="wound-dealt"):
    battle: _Id
    unit: _Id | None = None
    count: Count = 1
    target: _Id | None = None
    model: _Id | None = None
    number: Count | None = None
    ignored: bool = False
    save: Save | None = None


class WoundSaved(_Event, tag="wound-saved"):
    battle: _Id
    target: _Id
    model: _Id
    number: Count
    save: Save


class ModelRemoved(_Event, tag="model-removed"):
    battle: _Id
    unit: _Id
    model: _Id
    count: Count = 1
    number: Count | None = None


class WeaponPickedUp(_Event, tag="weapon-picked-up"):
    battle: _Id
    unit: _Id
    weapon: Name


class AttackResolved(_Event, tag="attack-resolved"):
    battle: _Id
    kind: Name
    target: _Id
    unit: _Id | None = None
    rolls: tuple[_Die, ...] = ()
    choices: tuple[str, ...] = ()


class ModelLost(_Event, tag="model-lost"):
    battle: _Id
    unit: _Id
    model: _Id
    count: Count = 1


class UnitDied(_Event, tag="unit-died"):
    battle: _Id
    unit: _Id


class BattleWon(_Event, tag="battle-won"):
    battle: _Id
    winners: Team


class BattleDrawn(_Event, tag="battle-drawn"):
    battle: _Id


class ExpSpent(_Event, tag="exp-spent"):
    unit: _Id
    bought: Name | Item


class RankChosen(_Event, tag="rank-chosen"):
    unit: _Id
    rank: Name
    kind: ChoiceKind
    pick: Name


class SurvivorPromoted(_Event, tag="survivor-promoted"):
    unit: _Id
    troop: _Id
    model: _Id
    name: Name
    battle: _Id | None = None
    weapons: tuple[Item, ...] = ()


class RulingMade(_Event, tag="ruling-made"):
    unit: _Id
    figure: Name
    change: Shift
    reason: Prose
    model: _Id | None = None


class NoteAdded(_Event, tag="note-added"):
    text: Prose
    unit: _Id | None = None
    battle: _Id | None = None
    entry: _Id | None = None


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
    | ExpSpent
    | RankChosen
    | SurvivorPromoted
    | RulingMade
    | NoteAdded
)
ConflictKind = Literal[
    "overdrawn",
    "cap",
    "slots",
    "not for sale",
    "unreached",
    "no choice",
    "survivor",
    "unfit",
    "locked",
    "missing",
    "namesake",
    "losses",
    "rules",
    "twin",
    "rival",
]


class ConflictAccepted(_Event, tag="conflict-accepted"):
    entry: _Id
    rule: Name
    kind: ConflictKind | Literal["waived", "distinct"]
    reason: Prose
    unit: _Id | None = None
    amount: int = 0


class EntryUndone(_Event, tag="entry-undone"):
    entries: tuple[_Id, ...]


class EntryRedone(_Event, tag="entry-redone"):
    entries: tuple[_Id, ...]


class EntryAmended(_Event, tag="entry-amended"):
    entry: _Id
    events: Annotated[tuple[Action, ...], Meta(min_length=1)]


Event = Action | ConflictAccepted | EntryUndone | EntryRedone | EntryAmended
EntryId = Annotated[str, Meta(min_length=20, max_length=20)]


class Record(Struct, forbid_unknown_fields=True, kw_only=True):
    format: Annotated[int, Meta(ge=1)]
    id: EntryId
    after: tuple[EntryId, ...]
    recorded: dt.datetime
    by: Label = ""
    date: dt.date | None = None
    note: Prose = ""
    events: Annotated[tuple[Event, ...], Meta(min_length=1)]
    prev: str = ""
    crc: str = ""
