"""Small pieces of text that the command line and the app share."""

import re
from collections.abc import Iterable

from warledger import Change, Entry, Fielded, Model, Receipt, Step, Unit

UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
BARS = "▁▂▃▄▅▆▇█"


def safe(text: object) -> str:
    """Text with nothing that a terminal would obey. A ledger may have come from anyone."""
    return UNSAFE.sub("\ufffd", str(text))


def shown(value: object) -> str:
    return "-" if value is None else str(value)


def stat(model: Model, name: str) -> str:
    return shown(model.stats.get(name)) + "*" * model.raised(name)


def title(figure: str) -> str:
    return figure.capitalize() if figure in ("exp", "cost", "rank", "deaths", "equipment", "abilities") else figure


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


def health(wounds: Iterable[int], full: object) -> str:
    """A dot for a whole model, a cross for a dead one, and the Wounds left for one that has several."""
    return " ".join("×" if not left else "●" if left == 1 and full in (1, None) else str(left) for left in wounds)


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


def effects(receipt: Receipt) -> list[str]:
    lines = change_lines(receipt.changes)
    lines += [f"Conflict: {conflict}" for conflict in receipt.conflicts]
    return lines + [f"Cleared: {conflict}" for conflict in receipt.cleared]


def bar(share: float, width: int) -> str:
    eighths = round(max(0, min(1, share)) * width * 8)
    return ("█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip()).ljust(width)
