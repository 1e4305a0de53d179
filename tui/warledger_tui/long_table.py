"""A table of thousands of rows. Rich's own measures and wraps each cell, at about a millisecond for each row."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from warledger_tui.words import safe

if TYPE_CHECKING:
    from rich.console import Console, ConsoleOptions, RenderableType
    from rich.segment import Segment


class LongTable:
    """It looks the same as the table that `wrapped` makes, which is drawn instead if a row would not fit on a line."""

    def __init__(
        self, headers: Sequence[str], rows: Sequence[Sequence[object]], gap: int, wrapped: Callable[[], RenderableType]
    ) -> None:
        self.headers, self.rows, self.gap, self.wrapped = headers, rows, " " * gap, wrapped

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[RenderableType | Segment]:
        from rich.cells import cell_len
        from rich.segment import Segment
        from rich.text import Text

        heads = [Text(header.removeprefix(">"), "bold") for header in self.headers]
        rows = [heads, *self.rows] if any(heads) else self.rows
        columns = list(zip_longest(*rows))
        padded = [
            _padded(cells, to_the_right=header.startswith(">"))
            for header, cells in zip(self.headers, columns, strict=False)
        ]
        lines = [self.gap.join(cells) for cells in zip(*padded, strict=True)]
        if cell_len(lines[0]) > options.max_width or not all(map(str.isprintable, lines)):
            yield self.wrapped()
            return
        if not console.color_system:
            yield Segment("\n".join(lines) + "\n")
            return
        for row, cells in zip(rows, zip(*padded, strict=True), strict=True):
            start = 0
            for index, cell in enumerate(row):
                if isinstance(cell, Text) and (cell.style or cell.spans):
                    before, words, after = cells[index].partition(cell.plain) if cell.plain else ("", "", cells[index])
                    yield Segment(self.gap.join([*cells[start:index], before]))
                    yield from cell.render(console) if cell.spans else [Segment(words, console.get_style(cell.style))]
                    cells = (*cells[:index], after, *cells[index + 1 :])
                    start = index
            yield Segment(self.gap.join(cells[start:]) + "\n")


def _padded(cells: Sequence[object], *, to_the_right: bool) -> list[str]:
    """Most columns repeat a few values, so each is measured once."""
    from rich.cells import cell_len
    from rich.text import Text

    plain = [cell.plain if type(cell) is Text else cell for cell in cells]
    shown = {cell: safe("" if cell is None else cell) for cell in set(plain)}
    widths = {cell: cell_len(words) for cell, words in shown.items()}
    widest = max(widths.values())
    for cell, words in shown.items():
        spaces = " " * (widest - widths[cell])
        shown[cell] = spaces + words if to_the_right else words + spaces
    return list(map(shown.__getitem__, plain))
