"""What a command prints: text, JSON, tables and progress."""

import contextlib
import json
import shlex
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

import click
import msgspec

from warledger.views import Verbatim
from warledger_tui import game_words, words
from warledger_tui.cli.status import give_up_on, is_terminal

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.progress import Progress


def say(*lines: str, err: bool = False) -> None:
    for line in lines:
        try:
            click.echo(words.safe(game_words.reword(line)), err=err)
        except OSError:
            if not err:
                raise
            give_up_on(sys.stderr)  # A remark that cannot be shown is no reason to stop.


def for_a_shell(argument: str) -> str:
    return f'"{argument}"' if sys.platform == "win32" else shlex.quote(argument)


def indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def warn(*warnings: str) -> None:
    say(*(f"Warning: {warning}" for warning in warnings), err=True)


def emit(data: object) -> None:
    # A message may name a file whose name is not UTF-8, which msgspec refuses to encode.
    try:
        encoded = msgspec.json.encode(data)
    except UnicodeEncodeError:
        encoded = json.dumps(msgspec.to_builtins(data), ensure_ascii=False).encode(errors="replace")
    text = msgspec.json.format(encoded).decode()
    click.echo(words.UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text))


def draw(renderable: "RenderableType", *, err: bool = False) -> None:
    from rich.console import Console

    if is_terminal(sys.stderr if err else sys.stdout):
        Console(stderr=err, markup=False, highlight=False, emoji=False).print(renderable)
        return
    console = Console(width=400, markup=False, highlight=False, emoji=False, color_system=None)
    with console.capture() as capture:
        console.print(renderable)
    if lines := capture.get().splitlines():
        say(Verbatim("\n".join(map(str.rstrip, lines))), err=err)


@contextlib.contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on the terminal, which appears only once the work has taken a noticeable time."""
    started = time.monotonic()
    with contextlib.ExitStack() as stack:
        bar: Progress | None = None

        def advance(done: int, total: int) -> None:
            nonlocal bar
            if bar is None and time.monotonic() - started > 0.3 and is_terminal(sys.stderr):
                from rich.console import Console
                from rich.progress import Progress

                bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True, redirect_stdout=False))
                bar.add_task(game_words.as_markup(label))
            if bar:
                bar.update(bar.task_ids[0], completed=done, total=total)

        yield advance
