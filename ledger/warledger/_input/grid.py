"""CSV files and workbooks, as rows under a header that may be anywhere near the top."""

import datetime as dt
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from warledger._input import files, scalars
from warledger._input.collector import Collector
from warledger._input.dates import DAY_NUMBER
from warledger._input.delimited import read_delimited
from warledger._input.workbooks import MOST_COLUMNS, NEVER_CALCULATED, ErrorText, Worksheet, read_sheets
from warledger_rules.values import first_few, listed

# How a spreadsheet is told that a cell is text and no formula: '=like this, or ="like this".
KEPT_AS_TEXT = re.compile(r"^'(?='*\s*[-+=@])|^=\"(.*)\"$")
AS_TEXT = " (text)"  # After a header, it says that the column is the player's own, whatever it is called.
HEADER_WITHIN = 100
MOST_NAMED = 8
# As English, German, French, Spanish and Nordic spreadsheets show them, and a column too narrow for its number.
ERROR = re.compile(
    r"#(N/[AD]|NV|DIV/0!|[¡¿]?(REF|VALUE|NUM|NULL|SPILL|CALC|BEZUG|WERT|ZAHL|VALEUR|VALOR|VÄRDEFEL|REFERENS)!"
    rf"|¿?(NAME|NOM|NOMBRE|NAMN)\?|SAKNAS!|#{{4,}})|Err:5\d\d|{NEVER_CALCULATED}"
)
TOTAL = re.compile(
    r"((grand|army|sub) ?)?(totals?|sum)\b\W*(points?|pts|cost)?\W*([\d.,/ ]+(points?|pts)?\W*)?", re.IGNORECASE
)

Cells = Sequence[object]
Recognise = Callable[[str], str | None]


@dataclass(frozen=True)
class Row:
    """The filled cells of one row: `cells` by the column's meaning, and `others` by a header that has none."""

    where: str
    cells: dict[str, object]
    others: dict[str, object]


@dataclass(frozen=True)
class Grid:
    where: str
    title: str
    columns: frozenset[str]
    unknown: tuple[str, ...]
    rows: list[Row]
    labels: dict[str, str]


class _Header(NamedTuple):
    row: int
    known_columns: int


def split(value: object) -> list[str]:
    """A cell that lists several things. Commas separate them only where nothing stronger does."""
    text = "" if scalars.absent(value) else scalars.text(value, None)
    return [part.strip() for part in re.split(r"[;\n|]" if re.search(r"[;\n|]", text) else ",", text) if part.strip()]


def grids(content: files.Content, name: str, recognise: Recognise, expected: str, collector: Collector) -> list[Grid]:
    """Every sheet that is not hidden, and has a header of columns that `recognise` knows."""
    if isinstance(content, bytes):
        every = read_sheets(content, name)
    else:
        every = [read_delimited(content, name, lambda rows: _find_header(rows, recognise).known_columns, HEADER_WITHIN)]
        _check_widths(every[0].rows, name, recognise)
    sheets, found = [sheet for sheet in every if not sheet.is_hidden], []
    if hidden := [f'"{sheet.title}"' for sheet in every if sheet.is_hidden]:
        collector.warn(f"hidden sheets were skipped: {listed(first_few(hidden, MOST_NAMED), 'and')}", name)
    for sheet in sheets:
        where = f"{name}, sheet {sheet.title}" if len(sheets) > 1 else name
        header = _find_header(sheet.rows[:HEADER_WITHIN], recognise)
        if header.known_columns >= 2:
            found.append(_grid(where, sheet.title if len(sheets) > 1 else "", sheet, header.row, recognise, collector))
        elif len(sheets) > 1 and any(map(_filled_cells, sheet.rows)):
            collector.warn("it has no header that Warledger knows, and was skipped", where)
    if not found:
        hint = " Its hidden sheets were skipped." if hidden else ""
        raise files.input_error(f"no header row was found. It should have columns such as {expected}.{hint}", name)
    return found


def _filled_cells(cells: Cells) -> list[object]:
    return [cell for cell in cells if cell is not None and str(cell).strip()]


def _meaning(cell: object, recognise: Recognise) -> str | None:
    if not isinstance(cell, str) or len(cell) > 60 or cell.endswith(AS_TEXT):
        return None
    return recognise(cell) or recognise(re.sub(r"\s*[(\[].*[)\]]\s*$", "", unicodedata.normalize("NFKC", cell)))


def _find_header(rows: Sequence[Cells], recognise: Recognise) -> _Header:
    meanings = [{_meaning(cell, recognise) for cell in cells[:MOST_COLUMNS]} - {None} for cells in rows]
    scores = list(map(len, meanings))
    # The first row that is mostly headers, so that a fuller table lower down cannot hide the rows above it.
    first = (index for index, score in enumerate(scores) if score >= 3 and 2 * score > len(_filled_cells(rows[index])))
    index = next(first, scores.index(max(scores)) if scores else 0)
    if index + 1 < len(rows) and meanings[index] < meanings[index + 1]:
        index += 1  # A header two rows high, as with a merged "Stats" above each stat's name.
    return _Header(index, scores[index] if scores else 0)


def _grid(where: str, title: str, sheet: Worksheet, top: int, recognise: Recognise, collector: Collector) -> Grid:
    header = sheet.rows[top]
    labels = [" ".join(str(cell if cell is not None else "").split()) for cell in header]
    meanings = [_meaning(cell, recognise) for cell in header]
    for index, meaning in enumerate(meanings):
        if meaning and (first := meanings.index(meaning)) < index:
            text = f'the columns "{labels[first]}" and "{labels[index]}" mean the same thing'
            raise files.input_error(text, f"{where}, row {top + 1}")
    headings, body = [_meaning(cell, recognise) for cell in _filled_cells(header)], dict[int, Row]()
    for index, cells in enumerate(sheet.rows[top + 1 :], top + 1):
        collector.advance(index - top - 1, len(sheet.rows) - top)
        place, filled = f"{where}, row {index + 1}", _filled_cells(cells)
        is_a_comment = len(filled) == 1 and str(filled[0]).startswith(("#", "```"))  # Or a chat's code fence.
        if not filled or (is_a_comment and not _is_error(filled[0])):
            continue
        if all(_meaning(cell, recognise) for cell in filled[:4]) and len(filled) >= min(4, len(headings)):
            # Printed sheets repeat their header on each page.
            if [_meaning(cell, recognise) for cell in filled] != headings:
                raise files.input_error("a second table with other columns starts here. Give it its own sheet", place)
        elif TOTAL.fullmatch(str(filled[0]).strip()[:100]):
            collector.warn("this looks like a total, and was skipped", place)
        else:
            body[index] = _row(place, cells, labels, meanings, sheet.epoch, collector)
    _warn_of_hidden_cells(where, sheet, body, labels, collector)
    unknown = tuple(
        label
        for label, meaning in zip(labels, meanings, strict=True)
        if label and not meaning and not label.endswith(AS_TEXT)
    )
    known = {meaning: label for label, meaning in zip(labels, meanings, strict=True) if meaning}
    return Grid(where, title, frozenset(known), unknown, list(body.values()), known)


def _row(
    where: str,
    cells: Cells,
    labels: Sequence[str],
    meanings: Sequence[str | None],
    epoch: dt.date,
    collector: Collector,
) -> Row:
    row = Row(where, {}, {})
    for index, cell in enumerate(cells):
        if isinstance(cell, str) and not isinstance(cell, ErrorText):
            cell = KEPT_AS_TEXT.sub(r"\1", cell.strip())
        if cell is None or cell == "":
            continue
        label, meaning = (labels[index], meanings[index]) if index < len(labels) else ("", None)
        if _is_error(cell):
            collector.fail(_error_cell_message(str(cell), index), f"{where}, {label.lower() or f'column {index + 1}'}")
        elif meaning == "date" and isinstance(cell, float | int) and DAY_NUMBER.fullmatch(str(cell)):
            row.cells[meaning] = epoch + dt.timedelta(days=int(cell))
        elif meaning:
            row.cells[meaning] = cell
        elif label:
            row.others[label.removesuffix(AS_TEXT)] = cell
        elif index > 0 or scalars.as_whole(cell) is None:  # A first column of bare numbers only counts the rows.
            collector.fail(f"{scalars.shown(cell)} is in column {index + 1}, which has no header", where)
    return row


def _is_error(cell: object) -> bool:
    return isinstance(cell, ErrorText) or (isinstance(cell, str) and bool(ERROR.fullmatch(cell)))


def _error_cell_message(error: str, column: int) -> str:
    letters = (chr(64 + column // 26) if column > 25 else "") + chr(65 + column % 26)
    if error == NEVER_CALCULATED:
        return f"the formula in column {letters} has never been calculated. Open the file in a spreadsheet, and save it"
    return f"the cell in column {letters} shows the error {error}"


def _warn_of_hidden_cells(
    where: str, sheet: Worksheet, body: dict[int, Row], labels: Sequence[str], collector: Collector
) -> None:
    """A filter hides rows that still belong to the list, so they are read."""
    hidden = {index for rows in sheet.hidden_rows for index in rows[: max(0, len(sheet.rows) - rows.start)]}
    rows = [str(index + 1) for index in body if index in hidden]
    columns = [label for span in sheet.hidden_columns for label in labels[span.start : span.stop] if label]
    for noun, names in (("row", rows), ("column", columns)):
        if names:
            text = f"{noun if len(names) == 1 else noun + 's'} {listed(first_few(names, MOST_NAMED), 'and')}"
            collector.warn(f"what is hidden in {text} was read too", where)


def _check_widths(rows: Sequence[Cells], name: str, recognise: Recognise) -> None:
    """Where every other row is as wide as the header, a wider one has a stray separator and its cells have slipped."""
    top, score = _find_header(rows[:HEADER_WITHIN], recognise)
    widths = [len(cells) for cells in rows[top:] if cells]
    if score >= 2 and widths.count(widths[0]) > len(widths) / 2:
        for number, cells in enumerate(rows[top:], top + 1):
            if len(cells) > widths[0] and _filled_cells(cells[widths[0] - 1 :]):
                text = f"it has {len(cells)} cells and the header has {widths[0]}. Put quotes round a cell with a separator"
                raise files.input_error(text, f"{name}, row {number}")
