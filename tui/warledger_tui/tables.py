"""Rich renderables that the command line and the app share. Every cell is Text, so nothing is read as markup.

Rich is imported where it is used, so that a command that prints JSON never pays for it.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from msgspec.structs import astuple

from warledger import Model, Standings
from warledger.views import health, stat
from warledger_tui.long_table import LongTable
from warledger_tui.words import safe

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.text import Text

    from warledger.reports import Rule
    from warledger.table import Odds, Resolution

LEAST_CHANCE_SHOWN = 0.0005
LONG = 120  # Rows. It is more than any table that has bars in it.


def text(value: object, style: str = "") -> Text:
    from rich.style import Style
    from rich.text import Text

    if isinstance(value, Text):
        return value
    # Textual reads a colour's bare name as a web colour, where a parsed one follows the theme.
    return Text(safe("" if value is None else value), Style.parse(style) if style else "")


def black_on_white(code: str) -> Text:
    """A QR code, which a phone cannot be sure to read in a theme's colours."""
    from rich.text import Text

    return Text("\n", no_wrap=True).join(text(line, "#000000 on #ffffff") for line in code.split("\n"))


def table(headers: Sequence[str], rows: Iterable[Sequence[object]], *, tight: bool = False) -> RenderableType:
    """A header that starts with > is for a column of figures, and is aligned right."""
    rows = list(rows)
    wrapped = partial(_wrapped, headers, rows, tight=tight)
    return LongTable(headers, rows, 1 if tight else 2, wrapped) if len(rows) > LONG else wrapped()


def _wrapped(headers: Sequence[str], rows: Iterable[Sequence[object]], *, tight: bool) -> RenderableType:
    from rich.bar import Bar
    from rich.table import Table

    shown = any(header.lstrip(">") for header in headers)
    result = Table(box=None, pad_edge=False, padding=(0, 1, 0, 0) if tight else (0, 1), show_header=shown)
    for header in headers:
        figures = header.startswith(">")
        result.add_column(
            text(header.removeprefix(">")), justify="right" if figures else "left", no_wrap=figures, overflow="fold"
        )
    for row in rows:
        result.add_row(*(cell if isinstance(cell, Bar) else text(cell) for cell in row))
    return result


def stack(*parts: RenderableType, indent: int = 0) -> RenderableType:
    from rich.console import Group
    from rich.padding import Padding

    group = Group(*(text(part) if isinstance(part, str) else part for part in parts))
    return Padding(group, (0, 0, 0, indent), expand=False) if indent else group


def stat_cell(model: Model, name: str) -> str:
    """A stat that has no star has a space in its place, so that the digits of a column line up."""
    return stat(model, name) if model.raised(name) else f"{stat(model, name)} "


def heading(words: str) -> Text:
    return text(words, "bold underline")


def standings(tables: Standings) -> RenderableType:
    parts: list[RenderableType] = []
    columns = (">Played", ">Won", ">Drawn", ">Lost", ">Wounds", ">Against", ">Points")
    for name, rows in (("Army", tables.armies), ("Player", tables.players)):
        if rows:
            parts += [table((">", name, *columns), map(astuple, rows)), ""]
    if tables.honours:
        honours = ((honour.title, honour.value, ", ".join(honour.units)) for honour in tables.honours)
        parts += [table(("Honours", ">", ""), honours), ""]
    if tables.head_to_head:
        pairs = ((row.army, row.opponent, row.won, row.drawn, row.lost) for row in tables.head_to_head)
        parts.append(table(("Head to head", "Against", ">Won", ">Drawn", ">Lost"), pairs))
    return stack(*parts)


def rule(one: Rule) -> RenderableType:
    lines = [text(one.text), *(text(f"Reading: {reading}", "italic dim") for reading in one.readings)]
    return stack(text(one.id, "bold"), stack(*lines, indent=2))


def rulebook(rules: Sequence[Rule]) -> RenderableType:
    parts: list[RenderableType] = []
    for section, members in groupby(rules, lambda one: one.section):
        parts.append(heading(section))
        parts += [*map(rule, members), ""]
    return stack(*parts, text("A reading is how Warledger settles a point that the house rules leave open.", "dim"))


def odds(result: Odds, width: int = 20) -> RenderableType:
    from rich.bar import Bar

    likeliest = max(*result.house.casualties, *result.official.casualties)

    def chance(share: float) -> tuple[str, Bar]:
        return f"{share:.1%}", Bar(likeliest, 0, share, width=width)

    pairs = enumerate(zip(result.house.casualties, result.official.casualties, strict=True))
    rows = [
        (dead, *chance(house), *chance(official))
        for dead, (house, official) in pairs
        if max(house, official) >= LEAST_CHANCE_SHOWN
    ]
    means = [("Mean casualties", f"{result.house.mean_casualties:.3f}", f"{result.official.mean_casualties:.3f}")]
    means += [(name, f"{lost:.3f}", f"{result.official.lost[name]:.3f}") for name, lost in result.house.lost.items()]
    chart = table((">Dead", ">", "House rules", ">", "Official: closest first"), rows)
    return stack(table(("Expected losses", ">House", ">Official"), means), "", chart)


def resolution(result: Resolution) -> RenderableType:
    """Each lap on a line, then the models in order, closest first."""
    laps = []
    for (weapon, lap), blows in groupby(result.steps, lambda blow: (blow.weapon, blow.lap)):
        cells = []
        for blow in blows:
            dice = f"{blow.roll} v {blow.need}+" if blow.need else "no save"
            cells.append(text(f"{blow.model} {blow.number}: {dice}, {blow.result}", "bold" if blow.damage else ""))
        laps.append((f"{weapon}, lap {lap}", text("\n").join(cells)))
    return stack(table(("", ""), laps), line_up(result))


def line_up(result: Resolution) -> RenderableType:
    runs = groupby(result.models, lambda model: model.name)
    line = " | ".join(f"{name} {health(model.wounds for model in run)}" for name, run in runs)
    alive = ", ".join(f"{count} {name}" for name, count in result.alive.items() if count) or "nobody"
    wasted = f" {result.wasted} more had nobody left to fall on." if result.wasted else ""
    return stack(f"Closest first: {line}", text(f"Alive: {alive}.{wasted}", "bold"))
