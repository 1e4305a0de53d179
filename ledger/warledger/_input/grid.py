"""CSV files and workbooks, as rows under a header that may be anywhere near the top."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from warledger._input import files, scalars
from warledger._input.collector import Collector
from warledger._input.shape import loose

MOST_ROWS = 100_000
MOST_COLUMNS = 256
MOST_CELLS = 3_000_000
# How a spreadsheet is told that a cell is text and no formula: '=like this, or ="like this".
KEPT_AS_TEXT = re.compile(r"^'(?=[-+=@])|^=\"(.*)\"$")
HEADER_WITHIN = 100
ERROR_CELL = re.compile(rb'(?<=\s)(?:(?P<xlsx>t="e")|office:string-value="" calcext:value-type="error")')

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


def grids(data: bytes, name: str, recognise: Recognise, expected: str, collector: Collector) -> list[Grid]:
    """Every sheet that has a header of columns that `recognise` knows."""
    sheets = _workbook(data, name) if files.is_workbook(data) else [("", _delimited(data, name, recognise))]
    found = []
    for title, rows in sheets:
        where = f"{name}, sheet {title}" if len(sheets) > 1 else name
        header = _header([cells for _, cells in rows[:HEADER_WITHIN]], recognise)
        if header.known_columns >= 2:
            found.append(_grid(where, title if len(sheets) > 1 else "", rows[header.row :], recognise, collector))
        elif len(sheets) > 1 and any(_filled(cells) for _, cells in rows):
            collector.warn("it has no header that Warledger knows, and was skipped", where)
    if not found:
        raise files.refuse(f"no header row was found. It should have columns such as {expected}", name)
    return found


def _filled(cells: Cells) -> list[object]:
    return [cell for cell in cells if cell is not None and str(cell).strip()]


def _meaning(cell: object, recognise: Recognise) -> str | None:
    if not isinstance(cell, str) or len(cell) > 60:
        return None
    return recognise(cell) or recognise(re.sub(r"\s*[(\[].*[)\]]\s*$", "", unicodedata.normalize("NFKC", cell)))


def _header(rows: Sequence[Cells], recognise: Recognise) -> _Header:
    scores = [len({_meaning(cell, recognise) for cell in cells[:MOST_COLUMNS]} - {None}) for cells in rows]
    # The first row that is mostly headers, so that a fuller table lower down cannot hide the rows above it.
    first = (index for index, score in enumerate(scores) if score >= 3 and 2 * score > len(_filled(rows[index])))
    index = next(first, scores.index(max(scores)) if scores else 0)
    return _Header(index, scores[index] if scores else 0)


def _grid(
    where: str, title: str, rows: Sequence[tuple[int, Cells]], recognise: Recognise, collector: Collector
) -> Grid:
    header_number, header = rows[0]
    labels = [" ".join(str(cell if cell is not None else "").split()) for cell in header]
    meanings = [_meaning(cell, recognise) for cell in header]
    for index, meaning in enumerate(meanings):
        if meaning and (first := meanings.index(meaning)) < index:
            text = f'the columns "{labels[first]}" and "{labels[index]}" mean the same thing'
            raise files.refuse(text, f"{where}, row {header_number}")
    headings, body = [_meaning(cell, recognise) for cell in _filled(header)], []
    for done, (number, cells) in enumerate(rows[1:]):
        collector.advance(done, len(rows))
        row, filled = Row(f"{where}, row {number}", {}, {}), _filled(cells)
        is_a_comment = len(filled) == 1 and str(filled[0]).startswith(("#", "```"))  # Or a chat's code fence.
        if not filled or is_a_comment:
            continue
        is_a_header = sum(_meaning(cell, recognise) is not None for cell in filled[:4]) >= min(4, len(headings))
        if is_a_header:  # Printed sheets repeat theirs on each page.
            if [_meaning(cell, recognise) for cell in filled] != headings:
                raise files.refuse("a second table with other columns starts here. Give it its own sheet", row.where)
            continue
        if loose(str(filled[0])) in ("total", "totals", "sum", "grandtotal"):
            collector.warn("this looks like a total, and was skipped", row.where)
            continue
        for index, cell in enumerate(cells):
            if not _filled([cell]):
                continue
            if isinstance(cell, str):
                cell = KEPT_AS_TEXT.sub(r"\1", cell.strip())
            if index < len(labels) and (meaning := meanings[index]):
                row.cells[meaning] = cell
            elif index < len(labels) and labels[index]:
                row.others[labels[index]] = cell
            elif index > 0 or scalars.as_whole(cell) is None:  # A first column of bare numbers only counts the rows.
                collector.fail(f"{scalars.shown(cell)} is in column {index + 1}, which has no header", row.where)
        body.append(row)
    unknown = tuple(label for label, meaning in zip(labels, meanings, strict=True) if label and not meaning)
    known = {meaning: label for label, meaning in zip(labels, meanings, strict=True) if meaning}
    return Grid(where, title, frozenset(known), unknown, body, known)


def _delimited(data: bytes, name: str, recognise: Recognise) -> list[tuple[int, Cells]]:
    text = files.text_of(data, name)

    def read(source: str, delimiter: str, *, strict: bool) -> Iterator[tuple[int, Cells]]:
        reader = csv.reader(io.StringIO(source), delimiter=delimiter, skipinitialspace=True, strict=strict)
        number = 0
        try:
            for number, cells in enumerate(reader, 1):
                if number > MOST_ROWS or len(cells) > 20 * MOST_COLUMNS:
                    raise files.refuse(f"the limit is {MOST_ROWS:,} rows of {MOST_COLUMNS} columns", name)
                yield number, cells
        except csv.Error as error:
            if strict:
                raise files.refuse(
                    f"a quote is not closed, or is misplaced ({error})", f"{name}, row {number + 1}"
                ) from error

    def score(delimiter: str) -> int:
        top = islice(read(text[:50_000], delimiter, strict=False), HEADER_WITHIN)
        return _header([cells for _, cells in top], recognise).known_columns

    delimiter = max(",;\t|", key=score)
    padded_quote = f'" +(?=[{re.escape(delimiter)}\n]|$)'
    rows = list(read(re.sub(padded_quote, '"', text), delimiter, strict=True))
    _check_widths(rows, name, recognise)
    return rows


def _check_widths(rows: Sequence[tuple[int, Cells]], name: str, recognise: Recognise) -> None:
    """Where every other row is as wide as the header, a wider one has a stray separator and its cells have slipped."""
    index, score = _header([cells for _, cells in rows[:HEADER_WITHIN]], recognise)
    widths = [len(cells) for _, cells in rows[index:] if _filled(cells)]
    if score >= 2 and widths.count(widths[0]) > len(widths) / 2:
        for number, cells in rows[index:]:
            if len(cells) > widths[0] and _filled(cells[widths[0] - 1 :]):
                text = f"it has {len(cells)} cells and the header has {widths[0]}. Put quotes round a cell with a separator"
                raise files.refuse(text, f"{name}, row {number}")


def _workbook(data: bytes, name: str) -> list[tuple[str, list[tuple[int, Cells]]]]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    if files.is_zip(data):
        parts = files.unzipped(data, name)
        for path, part in parts.items():
            if b"<!ENTITY" in part:
                raise files.refuse("the file declares XML entities, which are not allowed", name)
            rows, columns = _ods_extent(part) if path == "content.xml" else _xlsx_extent(part)
            if rows > MOST_ROWS or columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
                limits = f"{MOST_ROWS:,} rows, {MOST_COLUMNS} columns and {MOST_CELLS:,} cells"
                raise files.refuse(
                    f"a sheet reaches row {rows:,} and column {columns:,}. The limits are {limits}", name
                )
        if any(ERROR_CELL.search(part) for part in parts.values()):
            data = _with_errors_as_text(parts)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        titles = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = [(title, book.get_sheet_by_name(title).to_python(skip_empty_area=False)) for title in titles]
    except BaseException as error:
        if isinstance(error, KeyboardInterrupt | SystemExit):
            raise
        # A panic in the reader's Rust code arrives as a BaseException.
        raise files.refuse(f"the workbook cannot be read: {error}", name) from error
    return [(title, list(enumerate(cells, 1))) for title, cells in sheets]


def _with_errors_as_text(parts: dict[str, bytes]) -> bytes:
    """The reader gives a cell such as #REF! as empty, which would pass for a default."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for path, part in parts.items():
            archive.writestr(path, ERROR_CELL.sub(lambda cell: b't="str"' if cell["xlsx"] else b"", part))
    return out.getvalue()


def _xlsx_extent(part: bytes) -> tuple[int, int]:
    """The reader fills in the whole rectangle, so one far-off cell would take gigabytes."""
    cells = re.findall(rb"""<(?:\w+:)?c\s[^>]{0,200}?\br=["']([A-Za-z]{1,9})(\d{1,12})["'][^>]{0,200}(?<!/)>""", part)
    letters = max({letters.upper() for letters, _ in cells}, key=lambda text: (len(text), text), default=b"")
    column = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
    return max((int(row) for _, row in cells), default=0), column


def _ods_extent(part: bytes) -> tuple[int, int]:
    row = column = last_row = last_column = 0
    for tag, attributes in re.findall(rb"<table:(table|table-row|table-cell|covered-table-cell)[\s>/]([^>]*)", part):
        repeated = re.search(rb"""-repeated=["'](\d{1,12})""", attributes)
        times = int(repeated[1]) if repeated else 1
        if tag == b"table":
            row = 0
        elif tag == b"table-row":
            row, column = row + times, 0
        else:
            column += times
            if b"value" in attributes:
                last_row, last_column = max(last_row, row), max(last_column, column)
    return last_row, last_column
