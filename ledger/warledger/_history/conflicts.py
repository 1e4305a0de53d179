"""The kinds of conflict, and which of them have been accepted."""

from collections.abc import Iterable, Mapping, Sequence

from warledger._values.history import Conflict
from warledger.events import ConflictAccepted, ConflictKind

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
    "twin": "if they are not the same, accept this as distinct, and both count",
    "rival": "amend the original once more, as it should be",
    "repeat": "if it happened only once, undo either",
    "refund": "amend this refit, so that it gives back what was paid",
    "range": "amend this ruling, or redo what had raised the figure",
}
# An acceptance names a kind that format 1 has, so that settling a conflict never shuts an older release out.
STORED_KINDS: dict[ConflictKind, ConflictKind] = {"repeat": "twin", "refund": "overdrawn", "range": "cap"}

Key = tuple[str, str, str, str | None]
Accepted = Mapping[str, Sequence[tuple[int, ConflictAccepted]]]


def stored_kind(conflict: Conflict) -> ConflictKind:
    return STORED_KINDS.get(conflict.kind, conflict.kind)


def key(conflict: Conflict) -> Key:
    return conflict.entry, conflict.rule, stored_kind(conflict), conflict.unit_id


def still_open(conflicts: Iterable[Conflict], accepted: Accepted) -> tuple[Conflict, ...]:
    """An acceptance covers one entry, rule and amount, so a conflict that gets worse opens again."""
    found: dict[Key, Conflict] = {}
    for conflict in conflicts:
        if not any(
            (event.entry, event.rule, event.kind, event.unit) == key(conflict) and conflict.amount <= event.amount
            for _, event in accepted.get(conflict.entry, ())
        ):
            found.setdefault(key(conflict), conflict)
    return tuple(found.values())


def moved(before: Sequence[Conflict], after: Sequence[Conflict]) -> tuple[tuple[Conflict, ...], tuple[Conflict, ...]]:
    """The conflicts that are new or worse, and those that are gone."""
    old, new = {key(conflict): conflict.amount for conflict in before}, set(map(key, after))
    created = tuple(conflict for conflict in after if key(conflict) not in old or conflict.amount > old[key(conflict)])
    return created, tuple(conflict for conflict in before if key(conflict) not in new)
