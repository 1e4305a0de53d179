"""The library's one clock."""

import contextlib
import datetime as dt
from collections.abc import Callable, Iterator
from contextvars import ContextVar

_source: ContextVar[Callable[[], dt.datetime] | None] = ContextVar("clock", default=None)


def now() -> dt.datetime:
    """The local time with its offset from UTC, so that an entry can say which day it was for its recorder."""
    source = _source.get()
    return (source() if source else dt.datetime.now(dt.UTC)).astimezone()


def today() -> dt.date:
    return now().date()


@contextlib.contextmanager
def clock(source: Callable[[], dt.datetime]) -> Iterator[None]:
    """Inside the block, this thread takes the time from `source`. It is for demos and tests that play out a season."""
    token = _source.set(source)
    try:
        yield
    finally:
        _source.reset(token)
