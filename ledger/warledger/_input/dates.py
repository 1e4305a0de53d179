"""Dates in the usual spellings. One that could be day or month first is never guessed."""

import contextlib
import datetime as dt
import re
from collections.abc import Iterable

from warledger import _clock
from warledger._values.errors import InputError, Problem

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
TIME = re.compile(
    r"(T|,?\s+)(?P<hour>\d{1,2}):(?P<minute>\d\d)(:(?P<second>\d\d)(\.\d+)?)?"
    r"\s*(?P<half>[ap]m)?\s*(?P<zone>z|utc|[+-]\d\d:?\d\d)?$",
    re.IGNORECASE,
)
WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+")
NUMERIC = re.compile(r"(\d{1,2})[-/. ]+(\d{1,2})[-/. ]+(\d{4}|\d\d)")
EXCEL_EPOCH = dt.date(1899, 12, 30)
DAY_NUMBER = re.compile(r"[3-6][0-9]{4}(\.[0-9]+)?")


def _date_part(text: str) -> str:
    return WEEKDAY.sub("", TIME.sub("", " ".join(text[:80].split())).lower().replace("–", "-"))


def _year(text: str) -> int:
    return int(text) if len(text) == 4 else int(text) + (2000 if int(text) < 70 else 1900)


def _year_first_reading(match: re.Match[str]) -> dt.date | None:
    """What a date such as 26-03-07 would be with its year first, if that is nearer to today."""
    this_year = _clock.today().year
    if len(match[1]) == len(match[3]) == 2 and abs(_year(match[1]) - this_year) < abs(_year(match[3]) - this_year):
        with contextlib.suppress(ValueError):
            return dt.date(_year(match[1]), int(match[2]), int(match[3]))
    return None


def infer_day_first(values: Iterable[object]) -> bool | None:
    """Whether a column's dates put the day first, if any of them gives it away and none disagrees."""
    found = [match for value in values if (match := NUMERIC.fullmatch(_date_part(str(value))))]
    sure = [match for match in found if not _year_first_reading(match)]
    if len(sure) < len(found):
        sure = [match for match in sure if len(match[3]) == 2]  # Only one that is written alike can tell.
    pairs = [match.groups()[:2] for match in sure]
    orders = {int(first) > 12 for first, second in pairs if (int(first) > 12) != (int(second) > 12)}
    return orders.pop() if len(orders) == 1 else None


def parse_date(value: object, day_first: bool | None = None, *, in_file: bool = False) -> dt.date:
    """A date from a date, from a spreadsheet's day number, or from text. Only a file's have an option for their order."""
    if isinstance(value, dt.date):
        return value.date() if isinstance(value, dt.datetime) else value
    if isinstance(value, dict | list | tuple):
        raise InputError(f"this should be a date, such as 2026-03-07, not a {type(value).__name__}")
    text = _date_part(str(value))
    try:
        if text == "today":
            return _clock.today()
        if text == "yesterday":
            return _clock.today() - dt.timedelta(days=1)
        if DAY_NUMBER.fullmatch(text):
            return EXCEL_EPOCH + dt.timedelta(days=int(float(text)))
        if match := re.fullmatch(r"(\d{4})[-/. ]+(\d{1,2})[-/. ]+(\d{1,2})", text) or re.fullmatch(
            r"(\d{4})(\d\d)(\d\d)", text
        ):
            return dt.date(*map(int, match.groups()))
        if match := NUMERIC.fullmatch(text):
            first, second, year = int(match[1]), int(match[2]), _year(match[3])
            if day_first is None and (other := _year_first_reading(match)):
                text = f'"{value}" could be in {other.year} or in {year}. Write its year in full, as in {other}'
                raise InputError(Problem(text, option="day_first" if in_file else ""))
            if day_first is None and first != second and min(first, second) > 0 and max(first, second) <= 12:
                either = f"{year}-{second:02}-{first:02} or {year}-{first:02}-{second:02}"
                text = f'"{value}" could be day first or month first. Write it as {either}'
                raise InputError(Problem(text, option="day_first" if in_file else ""))
            day_first = first > 12 if day_first is None else day_first
            return dt.date(year, second, first) if day_first else dt.date(year, first, second)
        parts = re.findall(r"[a-z]+|\d+", re.sub(r"(?<=\d)(st|nd|rd|th)\b|\bof\b", "", text))
        words, numbers = [part for part in parts if part.isalpha()], [part for part in parts if part.isdecimal()]
        if len(words) == 1 and len(words[0]) > 2 and len(numbers) == 2:
            month = [name.startswith(words[0]) for name in MONTHS].index(True) + 1
            day, year_text = reversed(numbers) if len(numbers[0]) == 4 else numbers
            if len(year_text) in (2, 4):
                return dt.date(_year(year_text), month, int(day))
    except (ValueError, OverflowError):
        pass
    raise InputError(f'"{str(value)[:80]}" is not a date. Write it as 2026-03-07')


def parse_moment(value: object) -> dt.date:
    """A date, or a datetime if a time of day is given. One with no offset is in the reader's own time zone."""
    day = parse_date(value)
    moment = value if isinstance(value, dt.datetime) else None
    if moment is None and (time := TIME.search(" ".join(str(value)[:80].split()))):
        hour, minute, second = int(time["hour"]), int(time["minute"]), int(time["second"] or 0)
        if time["half"]:
            hour = hour % 12 + (12 if time["half"].lower() == "pm" else 0)
        zone = (time["zone"] or "").upper().replace("UTC", "Z")
        try:
            moment = dt.datetime.fromisoformat(f"{day}T{hour:02}:{minute:02}:{second:02}{zone}")
        except ValueError:
            raise InputError(f'"{str(value)[:80]}" has no such time of day. Write it as 2026-03-07 21:30') from None
    if moment is None or not 1970 < moment.year < 3000:  # Past those, not every system can convert a local time.
        return day
    return moment
