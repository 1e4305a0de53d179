"""What the library says about the history: entries, trails, conflicts and receipts."""

import datetime as dt
from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from warledger.events import ConflictKind, EntryKind, Event
from warledger_rules.values import BoughtKind, Choice, FrozenDict, counted

# An entry's number in its file, or its id.
Ref = int | str
# An entry, or a day, or a moment of one.
Point = int | dt.date | str
TaskKind = Literal[
    "choice",
    "survivor",
    "conflict",
    "doubt",
    "roll",
    "promotion",
    "note",
    "dispute",
    "confirmation",
    "pairing",
    "lookalike",
    "request",
]


class Part(Struct, frozen=True):
    """One action of a batch."""

    kind: EntryKind
    summary: str


class Entry(Struct, frozen=True):
    """One action, or a batch with a part for each. `events` are as recorded, and the rest is as it now is.

    `undone_by` and `amended_by` are the refs that changed it, and a correction's `targets` those that it changes.
    `date` is the one that it was given, or that of its battle. `request` is the ref of the one that it agreed to.
    """

    ref: int
    id: str
    kind: EntryKind
    summary: str
    recorded: dt.datetime
    by: str
    note: str
    undone: bool
    undone_by: int | None
    amended_by: int | None
    targets: tuple[int, ...]
    events: tuple[Event, ...]
    date: dt.date | None = None
    key: str | None = None
    parts: tuple[Part, ...] = ()
    request: int | None = None


class Request(Struct, frozen=True):
    """What someone has asked for. `text` says what it would have done then, and `answer` is the ref of the reply.

    An organiser can answer it. So can the `opponents`, which it has if it touches only their battle, `battle_id`.
    It is `about` the units and armies that have these ids.
    """

    ref: int
    id: str
    by: str
    text: str
    reason: str
    status: Literal["open", "agreed", "declined"]
    opponents: tuple[str, ...] = ()
    battle_id: str | None = None
    about: tuple[str, ...] = ()
    answer: int | None = None


class Correction(Struct, frozen=True):
    """The undo, redo, amendment or rule change that took a step out of a trail, and the day on which it was recorded."""

    ref: int
    kind: EntryKind
    by: str
    date: dt.date
    note: str


class Step(Struct, frozen=True):
    """One line of a figure's trail. `value` is the figure after it.

    `date` is the day that it happened. For an entry with none, that is its day of recording, or the nearest day that
    lies between the battles around it. So a trail can be plotted. `by` and `note` are its entry's, or its amendment's.
    One that no longer `counts` is as it last was, and says how it was `corrected`.
    """

    ref: int
    rule: str
    change: int | None
    value: int | str | None
    text: str
    battle: str | None = None
    amended_by: int | None = None
    date: dt.date | None = None
    battle_id: str | None = None
    by: str = ""
    note: str = ""
    opponents: tuple[str, ...] = ()
    counts: bool = True
    corrected: Correction | None = None


class Conflict(Struct, frozen=True):
    """An entry that has lost its footing. If it `stands`, it still counts as it was played."""

    ref: int
    entry: str
    rule: str
    kind: ConflictKind
    text: str
    unit: str | None
    unit_id: str | None
    amount: int
    stands: bool
    fix: str

    def __str__(self) -> str:
        return f"#{self.ref} {self.text} ({self.rule})."


class Task(Struct, frozen=True):
    """One line of the to-do list, with the `choice` or the `conflict` that it is about.

    `ways_out` of a conflict are in words, and `commands` are for a shell. Their words in capitals are to be filled in.
    `battle_id` is the battle that a doubt, a dispute or a confirmation is about, or the one of a season's that a conflict is in.
    A roll has its `table`, any `model` that it is for, and the battle that caused it. An army's own has no `unit`,
    so the holder to give `Campaign.roll` is `unit_id or army_id`.
    """

    kind: TaskKind
    unit: str | None
    ref: int
    text: str
    unit_id: str | None = None
    ways_out: tuple[str, ...] = ()
    choice: Choice | None = None
    conflict: Conflict | None = None
    commands: tuple[str, ...] = ()
    battle_id: str | None = None
    table: str | None = None
    model: str | None = None
    army: str | None = None
    army_id: str | None = None


class Change(Struct, frozen=True):
    """One figure, before and after. `subject` is the unit, army, battle or item that has it, or "Rules"."""

    subject: str
    figure: str
    before: int | str | None
    after: int | str | None
    model: str | None = None
    id: str | None = None

    def __str__(self) -> str:
        subject = f"{self.subject}, {self.model}" if self.model else self.subject
        return f"{subject}: {self.text}"

    @property
    def text(self) -> str:
        """Such as "MW 14 → 15"."""
        if self.figure == "open choices":
            return f"{counted(int(self.after or 0), 'choice')} to make" if self.after else "no choice left to make"
        label = "Exp" if self.figure == "exp" else self.figure
        before, after = ("none" if value in (None, "") else value for value in (self.before, self.after))
        if self.figure in ("unit", "army", "battle", "item", "season") and None in (self.before, self.after):
            return f"added ({after})" if self.before is None else f"removed (was {before})"
        return f"{label} {before} → {after}"


class Receipt(Struct, frozen=True):
    """What an action did, or would do if it is not `recorded`. `conflicts` are those that it creates or worsens.

    `kind` and `targets` are the entry's. A merge, which is no entry, has the kind "merge", and no change at all has none.
    Two receipts have the same `fingerprint` if they write the same and move the same figures, which `expect` checks.
    `id` is the entry's, once there is one. For a retry, it and `ref` are those of the entry that was recorded first.
    `battles` are the names of those already played in which it changes a fielded unit's figures.
    """

    ref: int
    summary: str
    recorded: bool
    changes: tuple[Change, ...] = ()
    warnings: tuple[str, ...] = ()
    conflicts: tuple[Conflict, ...] = ()
    cleared: tuple[Conflict, ...] = ()
    kind: EntryKind | Literal["merge", ""] = ""
    targets: tuple[int, ...] = ()
    fingerprint: str = ""
    id: str | None = None
    battles: tuple[str, ...] = ()

    # A preview has no id, and is otherwise its receipt but for `recorded`. So the id is left out of comparing them.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Receipt) and self._all_but_id() == other._all_but_id()

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self._all_but_id())

    def _all_but_id(self) -> tuple[object, ...]:
        return tuple(getattr(self, field) for field in self.__struct_fields__ if field != "id")


class Offer(Struct, frozen=True):
    """Something that could be bought. `refusal` says why not, and is empty if it is allowed.

    Its `name` is what `Campaign.spend` takes as `what`. `prices` has what it takes of Exp and of each counter, and
    `price` is the first of those. One that takes an amount has its `least` and any `most`, and is priced for the least.
    """

    name: str
    kind: Literal["stat", "offer"] | BoughtKind
    price: int | None
    result: str
    refusal: str
    rule: str
    prices: Mapping[str, int] = FrozenDict()
    least: int | None = None
    most: int | None = None


class Working(Struct, frozen=True):
    """A formula's `value`. `text` is the formula with the value of each of its `terms`."""

    value: int
    text: str
    terms: Mapping[str, int]


class Milestone(Struct, frozen=True):
    """A unit after one of its battles, or at either end of its career. `date` is as a Step has it."""

    ref: int
    label: str
    date: dt.date
    exp: int
    cost: int
    kind: Literal["enlisted", "promoted", "battle", "since"] = "battle"
    battle_id: str | None = None
