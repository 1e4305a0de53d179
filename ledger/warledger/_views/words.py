"""Small pieces of text that read the same in every front end."""

from collections.abc import Iterable

from warledger._values.errors import LedgerError, Problem
from warledger._values.history import Change, Entry, Receipt
from warledger._values.state import Fielded, Model, Unit
from warledger_rules.values import first_few, listed

MOST_DOTS = 4
MOST_BATTLES = 8


def shown(value: object) -> str:
    """A figure, with a dash for one that a model does not have."""
    return "-" if value is None else str(value)


def stat(model: Model, name: str) -> str:
    """Such as "15*", where the star says that it has changed since the model was enlisted."""
    value = shown(model.stats.get(name))
    return f"{value}*" if model.raised(name) else value


def model_name(model: Model) -> str:
    """Such as "4 × Trooper"."""
    return f"{model.count} × {model.name}" if model.count > 1 else model.name


def gear(model: Model) -> str:
    """All that a model carries."""
    carried = [*model.weapons, *model.equipment]
    if model.shield:
        carried.append(f"Shield +{model.shield}")
    return ", ".join(carried)


def about(unit: Unit, *, with_exp: bool = True) -> str:
    """A unit in one line, to go under its name."""
    status = "" if unit.status == "active" else unit.status
    parts = (unit.army, unit.kind, unit.standing, f"{unit.exp} Exp" if with_exp else "", f"{unit.cost} points", status)
    return " · ".join(filter(None, parts))


def next_rank(unit: Unit) -> str:
    """Such as "Veterans at 10 Exp", or nothing if it will gain no more."""
    return f"{unit.next_rank} at {unit.next_rank_exp} Exp" if unit.next_rank and not unit.gone else ""


def losses(line: Fielded) -> str:
    """What a unit lost in a battle."""
    if line.unit.kind == "troop":
        return ", ".join(f"{count} × {model}" for model, count in line.lost.items())
    return "killed" if line.killed else ""


def health(wounds: Iterable[int]) -> str:
    """A dot for each Wound that a model has left, or their number if there are many, and a cross for a dead one."""
    return " ".join(map(_wounds_left, wounds))


def _wounds_left(left: int) -> str:
    if not left:
        return "×"
    return "●" * left if left <= MOST_DOTS else str(left)


def entry_marks(entry: Entry) -> str:
    """What has become of an entry, such as "undone by #12"."""
    if entry.undone:
        return f"undone by #{entry.undone_by}" if entry.undone_by else "taken back"
    return f"amended by #{entry.amended_by}" if entry.amended_by else ""


def change_lines(changes: Iterable[Change], *, most: int | None = None) -> list[str]:
    """One line for each unit, model or battle. Past the `most`, a last line says how many more there are."""
    grouped: dict[tuple[str | None, str], list[str]] = {}
    for change in changes:
        subject = f"{change.subject}, {change.model}" if change.model else change.subject
        grouped.setdefault((change.id, subject), []).append(change.text)
    lines = [f"{subject}: {', '.join(texts)}" for (_id, subject), texts in grouped.items()]
    if most is not None and len(lines) > most:
        return [*lines[:most], f"… and {len(lines) - most} more"]
    return lines


def headline(receipt: Receipt) -> str:
    """Its summary, after its ref if it is an entry in the ledger."""
    return f"#{receipt.ref} {receipt.summary}" if receipt.id else receipt.summary


def battles_touched(receipt: Receipt) -> str:
    """Which battles a correction changes a list of, or nothing."""
    names = listed(first_few(receipt.battles, MOST_BATTLES), "and")
    return f"It changes the lists of battles already played: {names}" if names else ""


def effects(receipt: Receipt, *, most: int | None = None) -> list[str]:
    """The figures that an action moves, and then every conflict that it makes or clears."""
    return [
        *change_lines(receipt.changes, most=most),
        *filter(None, [battles_touched(receipt)]),
        *(f"Conflict: {conflict}" for conflict in receipt.conflicts),
        *(f"Cleared: {conflict}" for conflict in receipt.cleared),
    ]


def error_lines(error: LedgerError) -> list[str]:
    """Each problem as a sentence, and then any hint."""
    return [*map(_sentence, error.problems), *filter(None, [error.hint])]


def _sentence(problem: Problem) -> str:
    """It starts with a capital, unless it starts with a file's name."""
    text = str(problem)
    return text if problem.where else text[:1].upper() + text[1:]
