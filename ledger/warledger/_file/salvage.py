"""Getting every entry that can be trusted out of a damaged or forked file."""

import datetime as dt
import re
from functools import cache
from zlib import crc32

from msgspec import Struct

from warledger._file import lines
from warledger._file.lines import Record
from warledger._values.errors import Problem, StorageError
from warledger.events import CampaignBegun, RulesAdopted
from warledger_rules.settings import preset

LINE_START = re.compile(rb'(?=\{"format":\d+,"id":"|\{"warledger":)')
LONGEST_MENDED = 2**20


class Salvage(Struct):
    records: list[Record]
    findings: list[Problem]
    lost: int


def salvage(data: bytes, name: str) -> Salvage:
    found: dict[str, Record] = {}
    result = Salvage([], [], 0)
    sums = {lines.NO_LINK}
    for number, text in enumerate(data.removeprefix(lines.BOM).split(b"\n"), 1):
        where = f"{name}, line {number}"
        if lines.GIT_MARKER.match(text):
            result.findings.append(Problem("a git conflict marker was dropped", where))
            continue
        for line in _pieces(text.strip()):
            whole = line if lines.intact(line) else _mended(line)
            if whole is not None:
                lines.refuse_newer(whole, where)
                if whole[lines.LINK] not in sums:
                    result.findings.append(Problem("the line that came before this one is missing", where))
                sums.add(whole[lines.SUM])
            if (whole or line).startswith(b'{"warledger"'):
                continue
            if whole is None or (record := _decoded(whole)) is None:
                result.lost += 1
                result.findings.append(Problem("this could not be read, and was left out", where))
                sums.add(line[lines.SUM])
                continue
            if whole != line:
                result.findings.append(Problem("a changed byte was put back, from the checksum", where))
            found.setdefault(record.id, record)
    if not found:
        raise StorageError(Problem("no entry can be read, so this is not a Warledger ledger", name))
    first = next((record for record in found.values() if lines.begins_campaign(record)), None)
    if sum(map(lines.begins_campaign, found.values())) > 1:
        raise StorageError(Problem("two different campaigns have been joined in this file", name))
    if first is None:
        first = _stand_in(data, found)
        cause = "the first entry, with the rules, is lost. A preset stands in for it: check `warledger rules show`"
        result.findings.append(Problem(cause, name))
    result.records = [first, *(record for record in found.values() if record is not first)]
    return result


def _pieces(text: bytes) -> list[bytes]:
    """A line, or the lines that were run together when the newline between them was lost."""
    if not text or lines.intact(text):
        return [text] if text else []
    pieces = [piece for piece in LINE_START.split(text) if piece]
    trimmed = [piece[: seal.end()] if (seal := lines.SEAL.search(piece)) else piece for piece in pieces]
    return trimmed if any(map(lines.intact, trimmed)) else [text]


def _decoded(line: bytes) -> Record | None:
    try:
        return lines.decode(line)
    except lines.UNREADABLE:
        return None


@cache
def _crc_steps() -> dict[int, tuple[int, int]]:
    """What each byte does to a CRC-32, keyed by the top byte of the result, which is unique to it."""
    effects = (crc32(bytes([byte])) ^ crc32(b"\0") for byte in range(256))
    return {effect >> 24: (byte, effect) for byte, effect in enumerate(effects)}


def _mended(line: bytes) -> bytes | None:
    """The line as it was written, if exactly one byte has changed: a CRC-32 pins down which, and what it was."""
    if not 36 < len(line) <= LONGEST_MENDED:
        return None
    body = line[lines.SUMMED]
    seal = b',"crc":"%08x"}' % crc32(body)
    if sum(ours != theirs for ours, theirs in zip(seal, line[-18:], strict=True)) == 1:
        return body + seal
    if not lines.SEAL.fullmatch(b',"prev":"00000000"' + line[-18:]):
        return None
    difference, steps = crc32(body) ^ int(line[lines.SUM], 16), _crc_steps()
    for position in reversed(range(len(body))):
        byte, effect = steps[difference >> 24]
        if effect == difference:
            return line[:position] + bytes([line[position] ^ byte]) + line[position + 1 :]
        difference = (difference ^ effect) << 8 | byte
    return None


def _stand_in(data: bytes, found: dict[str, Record]) -> Record:
    earliest = found[min(found)]
    header = re.search(rb'"campaign":"([0-9a-f]{20})"', data)
    campaign = header[1].decode() if header else next(iter(earliest.after), "0" * 20)
    rules = preset("40k" if b'"WS":' in data else "warzone")
    events = (CampaignBegun("Repaired campaign"), RulesAdopted(rules))
    return Record(format=lines.FORMAT, id=campaign, after=(), recorded=dt.datetime.now(dt.UTC), events=events)
