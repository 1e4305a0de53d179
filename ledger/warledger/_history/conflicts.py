"""The kinds of conflict, and which of them have been accepted."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from warledger._values.history import Conflict
from warledger.events import ConflictAccepted, ConflictKind

LOST = "history.lost"  # The rule under which the loss of an entry is accepted.
FIXES: dict[ConflictKind, str] = {
    "overdrawn": "amend the battle that should have earned the Exp, or grant it with a ruling dated before this",
    "cap": "undo an earlier purchase of that stat, or raise the cap from the start",
    "slots": "undo another purchase, or raise the limit from the start",
    "not for sale": "amend the enlistment, or put the price back in the rules",
    "unreached": "amend the battles or grant the Exp, so that the troop reaches the rank",
    "no choice": "undo the other choice for that rank, or amend this one",
    "survivor": "amend the battle, so that this model is the only one left",
    "unfit": "amend the battle or undo the entry that took the unit out of play",
    "locked": "date this before the unit's first battle",
    "missing": "redo or amend the entry that it relies on",
    "namesake": "rename one of the two",
    "losses": "amend this entry to the right losses",
    "rules": "redo the rule change that this one builds on",
    "twin": "say whether they are the same",
    "rival": "amend the original once more, as it should be",
    "overruled": "if the ruling was wrong, an organiser undoes it",
    "ruling": "as an organiser, undo what changed the battle, or else undo this ruling",
    "repeat": "say whether they are the same",
    "refund": "amend this refit, so that it gives back what was paid",
    "range": "amend this ruling, or redo what had raised the figure",
    "unpaid": "redo what had brought that in, or add a gain dated before this",
    "uncaused": "amend or redo the battle, so that this is due",
    "dice": "amend this entry, with dice and picks that fit the rules",
    "pick": "amend this entry, with another pick",
    "rolled twice": "if this is the right roll, undo the other",
    "season": "end the earlier season, or redo the entry that began or ended it",
    "drawn twice": "if this is the right draw, undo the other",
    "crowded": "make room before this, as by retiring another unit, or raise the limit from the start",
    "formula": "change the formula from the start, or amend what it reads",
    "condition": "redo or amend the entry that had met that condition",
    "tally": "amend the battle, to tallies that the rules allow",
    "score": "amend the battle, so that its tallies and its result agree",
    "stakes": "amend the battle's stakes, or redo the entry that gave them to one of its armies",
}
# For reading old lines: in formats 1 and 2, an acceptance of each of these kinds names another.
STORED_KINDS: dict[ConflictKind, ConflictKind] = {"repeat": "twin", "refund": "overdrawn", "range": "cap"}


class Acceptance(NamedTuple):
    ref: int
    event: ConflictAccepted


class ConflictKey(NamedTuple):
    """What stays the same of a conflict while its words and its amount change."""

    entry: str
    rule: str
    kind: str
    unit: str | None


class ConflictChanges(NamedTuple):
    new_or_worse: tuple[Conflict, ...]
    cleared: tuple[Conflict, ...]


def identity(conflict: Conflict) -> ConflictKey:
    return ConflictKey(conflict.entry, conflict.rule, conflict.kind, conflict.unit_id)


def between_copies(
    kind: ConflictKind, ref: int, entry: str, text: str, amount: int = 0, unit: str | None = None
) -> Conflict:
    """A conflict that joining two copies has brought. Only a duplicate, or what a ruling overrules, has no effect meanwhile."""
    rule = "history.repeat" if kind == "repeat" else "history.merge"
    return Conflict(
        ref, entry, rule, kind, text, None, unit, amount, stands=kind not in ("twin", "overruled"), fix=FIXES[kind]
    )


def _covers(accepted: ConflictAccepted, conflict: Conflict) -> bool:
    """An acceptance covers one entry, rule and amount, so a conflict that gets worse opens again."""
    is_same = (accepted.entry, accepted.rule, accepted.unit) == (conflict.entry, conflict.rule, conflict.unit_id)
    return (
        is_same
        and accepted.kind in (conflict.kind, STORED_KINDS.get(conflict.kind))
        and conflict.amount <= accepted.amount
    )


def still_open(conflicts: Iterable[Conflict], accepted: Mapping[str, Sequence[Acceptance]]) -> tuple[Conflict, ...]:
    """Where one entry breaks a rule twice for a unit, the worse stands for both."""
    found: dict[ConflictKey, Conflict] = {}
    for conflict in conflicts:
        if any(_covers(acceptance.event, conflict) for acceptance in accepted.get(conflict.entry, ())):
            continue
        if conflict.amount > found.setdefault(identity(conflict), conflict).amount:
            found[identity(conflict)] = conflict
    return tuple(found.values())


def compare(before: Sequence[Conflict], after: Sequence[Conflict]) -> ConflictChanges:
    old_amounts = {identity(conflict): conflict.amount for conflict in before}
    remaining = set(map(identity, after))

    def is_new_or_worse(conflict: Conflict) -> bool:
        old_amount = old_amounts.get(identity(conflict))
        return old_amount is None or conflict.amount > old_amount

    cleared = tuple(conflict for conflict in before if identity(conflict) not in remaining)
    return ConflictChanges(tuple(filter(is_new_or_worse, after)), cleared)
