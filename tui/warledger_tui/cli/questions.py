"""Asking the library's questions at the terminal, or showing them to whoever reads a script's output."""

import shutil
from collections.abc import Sequence

import click

from warledger import LedgerError, Question
from warledger_tui import interview
from warledger_tui.cli.printing import draw, say
from warledger_tui.interview import Interview
from warledger_tui.tables import text

ESCAPE, BACKSPACES = "\x1b", ("\x7f", "\x08")


def asked(questions: Sequence[Question]) -> dict[str, str]:
    """The answers, a key each."""
    steps = Interview(questions)
    while not steps.is_done:
        say("", err=True)
        draw(text(steps.heading, "bold"), err=True)
        draw(steps.body(in_full=False), err=True)
        others = "Backspace goes back, and q stops." if steps.can_go_back else "q stops."
        say("", err=True)
        draw(steps.key_lines(shutil.get_terminal_size().columns), err=True)
        click.echo(f"Press a key. {others} ", nl=False, err=True)
        while not steps.press(key := _next_key()):
            if key in ("q", ESCAPE, ""):
                say("", err=True)
                raise LedgerError("Stopped")
        say(key, err=True)
    return steps.answers


def _next_key() -> str:
    try:
        key = click.getchar()
    except EOFError:
        return ""
    return interview.BACK if key in BACKSPACES else key.lower()


def show(questions: Sequence[Question], *, err: bool) -> None:
    for question in questions:
        say(f"Question {question.id}: {question.text}", err=err)
        draw(interview.question_layout(question, by_name=True, in_full=True), err=err)
        say(*(f"  --answer {question.id}={one.name:<15} {one.text}" for one in question.answers), "", err=err)
