"""Text as a terminal needs it. What reads the same in every front end is in `warledger.views`."""

import re
import unicodedata

from warledger import Checkup

UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
IGNORED = re.compile("[\u0300-\u036f\xad\u200b\u200e\u200f\u2060\ufeff]")  # Accents, and marks that are not seen.


def safe(text: object) -> str:
    """Text with nothing that a terminal would obey. A ledger may have come from anyone."""
    return UNSAFE.sub("\ufffd", str(text))


def has(text: str, wanted: str) -> bool:
    """Whether a search finds something. Letter case and accents do not count, and the words may be in any order."""
    text = _for_searching(text)
    return all(word in text for word in _for_searching(wanted).split())


def _for_searching(text: str) -> str:
    return IGNORED.sub("", unicodedata.normalize("NFKD", text.casefold()))


def checkup_verdict(found: Checkup) -> list[str]:
    conflicts = f"Conflicts to settle: {len(found.conflicts)}."
    if found.ok:
        return [f"The ledger is whole. Entries: {found.entries}. {conflicts}"]
    counts = f"{found.entries} entries. Unreadable lines: {found.lost}."
    if found.original is None:
        return [f"The ledger is damaged. `warledger repair` would save {counts}"]
    lines = [f"Saved {counts} {conflicts}", f"The original is kept as {found.original}"]
    if found.lost or found.warnings:
        lines.append("Later refs may have moved up. If another copy has the lost entries, merge it.")
    return lines


def checkup_lines(found: Checkup) -> list[str]:
    return [*checkup_verdict(found), *map(str, found.problems), *found.warnings]
