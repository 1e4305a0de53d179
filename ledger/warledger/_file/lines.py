"""The file format: one JSON object to a line, each sealed with a checksum and linked to the line before."""

import datetime as dt
import re
from collections.abc import Iterable
from typing import Annotated, Any, Literal
from zlib import crc32

import msgspec
from msgspec import Meta, Struct

from warledger._values.errors import DamagedLedger, InputError, NewerFormat, Problem, StorageError
from warledger.events import CampaignBegun, Event, RulesAdopted
from warledger_rules.values import Label, Prose

FORMAT = 1
LONGEST_LINE = 64 * 2**20
BOM = b"\xef\xbb\xbf"
SEAL = re.compile(rb',"prev":"[0-9a-f]{8}","crc":"[0-9a-f]{8}"\}')
GIT_MARKER = re.compile(rb"<{7}|={7}|>{7}|\|{7}")
NO_LINK = b"00000000"
# A line ends ,"prev":"________","crc":"________"} and its checksum covers everything before ,"crc".
BODY, LINK, SUM, SUMMED = slice(-36), slice(-27, -19), slice(-10, -2), slice(-18)

EntryId = Annotated[str, Meta(min_length=20, max_length=20)]


class Header(Struct, frozen=True):
    """The first line. `campaign` is the id of the first entry."""

    warledger: Literal["ledger"]
    format: Annotated[int, Meta(ge=1)]
    campaign: EntryId
    prev: str = ""
    crc: str = ""


class Record(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False, kw_only=True):
    """Every line after the first: one entry."""

    format: Annotated[int, Meta(ge=1)]
    id: EntryId
    after: tuple[EntryId, ...]
    recorded: dt.datetime
    by: Label = ""
    date: dt.date | None = None
    note: Prose = ""
    events: Annotated[tuple[Event, ...], Meta(min_length=1)]
    prev: str = ""
    crc: str = ""


class _Version(Struct):
    format: int


class Scan(Struct):
    """What a stretch of the file holds. `end` is the offset after its last whole entry, before any `torn` bytes."""

    records: list[Record]
    link: bytes
    end: int
    torn: bytes


_encode = msgspec.json.Encoder().encode
decode = msgspec.json.Decoder(Record).decode
UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)


def schema() -> dict[str, Any]:
    """The JSON Schema that every line of a ledger satisfies."""
    lines, parts = msgspec.json.schema_components([Header, Record])
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, "title": f"A line of a ledger, format {FORMAT}", "anyOf": list(lines), "$defs": parts}


def checked(record: Record) -> Record:
    """The record as a reader will see it. msgspec checks constraints only when decoding."""
    try:
        data = _encode(record)
        if len(data) > LONGEST_LINE - 100:
            raise InputError(f"one entry can take at most {LONGEST_LINE // 2**20} MB")
        return decode(data)
    except (*UNREADABLE, TypeError, OverflowError) as error:
        raise InputError(f"this cannot be recorded: {error}") from error


def unsealed(record: Record) -> Record:
    """The entry itself, without what belongs to one file."""
    return msgspec.structs.replace(record, prev="", crc="")


def _seal(body: bytes, link: bytes) -> bytes:
    start = b'%b,"prev":"%b"' % (body[:-1], link)
    return b'%b,"crc":"%08x"}' % (start, crc32(start))


def sealed(records: Iterable[Record], link: bytes) -> tuple[bytes, bytes]:
    """Lines to follow the one whose checksum is `link`, and the checksum of the last of them."""
    lines = []
    for record in records:
        line = _seal(_encode(unsealed(record)), link)
        link = line[SUM]
        lines.append(line + b"\n")
    return b"".join(lines), link


def whole_file(records: list[Record]) -> bytes:
    header = _seal(_encode({"warledger": "ledger", "format": FORMAT, "campaign": records[0].id}), NO_LINK)
    return header + b"\n" + sealed(records, header[SUM])[0]


def intact(line: bytes) -> bool:
    return b',"crc":"%08x"}' % crc32(line[SUMMED]) == line[-18:]


def begins_campaign(record: Record) -> bool:
    return [type(event) for event in record.events] == [CampaignBegun, RulesAdopted]


def refuse_newer(line: bytes, where: str) -> None:
    try:
        version = msgspec.json.decode(line, type=_Version).format
    except UNREADABLE:
        return
    if version > FORMAT:
        text = f"this is format {version}, and this release reads up to format {FORMAT}"
        raise NewerFormat(Problem(text, where), hint="Upgrade Warledger to open it. The file was left untouched.")


def _damage(name: str, number: int, cause: str) -> DamagedLedger:
    hint = f'`warledger repair -c "{name}"` saves all that can be saved, and keeps the original.'
    return DamagedLedger(Problem(cause, f"{name}, line {number}"), hint=hint)


def read_file(data: bytes, name: str) -> Scan:
    start = len(data) - len(data.removeprefix(BOM).lstrip())
    number = data.count(b"\n", 0, start) + 1
    stop = data.find(b"\n", start)
    stop = len(data) if stop < 0 else stop
    line = data[start:stop].strip()
    if b'"warledger"' not in line[:200] and not SEAL.search(data, 0, 2**20):
        cause = "the file is empty" if not line else "this is not a Warledger ledger"
        if data.startswith((b"\xff\xfe{", b"\xfe\xff\0{")):
            cause = "a ledger is UTF-8, and this file was saved as UTF-16. Save it as UTF-8 again"
        raise StorageError(Problem(cause, name))
    refuse_newer(line, f"{name}, line {number}")
    try:
        header = msgspec.json.decode(line, type=Header) if intact(line) else None
    except UNREADABLE:
        header = None
    if header is None:
        raise _damage(name, number, "the header is damaged or missing")
    scan = read_lines(data, stop, line[SUM], name, number)
    if not scan.records or scan.records[0].id != header.campaign or not begins_campaign(scan.records[0]):
        raise _damage(name, number + 1, "the campaign's first entry is missing")
    if len({record.id for record in scan.records}) < len(scan.records):
        raise _damage(name, _repeated_line(data), "this entry is in the file twice")
    return scan


def _repeated_line(data: bytes) -> int:
    first: dict[str, int] = {}
    lines = [(number, line) for number, line in enumerate(data.split(b"\n"), 1) if intact(line.strip(BOM + b" \t\r"))]
    return next(number for number, line in lines[1:] if first.setdefault(decode(line).id, number) != number)


def read_lines(data: bytes, offset: int, link: bytes, name: str, first_number: int) -> Scan:
    """The entries from `offset` on. `first_number` is the number of the line that `offset` is in."""
    records: list[Record] = []
    size, number = len(data), first_number - 1
    while offset < size:
        number += 1
        stop = data.find(b"\n", offset)
        line = (data[offset:stop] if stop >= 0 else data[offset:]).strip()
        if line:
            if not intact(line):
                if stop < 0 and _is_torn(line):
                    return Scan(records, link, offset, data[offset:])
                if GIT_MARKER.match(line):
                    raise _damage(name, number, "git has left a conflict marker here")
                raise _damage(name, number, "the line does not match its checksum, so it was changed or cut")
            if line[LINK] != link:
                raise _damage(name, number, "the line before this one is missing, or two copies were joined here")
            records.append(_entry(line, name, number))
            link = line[SUM]
        offset = stop + 1 if stop >= 0 else size
    return Scan(records, link, size, b"")


def _is_torn(line: bytes) -> bool:
    """Whether a last line with no newline was cut short, rather than changed after it was written whole."""
    tail = line[-36:]
    marks = [tail.startswith(b',"prev":"'), tail[17:26] == b'","crc":"', tail.endswith(b'"}')]
    return sum(marks) < 2 and not SEAL.search(line)


def _entry(line: bytes, name: str, number: int) -> Record:
    if len(line) > LONGEST_LINE:
        raise _damage(name, number, f"the line is longer than {LONGEST_LINE // 2**20} MB")
    try:
        record = decode(line[BODY] + b"}")
    except UNREADABLE as error:
        refuse_newer(line, f"{name}, line {number}")
        raise _damage(name, number, f"this is not an entry ({error})") from error
    if record.format > FORMAT:
        refuse_newer(line, f"{name}, line {number}")
    return record
