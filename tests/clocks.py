"""Laptops in other time zones, and with other ideas of the time."""

import contextlib
import datetime as dt
import os
import time
from unittest import mock

import time_machine

SYDNEY, LONDON, LOS_ANGELES = "+11:00", "+00:00", "-08:00"


@contextlib.contextmanager
def clock(moment):
    """Stops the clock at a local time such as "2026-03-07 09:00+11:00", in that time zone."""
    moment = dt.datetime.fromisoformat(moment) if isinstance(moment, str) else moment
    with time_machine.travel(moment.timestamp(), tick=False):
        if not hasattr(time, "tzset"):  # A Windows process cannot change its zone.
            with mock.patch("warledger._clock.now", return_value=moment):
                yield
            return
        hours = moment.utcoffset() / dt.timedelta(hours=1)
        try:
            with mock.patch.dict(os.environ, TZ=f"ZONE{-hours:+g}"):  # POSIX counts westwards.
                time.tzset()
                yield
        finally:
            time.tzset()
