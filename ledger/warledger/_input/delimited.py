"""CSV and its like, with whichever separator gives the best header."""

import contextlib
import csv
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from warledger._input import files
from warledger._input.workbooks import MOST_COLUMNS, Worksheet, check_size
from warledger._values.errors import InputError

SEPARATORS = ",;\t|"
LONGEST_CELL = 131_072  # The csv module's own limit.
SAMPLE_LENGTH = 50_000
MOST_LINES = 2**20  # A spreadsheet may save all of its empty rows.


def read_delimited(text: str, name: str, score: Callable[[Sequence[Sequence[object]]], int], top: int) -> Worksheet:
    """`score` says how many known columns the header among the `top` rows has."""

    def score_with(separator: str) -> int:
        rows: list[list[object]] = []
        with contextlib.suppress(InputError):
            rows += islice(_rows(text[:SAMPLE_LENGTH], separator, name, strict=False), top)
        return score(rows)

    if (lines := text.count("\n")) > MOST_LINES:
        check_size(lines, 0, name)
    separator = max(SEPARATORS, key=score_with)
    # Spaces after a closing quote are dropped. Each quoted cell is matched whole, so that nothing inside one is.
    quoted = rf'((?:^|(?<=[{re.escape(separator)}\n])) *+"(?:[^"]++|"")*+") *+'
    rows, last_row, last_column = list[list[object]](), 0, 0
    for cells in _rows(re.sub(quoted, r"\1", text) if '" ' in text else text, separator, name, strict=True):
        rows.append(cells)
        if any(cells):
            width = len(cells) if cells[-1] else next(n for n in range(len(cells), 0, -1) if cells[n - 1])
            last_row, last_column = len(rows), max(last_column, width)
            check_size(last_row, last_column, name)
            del cells[MOST_COLUMNS + 1 :]
        else:
            cells.clear()
    return Worksheet("", rows[:last_row])


def _rows(text: str, separator: str, name: str, *, strict: bool) -> Iterator[list[object]]:
    number = 0
    try:
        for cells in csv.reader(
            _lines(text, separator, name), delimiter=separator, skipinitialspace=True, strict=strict
        ):
            number += 1
            yield list(cells)
    except csv.Error as error:
        cause = f"a quote is not closed, or is misplaced ({error})"
        if "field limit" in str(error):
            cause = f"a cell is longer than the limit of {LONGEST_CELL:,} characters"
        raise files.input_error(cause, f"{name}, row {number + 1}") from error


def _lines(text: str, separator: str, name: str) -> Iterator[str]:
    """One at a time, since StringIO would copy the text at four bytes a letter."""
    for line in (found[0] for found in re.finditer(r".*\n|.+", text)):
        if len(line) > LONGEST_CELL and (columns := line.count(separator)) > LONGEST_CELL:
            check_size(0, columns + 1, name)  # Before they are all made.
        yield line
