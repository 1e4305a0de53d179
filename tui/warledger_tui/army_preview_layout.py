"""The preview of an army list as lines of text, for the command line and the app alike."""

import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from warledger import ListedUnit, Model, Preview, views
from warledger_tui import game_words
from warledger_tui.words import safe

STYLES = {"added": "bold green", "changed": "bold yellow", "unchanged": "bold", "dropped": "bold red"}


class Line(NamedTuple):
    """`listed` is the unit that it is about, and `model` the kind of model."""

    text: str
    style: str = ""
    listed: ListedUnit | None = None
    model: Model | None = None


def lines(preview: Preview, width: int) -> list[Line]:
    """The units come first, each with its doubts, and then what is about the list as a whole."""
    receipt, in_the_list = preview.receipt, {listed.unit.id for listed in preview.units}
    found = [line for listed in preview.units for line in _of_a_unit(preview, listed)]
    found += map(Line, views.change_lines(change for change in receipt.changes if change.id not in in_the_list))
    found += [Line(f"Warning: {warning}", "yellow") for warning in preview.warnings]
    found += [Line(f"Conflict: {conflict}", "bold red") for conflict in receipt.conflicts]
    found += [Line(f"Cleared: {conflict}", "green") for conflict in receipt.cleared]
    found += [Line(views.battles_touched(receipt), "yellow")] if receipt.battles else []
    return [line._replace(text=views.Verbatim(part)) for line in found for part in _wrapped(line.text, width)]


def _wrapped(words: str, width: int) -> list[str]:
    words = safe(game_words.reword(words))
    indent = " " * (len(words) - len(words.lstrip()) + 2)
    return textwrap.wrap(words, max(width, 20), subsequent_indent=indent, break_on_hyphens=False)


def _of_a_unit(preview: Preview, listed: ListedUnit) -> Iterator[Line]:
    unit = listed.unit
    shared = unit.starting_cost - sum(model.count * model.cost for model in unit.models)
    about = [
        unit.kind,
        f"{unit.cost} points",
        f"{shared} on the unit as a whole" if shared else "",
        f"{unit.exp} Exp" if unit.exp else "",
        unit.standing,
        views.unit_holdings(unit),
    ]
    yield Line(f"{unit.name}: {listed.change} ({', '.join(filter(None, about))})", STYLES[listed.change], listed)
    yield from (Line(f"  ? {doubt}", "yellow", listed) for doubt in listed.doubts)
    if listed.change == "changed":
        changes = (change for change in preview.receipt.changes if change.id == unit.id)
        yield from (Line(f"  {line}", "cyan", listed) for line in views.unit_change_lines(changes))
    if listed.change in ("unchanged", "dropped"):
        return
    for model in unit.models:
        stats = " ".join(
            f"{stat} {views.stat(model, stat)}" for stat, value in model.stats.items() if value is not None
        )
        yield Line(f"  {views.model_name(model)}, at {model.cost}", "", listed, model)
        yield from (Line(f"    {part}", "dim", listed, model) for part in (stats, views.gear(model)) if part)
    for label, words in (("Abilities", ", ".join(unit.abilities)), ("Note", unit.note)):
        if words:
            yield Line(f"  {label}: {words}", "italic", listed)
