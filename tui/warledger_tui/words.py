"""Small pieces of text that the command line and the app share."""

import re
import unicodedata
from collections.abc import Iterable

from warledger import Campaign, Change, Checkup, Entry, Fielded, LedgerError, Model, Receipt, Step, Unit

UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
IGNORED = re.compile("[\u0300-\u036f\xad\u200b\u200e\u200f\u2060\ufeff]")  # Accents, and marks that are not seen.


def safe(text: object) -> str:
    """Text with nothing that a terminal would obey. A ledger may have come from anyone."""
    return UNSAFE.sub("\ufffd", str(text))


def has(text: str, wanted: str) -> bool:
    """Whether a search finds something. Letter case and accents do not count, and the words may be in any order."""
    text, wanted = (IGNORED.sub("", unicodedata.normalize("NFKD", s.casefold())) for s in (text, wanted))
    return all(word in text for word in wanted.split())


def error_lines(error: LedgerError) -> list[str]:
    """A line starts with a capital, unless it starts with a file's name."""
    lines = [str(p) if p.where else str(p)[:1].upper() + str(p)[1:] for p in error.problems]
    return [*lines, *filter(None, [error.hint])]


def checkup_verdict(found: Checkup) -> list[str]:
    conflicts = f"Conflicts to settle: {len(found.conflicts)}."
    if found.ok:
        return [f"The ledger is whole. Entries: {found.entries}. {conflicts}"]
    counts = f"{found.entries} entries. Unreadable lines: {found.lost}."
    if found.original is None:
        return [f"The ledger is damaged. `warledger repair` would save {counts}"]
    moved = ["Later refs may have moved up. If another copy has the lost entries, merge it."]
    return [
        f"Saved {counts} {conflicts}",
        f"The original is kept as {found.original}",
        *moved * bool(found.lost or found.warnings),
    ]


def checkup_lines(found: Checkup) -> list[str]:
    return [*checkup_verdict(found), *map(str, found.problems), *found.warnings]


def shown(value: object) -> str:
    return "-" if value is None else str(value)


def stat(model: Model, name: str) -> str:
    return shown(model.stats.get(name)) + "*" * model.raised(name)


def title(figure: str) -> str:
    """A stat keeps its own letter case."""
    return figure.capitalize() if figure.islower() else figure


def model_name(model: Model) -> str:
    return f"{model.count} × {model.name}" if model.count > 1 else model.name


def gear(model: Model) -> str:
    return ", ".join([*model.weapons, *model.equipment, *[f"Shield +{model.shield}"] * bool(model.shield)])


def about(unit: Unit) -> str:
    parts = (unit.army, unit.kind, unit.standing, f"{unit.exp} Exp", f"{unit.cost} points")
    return " · ".join(filter(None, (*parts, unit.status if unit.status != "active" else "")))


def losses(line: Fielded) -> str:
    if line.unit.kind != "troop":
        return "killed" * line.killed
    return ", ".join(f"{count} × {model}" for model, count in line.lost.items())


def health(wounds: Iterable[int]) -> str:
    """A dot for each Wound that a model has left, or their number if there are many, and a cross for a dead one."""
    return " ".join("×" if not left else "●" * left if left < 5 else str(left) for left in wounds)


def next_rank(unit: Unit) -> str:
    return f"{unit.next_rank} at {unit.next_rank_exp} Exp" if unit.next_rank and not unit.gone else ""


def step_change(step: Step, *, first: bool) -> str:
    return "" if step.change is None else str(step.change) if first else f"{step.change:+}"


def step_text(step: Step) -> str:
    return step.text + f" (amended in #{step.amended_by})" * bool(step.amended_by)


def entry_marks(entry: Entry) -> str:
    if entry.undone:
        return f"undone by #{entry.undone_by}" if entry.undone_by else "taken back"
    return f"amended by #{entry.amended_by}" if entry.amended_by else ""


def change_lines(changes: Iterable[Change]) -> list[str]:
    """One line for each unit, model or battle."""
    grouped: dict[tuple[str | None, str], list[str]] = {}
    for change in changes:
        subject = f"{change.subject}, {change.model}" if change.model else change.subject
        grouped.setdefault((change.id, subject), []).append(change.text)
    return [f"{subject}: {', '.join(texts)}" for (_, subject), texts in grouped.items()]


def ref_of(receipt: Receipt) -> str:
    """What goes before a receipt's summary."""
    return f"#{receipt.ref} " * (receipt.recorded and receipt.kind != "merge")


def dependants(campaign: Campaign, alone: Receipt, widened: Receipt) -> list[str]:
    """The entries that an undo takes with it when it cascades."""
    return [f"#{ref} {campaign.entry(ref).summary}" for ref in sorted(set(widened.targets) - set(alone.targets))]


def effects(receipt: Receipt) -> list[str]:
    lines = change_lines(receipt.changes)
    lines += [f"Conflict: {conflict}" for conflict in receipt.conflicts]
    return lines + [f"Cleared: {conflict}" for conflict in receipt.cleared]


def bar(share: float, width: int) -> str:
    eighths = round(max(0, min(1, share)) * width * 8)
    return ("█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip()).ljust(width)
