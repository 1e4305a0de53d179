"""Writing what a command has made to a file, or printing it."""

import os
import sys

import click

import warledger
from warledger_tui import paths, words
from warledger_tui.cli.common import Run
from warledger_tui.cli.printing import emit, say
from warledger_tui.cli.status import is_terminal

output_option = click.option(
    "-o",
    "--output",
    type=click.Path(readable=False),
    callback=lambda _, __, typed: None if typed in (None, "-") else typed and paths.target(typed),
    help="The file to write. Default, or with -: print it.",
)


def write(run: Run, text: str, output: str | None, data: object = None) -> None:
    """With --json, this prints where the file went, or else `data`, or else the text as a JSON value."""
    if output:
        # Pages are made to be made again. Anything else of that name may have been typed by hand.
        is_a_page = output.lower().endswith(".html")
        precious = os.path.isfile(output) and not (is_a_page and warledger.reports.is_own_page(output))  # noqa: PTH113
        if precious and is_a_page and not is_terminal(sys.stdin):
            cause = (
                "this is not a page that Warledger made to print, so it was left alone. Remove it, or give another name"
            )
            raise warledger.StorageError(warledger.Problem(cause, output))
        if precious and is_terminal(sys.stdin) and not click.confirm(words.safe(f"Replace {output}?"), err=True):
            raise warledger.LedgerError("Nothing was written")
        path = run.outcome.of(lambda: warledger.reports.save(text, output))
        run.show({"path": words.safe(path)}, lambda: f"Wrote {path}")
    elif run.json:
        emit({"text": text} if data is None else data)
    else:
        say(warledger.views.Verbatim(text.removesuffix("\n")))
