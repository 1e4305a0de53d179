"""The library's one clock."""

import datetime as dt


def now() -> dt.datetime:
    """The local time with its offset from UTC, so that an entry can say which day it was for its recorder."""
    return dt.datetime.now(dt.UTC).astimezone()


def today() -> dt.date:
    return now().date()
