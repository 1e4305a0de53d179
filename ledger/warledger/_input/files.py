"""Bytes, text, TOML, JSON, zip and XML, each within its limits."""

import io
import os
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeGuard

import msgspec

from warledger._file.disk import cause
from warledger._file.folders import expanded
from warledger._values.errors import InputError, Problem
from warledger._values.sources import DEEPEST, File, FileSource
from warledger_rules.values import nested_deeper_than

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

MB = 2**20
LARGEST_FILE = 32 * MB
LARGEST_TOML = 4 * MB
LARGEST_UNPACKED = 64 * MB
MOST_PARTS = 2000
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be", "cp1252")
MOST_ELEMENTS = 1_000_000
MOST_DOTTED = 50_000
SHEET_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods")
WORKBOOK_PARTS = (b"xl/workbook", b"META-INF/manifest.xml")
NON_ASCII_WORD = re.compile(r"[\w']{0,30}[^\0-\x7f][\w']{0,30}")
# Old programs pad the end of a file, and an encoding that is named, such as utf-8, leaves its BOM in the text.
PADDING = "\x1a\0\ufeff"
# A comment, or a string in any of TOML's four kinds of quotes, is matched whole as the first group.
NO_BREAK_OUTSIDE_QUOTES = re.compile(
    r"(#[^\n]*|\"{3}(?:\\.|[^\\])*?\"{3}|'{3}.*?'{3}|\"(?:\\.|[^\"\\\n])*+\"?|'[^'\n]*+'?)|\xa0", re.DOTALL
)
ZIP, OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
Kind = Literal["toml", "json", "table", "xml"]
Content = str | bytes
Warn = Callable[[str, str], object]


def input_error(text: str, where: str) -> InputError:
    return InputError(Problem(text, where))


class Contents(NamedTuple):
    """A file's text, decoded once. Only a zip file or a workbook is left as bytes."""

    content: Content
    name: str


def is_file(source: object) -> TypeGuard[FileSource]:
    """Whether a source is a file, rather than sheets or plain data."""
    if isinstance(source, bytes | bytearray):
        raise InputError('bytes need a file\'s name with them. Give warledger.File("army.csv", data)')
    return isinstance(source, str | os.PathLike | File)


def name_of(source: object) -> str:
    """What a message calls a source. One that is no file has no name."""
    if isinstance(source, File):
        return source.name
    return os.fspath(source) if isinstance(source, str | os.PathLike) else ""


def with_data(source: FileSource) -> File:
    """The file, read from the disk if it is only a path."""
    file = source if isinstance(source, File) else File(os.fspath(source))
    if file.data is not None:
        return file
    try:
        with expanded(file.name).open("rb") as opened:
            return File(file.name, opened.read(LARGEST_FILE + 1), file.encoding)
    except (OSError, ValueError) as error:
        raise input_error(f"cannot be read: {cause(error)}", file.name) from error


def read(source: FileSource, warn: Warn | None = None) -> Contents:
    file = with_data(source)
    data = file.data or b""
    if len(data) > LARGEST_FILE:
        raise input_error(f"the file is larger than the limit of {LARGEST_FILE // MB} MB", file.name)
    if not data.strip():
        raise input_error("the file is empty", file.name)
    if data.startswith((ZIP, OLD_WORKBOOK)):
        return Contents(data, file.name)
    return Contents(_decode(data, file.name, file.encoding, warn), file.name)


def _decode(data: bytes, name: str, named_encoding: str | None = None, warn: Warn | None = None) -> str:
    import chardet

    encoding = named_encoding or chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data))["encoding"]
    if encoding is None:
        raise InputError(Problem("this is not text in UTF-8, UTF-16, UTF-32 or Windows-1252", name, option="encoding"))
    try:
        text = data.decode(encoding)
    except LookupError:
        raise input_error(f'no encoding is called "{encoding[:40]}". Try one such as cp1250', name) from None
    except UnicodeError as error:
        raise InputError(Problem(f"this is not text in {encoding}", name, option="encoding")) from error
    # One code page cannot be told from another, so someone must check the guess.
    if warn and not named_encoding and encoding == "Windows-1252" and (word := NON_ASCII_WORD.search(text[:MB])):
        guess = f'it is not Unicode, so it was read as Windows-1252, which gives "{word[0]}"'
        warn(f"{guess}. If that is wrong, name its encoding, such as cp1250 or mac_roman", name)
    return text.strip(PADDING).replace("\r\n", "\n").replace("\r", "\n")


def kind_of(content: Content, name: str) -> Kind:
    """By content where that tells, and otherwise by the file's name."""
    if isinstance(content, bytes):
        is_workbook = content.startswith(OLD_WORKBOOK) or any(part in content for part in WORKBOOK_PARTS)
        return "table" if is_workbook else "xml"
    if re.match(r"\s*<(\?xml|!|roster\b|catalogue\b|gameSystem\b)", content):
        return "xml"
    if re.match(r'\s*\{\s*["}]', content):
        return "json"
    if name.lower().endswith(SHEET_SUFFIXES):
        return "table"
    if name.lower().endswith(".toml") or re.search(r'(?m)^[ \t]*(\[\[\w|[\w"-]+[ \t]*=)', content):
        return "toml"
    return "table"


def toml(text: Content, name: str) -> dict[str, Any]:
    import tomllib

    if isinstance(text, bytes) or text.lstrip().startswith("<"):
        raise input_error("this should be a TOML file, and it is not", name)
    if len(text.encode(errors="replace")) > LARGEST_TOML:
        raise input_error(f"a TOML file can be at most {LARGEST_TOML // MB} MB", name)
    lines = text.split("\n")
    too_deep = input_error(f"the file is nested more than {DEEPEST} deep", name)
    # tomllib takes quadratic time over a long dotted key, and a kilobyte for each dot.
    dots = [line.count(".") for line in NO_BREAK_OUTSIDE_QUOTES.sub("", text).replace(",", "\n").split("\n")]
    if max(dots) > DEEPEST:
        raise too_deep
    if sum(dots) > MOST_DOTTED:
        raise input_error(f"its keys have more than the limit of {MOST_DOTTED:,} dots", name)
    try:
        # Text pasted from a chat has no-break spaces, which TOML allows only inside quotes.
        document = tomllib.loads(NO_BREAK_OUTSIDE_QUOTES.sub(lambda found: found[1] or " ", text))
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        place = re.search(r" \(at line (\d+), column \d+\)", str(error))
        line = lines[int(place[1]) - 1] if place else ""
        cause = str(error).replace(place[0], "") if place else str(error)
        where = f"{name}, line {place[1]}" if place else name
        raise input_error(
            f"this is not valid TOML: {cause[:1].lower()}{cause[1:200]}{_toml_hint(line)}", where
        ) from error
    check_depth(document, name)
    return document


def document(text: Content, name: str) -> dict[str, Any]:
    """TOML, or JSON that has the same keys."""
    if isinstance(text, bytes) or kind_of(text, name) != "json":
        return toml(text, name)
    if text.count("{") + text.count("[") > MOST_ELEMENTS:
        raise input_error(f"the file has more than the limit of {MOST_ELEMENTS:,} objects and lists", name)
    try:
        found = msgspec.json.decode(text, type=dict[str, Any])
    except RecursionError:
        raise input_error(f"the file is nested more than {DEEPEST} deep", name) from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise input_error(f"this is not valid JSON: {str(error).removeprefix('JSON is malformed: ')}", name) from error
    check_depth(found, name)
    return found


def check_depth(data: object, name: str = "") -> None:
    if nested_deeper_than(DEEPEST, data):
        raise input_error(f"{'the file' if name else 'this'} is nested more than {DEEPEST} deep", name)


def _toml_hint(line: str) -> str:
    if re.search("[“”‘]", line):
        return '. Use straight quotes ("), not curly ones'
    if "\u200b" in line:
        return ". The line has an invisible space in it"
    if re.search(r"=\s*(\d+[/.]\d+[/.]\d+|\d{4}-\d-|\d{4}-\d\d-\d\b)", line):
        return ". Write a date as 2026-03-07, or put it in quotes"
    if re.search(r"=\s*(True|False|TRUE|FALSE)\b", line):
        return ". Write true and false in lower case"
    if re.search(r"=\s*([^\W\d]|[-–]\s*(,|}|$)|\d+[/+])", line):
        return '. Text goes in quotes, as in "Third Squad", "-" or "3/10"'
    return ""


def unzipped(data: bytes, name: str) -> dict[str, bytes]:
    import zipfile
    import zlib

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = [part for part in archive.infolist() if not part.is_dir()]
            if len(parts) > MOST_PARTS or sum(part.file_size for part in parts) > LARGEST_UNPACKED:
                raise input_error(f"it unpacks to more than {LARGEST_UNPACKED // MB} MB or {MOST_PARTS} files", name)
            if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
                raise input_error("the zip file uses an unusual kind of compression. Unpack it first", name)
            # Reading by the stated size keeps a zip that lies about it within the limit; it then fails its checksum.
            return {part.filename: archive.open(part).read(part.file_size + 1) for part in parts}
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError) as error:
        raise input_error(f"the zip file cannot be unpacked: {error}", name) from error


def _zipped_xml(data: bytes, name: str) -> str:
    parts = (part for path, part in unzipped(data, name).items() if "__MACOSX" not in path)
    inside = [part for part in parts if re.match(rb"\W{0,400}<", part)]
    if len(inside) != 1:
        raise input_error(f"the zip file should hold one roster or catalogue, and holds {len(inside)}", name)
    return _decode(inside[0], name)


def xml(content: Content, name: str) -> "Element":
    """The root element, with namespaces dropped from its tags. A zip must hold exactly one XML file."""
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import ParseError, iterparse

    text = _zipped_xml(content, name) if isinstance(content, bytes) else content
    if text.count("<") - text.count("</") > MOST_ELEMENTS:
        raise input_error(f"the file has more than the limit of {MOST_ELEMENTS:,} XML elements", name)
    depth = 0
    try:
        for event, element in iterparse(io.StringIO(text.lstrip()), ("start", "end"), forbid_dtd=False):
            depth += 1 if event == "start" else -1
            if depth > DEEPEST:
                raise input_error(f"the file is nested more than {DEEPEST} deep", name)
            element.tag = element.tag.rpartition("}")[2]
    except DefusedXmlException as error:
        raise input_error("the file declares XML entities, which are not allowed", name) from error
    except (ParseError, ValueError, LookupError) as error:
        raise input_error(f"this is not valid XML: {error}", name) from error
    root: Element = element
    return root
