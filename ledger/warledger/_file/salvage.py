"""Getting every entry that can be trusted out of a damaged or forked file."""

import re
from collections.abc import Sequence
from functools import cache
from zlib import crc32

from msgspec import Struct

from warledger import _clock
from warledger._file import lines
from warledger._file.lines import Record
from warledger._values.errors import DamagedLedger, Problem, StorageError
from warledger.events import CampaignBegun, RulesAdopted
from warledger_rules.settings import preset

LINE_START = re.compile(rb'(?=\{"format":\d+,"id":"|\{"warledger":)')
LONGEST_RESTORED = 2**20


class Salvage(Struct):
    """`lost` counts the lines that could not be read, and `lost_ids` has the ids that could still be made out."""

    records: list[Record]
    findings: list[Problem]
    lost: int
    lost_ids: set[str]


def salvage(data: bytes, name: str) -> Salvage:
    found: list[Record] = []
    result = Salvage([], [], 0, set())
    sums = {lines.NO_LINK}
    for number, text in enumerate(data.removeprefix(lines.BOM).split(b"\n"), 1):
        where = f"{name}, line {number}"
        if lines.GIT_MARKER.match(text):
            result.findings.append(Problem("a git conflict marker was dropped", where))
            continue
        for line in _split_run_together(text.strip()):
            whole = line if lines.intact(line) else _with_byte_restored(line)
            if whole is not None:
                if whole[lines.LINK] not in sums:
                    result.findings.append(Problem("the line that came before this one is missing", where))
                sums.add(whole[lines.SUM])
            if (whole or line).startswith(b'{"warledger"'):
                lines.read_header(whole or line, where)
                continue
            if whole is None or (record := _entry(whole, name, number)) is None:
                result.lost += 1
                result.lost_ids |= lines.ids_in(line)
                result.findings.append(Problem("this could not be read, and was left out", where))
                sums.add(line[lines.SUM])
                continue
            if whole != line:
                result.findings.append(Problem("a changed byte was put back, from the checksum", where))
            found.append(record)
    if not found:
        raise StorageError(Problem("no entry can be read, so this is not a Warledger ledger", name))
    if (first := _first_entry(found, name)) is None:
        first = _stand_in(data, found)
        cause = "the first entry, with the rules, is lost. A preset stands in for it: check the rules"
        result.findings.append(Problem(cause, name))
    by_id = {first.id: first}
    for record in found:
        if not lines.begins_campaign(record):
            by_id.setdefault(record.id, record)
    result.records = list(by_id.values())
    return result


def _first_entry(found: Sequence[Record], name: str) -> Record | None:
    """The campaign's own, or else the stand-in that an earlier repair made for it."""
    firsts = [record for record in found if lines.begins_campaign(record)]
    real = [record for record in firsts if not lines.is_stand_in(record)]
    if len({record.id for record in real}) > 1:
        raise StorageError(Problem("two different campaigns have been joined in this file", name))
    return next(iter(real or firsts), None)


def _split_run_together(text: bytes) -> list[bytes]:
    """A line, or the lines that were run together when the newline between them was lost."""
    if not text or lines.intact(text):
        return [text] if text else []
    pieces = [piece for piece in LINE_START.split(text) if piece]
    trimmed = [piece[: seal.end()] if (seal := lines.SEAL.search(piece)) else piece for piece in pieces]
    return trimmed if any(map(lines.intact, trimmed)) else [text]


def _entry(line: bytes, name: str, number: int) -> Record | None:
    try:
        return lines.read_entry(line, name, number)
    except DamagedLedger:
        return None


@cache
def _crc_steps() -> dict[int, tuple[int, int]]:
    """What each byte does to a CRC-32, keyed by the top byte of the result, which is unique to it."""
    effects = (crc32(bytes([byte])) ^ crc32(b"\0") for byte in range(256))
    return {effect >> 24: (byte, effect) for byte, effect in enumerate(effects)}


def _with_byte_restored(line: bytes) -> bytes | None:
    """The line as it was written, if exactly one byte has changed: a CRC-32 pins down which, and what it was."""
    if not lines.SEAL_LENGTH < len(line) <= LONGEST_RESTORED:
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


def _stand_in(data: bytes, found: Sequence[Record]) -> Record:
    earliest = min(found, key=lambda record: record.id)
    campaign = lines.campaign_in(data) or next(iter(earliest.after), "0" * 20)
    rules = preset("40k" if b'"WS":' in data else "warzone")
    events = (CampaignBegun(lines.STAND_IN_NAME), RulesAdopted(rules))
    now = _clock.now().replace(microsecond=0)
    return lines.as_written(Record(format=lines.FORMAT, id=campaign, after=(), recorded=now, events=events))
