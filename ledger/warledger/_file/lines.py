"""The file format: one JSON object to a line, each sealed with a checksum and linked to the line before."""

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal, NamedTuple
from zlib import crc32

import msgspec
from msgspec import Meta, Struct

from warledger._values.errors import DamagedLedger, InputError, NewerFormat, Problem, StorageError
from warledger.events import CampaignBegun, Event, RulesAdopted
from warledger_rules.values import Label, Name, Prose

FORMAT = 3  # Of every new line, and the highest that this release reads.
HEADER_FORMAT = 1
LONGEST_LINE = 64 * 2**20
BOM = b"\xef\xbb\xbf"
SEAL = re.compile(rb',"prev":"[0-9a-f]{8}","crc":"[0-9a-f]{8}"\}')
GIT_MARKER = re.compile(rb"<{7}|={7}|>{7}|\|{7}")
ENTRY_ID = re.compile(rb'^\{"format":\d+,"id":"([0-9a-f]{20})"', re.MULTILINE)
NO_LINK = b"00000000"
STAND_IN_NAME = "Repaired campaign"
# A line ends ,"prev":"________","crc":"________"} and its checksum covers everything before ,"crc".
SEAL_LENGTH = 36
BODY, LINK, SUM, SUMMED = slice(-SEAL_LENGTH), slice(-27, -19), slice(-10, -2), slice(-18)

EntryId = Annotated[str, Meta(min_length=20, max_length=20)]


class Header(Struct, frozen=True):
    """The first line. `campaign` is the id of the first entry."""

    warledger: Literal["ledger"]
    format: Annotated[int, Meta(ge=1)]
    campaign: EntryId
    prev: str = ""
    crc: str = ""


class RetryKey(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """The key that a program gave, and a digest of what it asked for, by which a retry is known."""

    name: Name
    asked: Label


class Beside(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """The id of the battle that an entry happened just before, or just after."""

    side: Literal["before", "after"]
    battle: Annotated[str, Meta(max_length=40)]


class Record(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False, kw_only=True):
    """Every line after the first: one entry. A batch has `parts`: the number of events in each of its actions.

    It `agrees` to the request that has that id. If it is `held`, its battles count in the tables only once confirmed.
    """

    format: Annotated[int, Meta(ge=1)]
    id: EntryId
    after: tuple[EntryId, ...]
    recorded: dt.datetime
    by: Label = ""
    date: dt.date | None = None
    beside: Beside | None = None
    note: Prose = ""
    key: RetryKey | None = None
    agrees: EntryId | None = None
    held: bool = False
    parts: tuple[Annotated[int, Meta(ge=1)], ...] = ()
    events: Annotated[tuple[Event, ...], Meta(min_length=1)]
    prev: str = ""
    crc: str = ""


class VerbatimRecord(Record, frozen=True, kw_only=True):
    """An entry that this release would spell otherwise, with the bytes that every copy of it must keep."""

    body: bytes


class _Version(Struct):
    format: int


class Scan(Struct):
    """What a stretch of the file holds. `end` is the offset after its last whole entry, before any `torn` bytes."""

    records: list[Record]
    link: bytes
    end: int
    torn: bytes


class Sealed(NamedTuple):
    """Whole lines, and the checksum of the last, to which the next line will link."""

    data: bytes
    link: bytes


encode = msgspec.json.Encoder().encode
decode = msgspec.json.Decoder(Record).decode
UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)


def schema() -> dict[str, Any]:
    """The JSON Schema that every line of a ledger satisfies."""
    lines, parts = msgspec.json.schema_components([Header, Record])
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, "title": f"A line of a ledger, format {FORMAT}", "anyOf": list(lines), "$defs": parts}


def body_of(record: Record) -> bytes:
    """An entry's line as it was first written, less the seal, which belongs to one file."""
    return record.body if isinstance(record, VerbatimRecord) else encode(record)


def record_of(body: bytes) -> Record:
    record = decode(body)
    return record if encode(record) == body else VerbatimRecord(**msgspec.structs.asdict(record), body=body)


def as_written(draft: Record) -> Record:
    """A new entry as a reader will see it, which also checks it: msgspec checks constraints only when decoding."""
    try:
        if len(body := encode(draft)) > LONGEST_LINE - SEAL_LENGTH:
            raise InputError(f"one entry can take at most {LONGEST_LINE // 2**20} MB")
        return record_of(body)
    except (*UNREADABLE, TypeError, OverflowError) as error:
        raise InputError(f"this cannot be recorded: {error}") from error


def same_entry(one: Record, other: Record) -> bool:
    """Whether two lines say the same, however each is spelled."""
    return all(getattr(one, field) == getattr(other, field) for field in Record.__struct_fields__)


def _seal(body: bytes, link: bytes) -> bytes:
    start = b'%b,"prev":"%b"' % (body[:-1], link)
    return b'%b,"crc":"%08x"}' % (start, crc32(start))


def sealed(records: Iterable[Record], link: bytes) -> Sealed:
    """Lines to follow the one whose checksum is `link`."""
    lines = []
    for record in records:
        line = _seal(body_of(record), link)
        link = line[SUM]
        lines.append(line + b"\n")
    return Sealed(b"".join(lines), link)


def whole_file(records: Sequence[Record]) -> bytes:
    header = _seal(encode({"warledger": "ledger", "format": HEADER_FORMAT, "campaign": records[0].id}), NO_LINK)
    return header + b"\n" + sealed(records, header[SUM]).data


def intact(line: bytes) -> bool:
    return b',"crc":"%08x"}' % crc32(line[SUMMED]) == line[-18:]


def begins_campaign(record: Record) -> bool:
    return [type(event) for event in record.events] == [CampaignBegun, RulesAdopted]


def is_stand_in(record: Record) -> bool:
    """Whether `repair` made this first entry up, in place of one that was lost."""
    return record.events[0] == CampaignBegun(STAND_IN_NAME) and not record.by


def same_campaign(ours: Sequence[Record], theirs: Sequence[Record]) -> bool:
    """A stand-in's id may be a guess, so with one of those any entry in common will do."""
    if ours[0].id == theirs[0].id:
        return True
    guessed = is_stand_in(ours[0]) or is_stand_in(theirs[0])
    return guessed and not {record.id for record in ours}.isdisjoint(record.id for record in theirs)


def ids_in(data: bytes) -> set[str]:
    """The ids that lines open with, whether or not the rest of them can be read."""
    return {found.decode() for found in ENTRY_ID.findall(data)}


def campaign_in(header: bytes) -> str:
    """The id that a header gives, without checking it."""
    return found[1].decode() if (found := re.search(rb'"campaign":"([0-9a-f]{20})"', header)) else ""


def _refuse_newer(line: bytes, highest: int, where: str) -> None:
    """Only for a line whose seal holds. Otherwise a flipped bit could pass for a later release."""
    try:
        version = msgspec.json.decode(line, type=_Version).format
    except UNREADABLE:
        return
    if version > highest:
        text = f"a later release wrote this, in format {version}, and this release cannot read it"
        raise NewerFormat(Problem(text, where), hint="Upgrade Warledger to open it. The file was left untouched.")


def read_header(line: bytes, where: str) -> Header | None:
    if not intact(line):
        return None
    _refuse_newer(line, HEADER_FORMAT if b'"warledger"' in line[:200] else FORMAT, where)
    try:
        return msgspec.json.decode(line, type=Header)
    except UNREADABLE:
        return None


def read_entry(line: bytes, name: str, number: int) -> Record:
    """The entry on a line whose seal holds."""
    if len(line) > LONGEST_LINE:
        raise _damage_error(name, number, f"the line is longer than {LONGEST_LINE // 2**20} MB")
    try:
        record = record_of(line[BODY] + b"}")
    except UNREADABLE as error:
        # A later build may have added to the newest format. Calling its line damaged would have `repair` drop it.
        _refuse_newer(line, FORMAT - 1, f"{name}, line {number}")
        raise _damage_error(name, number, f"this is not an entry ({error})") from error
    if record.format > FORMAT:
        _refuse_newer(line, FORMAT, f"{name}, line {number}")
    return record


def _damage_error(name: str, number: int, cause: str) -> DamagedLedger:
    hint = "A repair saves all that can be saved, and keeps the original."
    return DamagedLedger(Problem(cause, f"{name}, line {number}"), hint=hint, path=name)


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
    if (header := read_header(line, f"{name}, line {number}")) is None:
        raise _damage_error(name, number, "the header is damaged or missing")
    scan = read_lines(data, stop, line[SUM], name, number)
    if not scan.records or scan.records[0].id != header.campaign or not begins_campaign(scan.records[0]):
        raise _damage_error(name, number + 1, "the campaign's first entry is missing")
    if len({record.id for record in scan.records}) < len(scan.records):
        raise _damage_error(name, _first_repeated_line(data), "this entry is in the file twice")
    return scan


def _first_repeated_line(data: bytes) -> int:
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
                    raise _damage_error(name, number, "git has left a conflict marker here")
                raise _damage_error(name, number, "the line does not match its checksum, so it was changed or cut")
            if line[LINK] != link:
                raise _damage_error(name, number, "the line before this one is missing, or two copies were joined here")
            records.append(read_entry(line, name, number))
            link = line[SUM]
        offset = stop + 1 if stop >= 0 else size
    return Scan(records, link, size, b"")


def _is_torn(line: bytes) -> bool:
    """Whether a last line with no newline was cut short, rather than changed after it was written whole."""
    tail = line[-SEAL_LENGTH:]
    marks = [tail.startswith(b',"prev":"'), tail[17:26] == b'","crc":"', tail.endswith(b'"}')]
    return sum(marks) < 2 and not SEAL.search(line)
