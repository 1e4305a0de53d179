"""Single values as people type them."""

import datetime as dt
import math
import re
import unicodedata
from numbers import Integral

from warledger._values.errors import InputError
from warledger_rules.values import INVISIBLE, MOST_POINTS, Stat

ABSENT = frozenset(("", "-", "–", "—", "−", "‐", "‑", "--", "n/a", "na", "none", "null"))
YES, NO = ("true", "yes", "y", "1", "x", "on", "✓"), ("false", "no", "n", "0", "off", *ABSENT)
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
WITHOUT_INVISIBLE = str.maketrans("", "", INVISIBLE)
WHOLE = re.compile(r"([+-]?\d{1,12})(?:[.,]0{0,2}|\.0{4,})?(?:\s*(?:pts?|points?))?", re.IGNORECASE)
NEARLY_WHOLE = re.compile(r"[+-]?[0-9]{1,12}[.,][09]{9}[0-9]{0,12}")
GROUPED = re.compile(r"[1-9]\d{0,2}(?:[, '\u202f\xa0]\d{3}){1,3}(?:\.0+)?")
LOOKS_LIKE_DATE = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1(\d{4}|\d\d)( .*)?|\d{4}-\d\d-\d\d.*|"
    r"(\d{1,2}[-. ]+)?(jan|feb|m[aä]r|mrz|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*([-. ]+\d+)?",
    re.IGNORECASE,
)


def shown(value: object) -> str:
    if isinstance(value, dict | list | tuple):
        return "a table" if isinstance(value, dict) else "a list"
    if isinstance(value, int) and not isinstance(value, bool):
        return str(value) if abs(value) < 10**30 else "a number that long"
    return f'"{value[:60]}"' if isinstance(value, str) else str(value).lower()[:60]


def absent(value: object) -> bool:
    return value is None or (isinstance(value, str) and value.strip().lower() in ABSENT)


def text(value: object, longest: int | None = 200) -> str:
    """One Unicode form, no stray spaces, and nothing that a terminal would obey. Long text may have several lines."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, str | int | float | dt.date):
        raise InputError(f"this should be text, not {shown(value)}")
    result = shown(value) if isinstance(value, int) else str(value)
    if longest and len(result) > longest:
        raise InputError(f"this is {len(result):,} characters long, and the limit is {longest:,}")
    if not (result.isascii() and result.isprintable()):
        result = unicodedata.normalize("NFC", result.replace("\r\n", "\n").translate(WITHOUT_INVISIBLE))
        if control := CONTROL.search(result):
            raise InputError(f"the text has a control character in it (U+{ord(control[0]):04X})")
    return result.strip() if not longest or longest > 200 else " ".join(result.split())


def name(value: object) -> str:
    if not (result := text(value)):
        raise InputError("a name cannot be empty")
    return result


def reason(value: object) -> str:
    if not (result := text(value, 10_000)):
        raise InputError("a reason is needed")
    return result


def as_whole(value: object) -> int | None:
    if isinstance(value, str):
        value = value.strip().replace("−", "-").replace("–", "-")
        if GROUPED.fullmatch(value):
            return int(re.sub(r"\..*|\D", "", value))
        if re.fullmatch(r"\d(\.\d{1,15})?[eE]\+0?\d", value):
            return as_whole(float(value))
        if near := NEARLY_WHOLE.fullmatch(value):
            return as_whole(float(near[0].replace(",", ".")))
        return int(match[1]) if (match := WHOLE.fullmatch(value)) else None
    if isinstance(value, float):
        # A spreadsheet stores 100 × 1.1 as 110.00000000000001, and shows it as 110.
        return round(value) if math.isfinite(value) and abs(value - round(value)) < 1e-9 else None
    return int(value) if isinstance(value, Integral) and not isinstance(value, bool) else None


def as_item(item: str) -> str:
    """A name such as Armour=3 would be read as Armour at 3 points, so it is given points of its own."""
    before, _equals, points = item.rpartition("=")
    return f"{item}=0" if before and as_whole(points) is not None else item


def whole(value: object, least: float | None = 0, most: float | None = MOST_POINTS) -> int:
    if (number := as_whole(value)) is None:
        if isinstance(value, str) and re.fullmatch(r"[1-9][0-9]{0,2}(\.[0-9]{3})+", value.strip()):
            text = "could have a decimal point or a thousands separator. Write it with neither"
            raise InputError(f"{shown(value)} {text}, such as {value.strip().replace('.', '')}")
        raise InputError(f"this should be a whole number, not {shown(value)}")
    if least is not None and number < least:
        raise InputError(f"{shown(number)} is {'negative' if least == 0 else 'too small'}: the least is {least:,}")
    if most is not None and number > most:
        raise InputError(f"{shown(number)} is too large: the limit is {most:,}")
    return number


def flag(value: object) -> bool:
    word = str(number if (number := as_whole(value)) in (0, 1) else shown(value).strip('"')).strip().lower()
    if word not in YES + NO:
        raise InputError(f"this should be true or false, not {shown(value)}")
    return word in YES


def stat(value: object) -> Stat:
    """A number, text such as 3/10, or None for a dash."""
    if absent(value):
        return None
    number = as_whole(value)
    is_date = isinstance(value, dt.date | dt.time) or (number is not None and 30_000 < number < 70_000)
    if is_date or (isinstance(value, str) and LOOKS_LIKE_DATE.fullmatch(value.strip())):
        raise InputError(
            f"{shown(value)} is a date. A spreadsheet may have turned a value such as 3/10 into one: "
            "format the column as text and type it again"
        )
    return text(value) if number is None else whole(number, -999, 999)
