"""The sheets of a workbook: their cells, and what a spreadsheet program shows that the cells alone do not say.

Calamine reads xlsx and ods. Their XML is scanned first for what it cannot tell: which rows and columns are hidden,
which formulas were never calculated, and how far a sheet reaches, since it sets aside a sheet's whole rectangle before
any limit can be checked. An xls file cannot be scanned like that, so xlrd reads it, one sheet at a time.
"""

import contextlib
import datetime as dt
import html
import io
import posixpath
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from warledger._input import files, scalars
from warledger._input.dates import EXCEL_EPOCH
from warledger._values.errors import InputError

ENCRYPTED_XLSX = "EncryptedPackage".encode("utf-16-le")  # The name of the stream that holds it.
HAS_A_PASSWORD = "the workbook has a password. Save a copy without one"
MOST_ROWS = 100_000
MOST_COLUMNS = 256
MOST_CELLS = 3_000_000
MAC_EPOCH = dt.date(1904, 1, 1)
NEVER_CALCULATED = "#NOT CALCULATED"
TRUE = (b"1", b"true")
ATTRIBUTE = re.compile(rb"""\s(?:\w+:)?([\w-]+)=(?:"([^"]*)"|'([^']*)')""")
# A formula with no result, as programs other than spreadsheets write one. An empty result would be typed "str".
BARE_FORMULA = re.compile(rb'<c( r="\w+")(?: s="\d+")?(?: t="n")?><f[^<]*+(?:</f>)?(?:<v ?/>|<v></v>)?</c>')
XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]{0,200}?\br=["']([A-Za-z]{1,9})(\d{1,12})["'][^>]{0,200}(?<!/)>""")
ODS_TAG = re.compile(rb"<table:(table-row|table-column|table-cell|covered-table-cell)(?=[\s>/])([^<>]*+)")


class ErrorText(str):
    """What a cell shows in place of a value, where the workbook itself marks it as an error."""


class MergedRange(NamedTuple):
    """Rows and columns count from 0, and the last of each is in it."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass
class Worksheet:
    """`epoch` is the day that its dates count from. A hidden one has no rows."""

    title: str
    rows: list[list[object]] = field(default_factory=list)
    is_hidden: bool = False
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    merged: list[MergedRange] = field(default_factory=list)
    epoch: dt.date = EXCEL_EPOCH


def check_size(rows: int, columns: int, where: str, cells: int = 0) -> None:
    """The same for every kind of sheet."""
    if rows > MOST_ROWS or columns > MOST_COLUMNS or max(rows * columns, cells) > MOST_CELLS:
        reach = [f"row {rows:,}"] * bool(rows) + [f"column {columns:,}"] * bool(columns) or [f"{cells:,} cells"]
        limits = f"{MOST_ROWS:,} rows, {MOST_COLUMNS} columns and {MOST_CELLS:,} cells"
        raise files.input_error(f"a sheet reaches {' and '.join(reach)}. The limits are {limits}", where)


def read_sheets(data: bytes, name: str) -> list[Worksheet]:
    """A merged cell's value is in each row that it covers."""
    if not data.startswith(files.ZIP) and ENCRYPTED_XLSX in data:
        raise files.input_error(HAS_A_PASSWORD, name)
    with _as_input_error(name):
        sheets = _read_zipped(files.unzipped(data, name), name) if data.startswith(files.ZIP) else _read_xls(data, name)
    check_size(0, 0, name, sum(len(row) for sheet in sheets for row in sheet.rows))
    for sheet in sheets:
        _fill_merged(sheet, name)
    return sheets


@contextlib.contextmanager
def _as_input_error(name: str) -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in calamine's Rust code arrives as a BaseException.
        if "encrypted" in str(error):  # As xlrd says of an .xls file.
            raise files.input_error(HAS_A_PASSWORD, name) from error
        raise files.input_error(f"the workbook cannot be read: {str(error)[:200] or 'it is damaged'}", name) from error


def _fill_merged(sheet: Worksheet, name: str) -> None:
    """Only a figure is repeated sideways. Text that is merged across columns is a title or a heading."""
    filled = 0
    for top, left, bottom, right in sheet.merged:
        if top >= len(sheet.rows) or left >= len(sheet.rows[top]):
            continue
        value = sheet.rows[top][left]
        is_a_figure = scalars.as_whole(value.rstrip("+") if isinstance(value, str) else value) is not None
        width = min(right + 1, MOST_COLUMNS) - left if is_a_figure else 1
        for row in sheet.rows[top : bottom + 1]:
            row += [""] * (left + width - len(row))
            row[left : left + width] = [value] * width
            check_size(0, 0, name, filled := filled + width)


def _attributes(tag: bytes) -> dict[str, bytes]:
    return {name.decode(): double or single for name, double, single in ATTRIBUTE.findall(tag)}


def _tags(name: bytes, xml: bytes, having: bytes = b"") -> Iterator[dict[str, bytes]]:
    return map(_attributes, re.findall(rb"<(?:\w+:)?" + name + rb"(?=\s)(?=[^<>]*?" + having + rb")[^<>]*+", xml))


def _read_zipped(parts: dict[str, bytes], name: str) -> list[Worksheet]:
    from python_calamine import CalamineWorkbook, CellError

    if any(b"<!ENTITY" in part for part in parts.values()):
        raise files.input_error("the file declares XML entities, which are not allowed", name)
    if b"encryption-data" in parts.get("META-INF/manifest.xml", b""):
        raise files.input_error(HAS_A_PASSWORD, name)
    is_ods = "content.xml" in parts
    sheets = _scan_ods(parts, name) if is_ods else _scan_xlsx(parts, name)
    repacked = io.BytesIO()
    with zipfile.ZipFile(repacked, "w") as archive:
        while parts:
            path, part = parts.popitem()
            archive.writestr(path, BARE_FORMULA.sub(rb'<c\1 t="str"><v>%b</v></c>' % NEVER_CALCULATED.encode(), part))
    repacked.seek(0)
    book = CalamineWorkbook.from_filelike(repacked)
    for index, sheet in enumerate(sheets):
        if not sheet.is_hidden:
            if is_ods:  # Calamine cannot give its merged cells, so the scan has noted them.
                cells = book.get_sheet_by_index(index, load_merged_cells=False)
            else:
                cells = book.get_sheet_by_name(sheet.title, load_merged_cells=True)
                sheet.merged = [MergedRange(*first, *last) for first, last in cells.merged_cell_ranges]
            rows = cells.to_python(skip_empty_area=False, preserve_errors=True)
            sheet.rows = [
                [ErrorText(cell.value) if isinstance(cell, CellError) else cell for cell in row] for row in rows
            ]
    return sheets


def _text(attribute: bytes) -> str:
    return html.unescape(attribute.decode(errors="replace"))


def _scan_xlsx(parts: dict[str, bytes], name: str) -> list[Worksheet]:
    if (book := parts.get("xl/workbook.xml")) is None:
        raise files.input_error("this kind of workbook cannot be read. Save it as .xlsx", name)
    paths = {
        tag.get("Id"): _text(tag.get("Target", b""))
        for tag in _tags(b"Relationship", parts["xl/_rels/workbook.xml.rels"])
    }
    is_from_1904 = any(tag.get("date1904") in TRUE for tag in _tags(b"workbookPr", book))
    for strings in _tags(b"sst", parts.get("xl/sharedStrings.xml", b"")[:2000]):
        check_size(0, 0, name, int(strings.get("uniqueCount", 0)))  # Calamine sets that much aside.
    sheets, cells = [], 0
    for tag in _tags(b"sheet", book):
        sheet = Worksheet(_text(tag["name"]), is_hidden=tag.get("state", b"visible") != b"visible")
        sheet.epoch = MAC_EPOCH if is_from_1904 else EXCEL_EPOCH
        sheets.append(sheet)
        if not sheet.is_hidden:
            xml = parts[posixpath.normpath(posixpath.join("/xl", paths[tag["id"]])).lstrip("/")]
            check_size(0, 0, name, cells := cells + _xlsx_area(xml, name))
            rows, columns = (_tags(kind, xml, rb"""hidden=["'](?:1|true)""") for kind in (b"row", b"col"))
            sheet.hidden_rows = [range(int(row["r"]) - 1, int(row["r"])) for row in rows if "r" in row]
            sheet.hidden_columns = [range(int(column["min"]) - 1, int(column["max"])) for column in columns]
    return sheets


def _xlsx_area(xml: bytes, name: str) -> int:
    check_size(xml.count(b"</c></row>"), 0, name, xml.count(b"</c>"))
    last_row, last_column = 0, b""
    for cell in XLSX_CELL.finditer(xml):
        letters, row = cell[1].upper(), int(cell[2])
        if row > last_row or (len(letters), letters) > (len(last_column), last_column):
            last_row, last_column = max(row, last_row), max(letters, last_column, key=lambda text: (len(text), text))
            check_size(last_row, _column(last_column), name)
    return last_row * _column(last_column)


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _scan_ods(parts: dict[str, bytes], name: str) -> list[Worksheet]:
    """It empties the hidden sheets in `parts`, since calamine loads them all."""
    head, *tables = re.split(rb"(?=<table:table[\s>])", parts["content.xml"])
    styles = re.split(rb"(?=<style:style\s)", head)
    hidden = {
        _attributes(style.partition(b">")[0]).get("name") for style in styles if b'table:display="false"' in style
    }
    null_date = next((tag.get("date-value", b"") for tag in _tags(b"null-date", head)), b"")
    sheets, cells = [], 0
    for index, table in enumerate(tables):
        opening = table.partition(b">")[0]
        tag = _attributes(opening)
        sheet = Worksheet(_text(tag.get("name", b"")), is_hidden=tag.get("style-name", b"") in hidden)
        sheet.epoch = MAC_EPOCH if null_date.startswith(b"1904") else EXCEL_EPOCH
        sheets.append(sheet)
        if sheet.is_hidden and b"</table:table>" in table:
            tables[index] = opening + b"></table:table>" + table.rpartition(b"</table:table>")[2]
        else:
            check_size(0, 0, name, cells := cells + _scan_table(table, sheet, name))
    parts["content.xml"] = b"".join([head, *tables])
    return sheets


def _scan_table(xml: bytes, sheet: Worksheet, name: str) -> int:
    """Notes what is merged and hidden, and gives its area. Empty rows and cells may be repeated a million times."""
    check_size(xml.count(b"</table:table-row>"), 0, name, xml.count(b"</table:table-cell>"))
    row = column = described = last_row = last_column = 0
    for found in ODS_TAG.finditer(xml):
        kind, text = found.groups()
        tag = _attributes(text) if b"number-" in text or b"visibility" in text else {}
        times = int(tag.get("number-rows-repeated") or tag.get("number-columns-repeated") or 1)
        is_hidden = tag.get("visibility", b"visible") != b"visible"
        if kind == b"table-row":
            sheet.hidden_rows += [range(row, row + times)] if is_hidden else []
            row, column = row + times, 0
        elif kind == b"table-column":
            sheet.hidden_columns += [range(described, described + times)] if is_hidden else []
            described += times
        else:
            down, across = (int(tag.get(f"number-{way}-spanned", 1)) for way in ("rows", "columns")) if tag else (1, 1)
            if down * across > 1:
                sheet.merged.append(MergedRange(row - 1, column, row + down - 2, column + across - 1))
            column += times
            if (b"value" in text or b"formula" in text) and (row > last_row or column > last_column):
                last_row, last_column = max(last_row, row), max(last_column, column)
                check_size(last_row, last_column, name)
    return last_row * last_column


def _read_xls(data: bytes, name: str) -> list[Worksheet]:
    import xlrd

    options = {"formatting_info": True, "ragged_rows": True, "on_demand": True, "logfile": io.StringIO()}
    book, sheets = xlrd.open_workbook(file_contents=data, **options), []

    def shown(cell: Any) -> object:
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return ErrorText(xlrd.error_text_from_code[cell.value])
        if cell.ctype == xlrd.XL_CELL_DATE:
            with contextlib.suppress(OverflowError):  # A number too large to be a date is left as a number.
                return xlrd.xldate_as_datetime(cell.value, book.datemode)
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    def hidden(described: dict[int, Any]) -> list[range]:
        return [range(index, index + 1) for index, about in described.items() if about.hidden]

    for index, title in enumerate(book.sheet_names()):
        cells = book.sheet_by_index(index)
        sheet = Worksheet(title, is_hidden=bool(cells.visibility), epoch=MAC_EPOCH if book.datemode else EXCEL_EPOCH)
        sheets.append(sheet)
        if not sheet.is_hidden:
            widths = [_width(cells.row_types(row)) for row in range(cells.nrows)]
            check_size(_width([bool(width) for width in widths]), max(widths, default=0), name)
            sheet.rows = [[shown(cell) for cell in cells.row_slice(row, 0, width)] for row, width in enumerate(widths)]
            sheet.hidden_rows, sheet.hidden_columns = hidden(cells.rowinfo_map), hidden(cells.colinfo_map)
            sheet.merged = [
                MergedRange(top, left, bottom - 1, right - 1) for top, bottom, left, right in cells.merged_cells
            ]
        book.unload_sheet(index)
    return sheets


def _width(types: Sequence[int]) -> int:
    """Up to the last that is neither empty nor blank, which xlrd numbers 0 and 6."""
    return len(bytes(types).rstrip(b"\0\6"))
