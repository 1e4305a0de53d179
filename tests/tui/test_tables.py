"""A long table, which is drawn without rich's own."""

import io

import pytest
from rich.console import Console
from rich.text import Text

from kit import HOSTILE
from warledger_tui import tables


def printed(table, width, colours):
    console = Console(file=io.StringIO(), width=width, color_system=colours, force_terminal=bool(colours))
    console.print(table)
    lines = Text.from_ansi(console.file.getvalue()).split()
    return [
        [(at, letter, line.get_style_at_offset(console, at)) for at, letter in enumerate(line.plain) if letter != " "]
        for line in lines
    ]


@pytest.mark.parametrize("colours", [None, "standard"])
@pytest.mark.parametrize("width", [100, 30])
def test_a_long_table_looks_like_a_short_one(monkeypatch, width, colours):
    names = ["Voß", "戦士", HOSTILE, "Line Alpha of the Third", "\x1b[2J"]
    rows = [[tables.text(name, "dim"), 7**number, None if number else "first"] for number, name in enumerate(names)]
    rows += [[Text("#7 ") + Text("Undone", "strike"), "14 ", ""], ["Raised", "15*", ""]]
    short = printed(tables.table(["Unit", ">Cost", "Note"], rows), width, colours)
    monkeypatch.setattr(tables, "LONG", 0)
    assert printed(tables.table(["Unit", ">Cost", "Note"], rows), width, colours) == short
