"""Rich renderables that the command line and the app share. Every cell is Text, so nothing is read as markup.

Rich is imported where it is used, so that a command that prints JSON never pays for it.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from warledger import Model
from warledger.views import Verbatim, stat
from warledger_tui import game_words
from warledger_tui.long_table import LongTable
from warledger_tui.words import safe

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.text import Text


LONG = 120  # Rows. It is more than any table that has bars in it.


def text(value: object, style: str = "") -> Text:
    """In the game's own words, unless it is Text already or is Verbatim."""
    from rich.style import Style
    from rich.text import Text

    if isinstance(value, Text):
        return value
    words = game_words.reword(value if isinstance(value, str) else "" if value is None else str(value))
    # Textual reads a colour's bare name as a web colour, where a parsed one follows the theme.
    return Text(safe(words), Style.parse(style) if style else "")


def black_on_white(code: str) -> Text:
    """A QR code, which a phone cannot be sure to read in a theme's colours."""
    from rich.text import Text

    return Text("\n", no_wrap=True).join(text(line, "#000000 on #ffffff") for line in code.split("\n"))


def table(headers: Sequence[str], rows: Iterable[Sequence[object]], *, tight: bool = False) -> RenderableType:
    """A header that starts with > is for a column of figures, and is aligned right."""
    rows = list(rows)
    if wording := game_words.current():
        headers = [_reworded_header(header) for header in headers]
        rows = [[wording.reword(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    wrapped = partial(_wrapped, headers, rows, tight=tight)
    return LongTable(headers, rows, 1 if tight else 2, wrapped) if len(rows) > LONG else wrapped()


def _reworded_header(header: str) -> str:
    """A game's word that starts with > must not be taken for the mark."""
    reworded = game_words.reword(header)
    return reworded if header.startswith(">") or not reworded.startswith(">") else Verbatim(f" {reworded}")


def figures_header(word: str) -> str:
    """For a word with two senses, such as Lost, over a column where it has the sense that a game may rename."""
    return Verbatim(f">{game_words.current().term(word)}")


def _wrapped(headers: Sequence[str], rows: Iterable[Sequence[object]], *, tight: bool) -> RenderableType:
    from rich.bar import Bar
    from rich.padding import Padding
    from rich.table import Table

    def drawn(cell: object) -> RenderableType:
        """Rich would strip the space that lines a stat up with those that have a star."""
        if isinstance(cell, str) and cell.endswith(" "):
            return Padding(text(Verbatim(cell[:-1])), (0, 1, 0, 0))
        return cell if isinstance(cell, Bar) else text(cell)

    shown = any(header.lstrip(">") for header in headers)
    result = Table(box=None, pad_edge=False, padding=(0, 1, 0, 0) if tight else (0, 1), show_header=shown)
    for header in headers:
        figures = header.startswith(">")
        result.add_column(
            drawn(Verbatim(header.removeprefix(">"))),
            justify="right" if figures else "left",
            no_wrap=figures,
            overflow="fold",
        )
    for row in rows:
        result.add_row(*map(drawn, row))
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
