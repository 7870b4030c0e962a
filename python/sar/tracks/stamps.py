# SPDX-License-Identifier: GPL-3.0-or-later
"""Dates and times of day, as seconds."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from datetime import datetime, timezone
from functools import lru_cache

import numpy as np

from .values import Numbers, is_blank, trimmed

DAY = 86400
#: A double holds a Unix time to only 0.2 microseconds, and this to a tenth of a nanosecond.
Seconds = np.longdouble

TIME_OF_DAY = re.compile(
    r"(\d+):([0-5]\d)(?::([0-5]\d))?([.,]\d+)?\s*(?:([ap])\.?m\.?|z|utc)?", re.I
)
ZONE = re.compile(r":\d\d(?:[.,]\d+)?\s*(?:[ap]m\s*)?(?:z|utc|gmt|[+-]\d)", re.I)
#: Its first pair of digits may be a year as well as its last.
SHORT_DATE = re.compile(r"(?<!\d)\d\d([-/])(?:0\d|1[0-2])\1(?:[0-2]\d|3[01])(?!\d)")
_PARTS = re.compile(
    r"(?:([^:\n]*\d):([0-5]\d):|(\d{8}T\d\d)([0-5]\d))([0-5]\d(?:[.,]\d+)?)(?!\d)(.*)\n|(.*)\n"
)


def read_stamps(cells: list[str], read: Callable[[str], float]) -> Numbers:
    """NumPy takes the minutes and seconds, so that `read` is needed only once an hour."""
    parts = _PARTS.split("\n".join([*cells, ""]))
    hours, minutes, basic_hours, basic_minutes, seconds, zones, others = (
        parts[at::8] for at in range(1, 8)
    )
    if None in hours:
        hours = [one or other for one, other in zip(hours, basic_hours, strict=True)]
        minutes = [one or other or "0" for one, other in zip(minutes, basic_minutes, strict=True)]
        seconds = [each or "0" for each in seconds]
    keys = list(zip(hours, zones, others, strict=True))
    starts = {}
    for hour, zone, other in set(keys):
        cell = trimmed(f"{hour}:00:00{zone}" if hour else other)
        starts[hour, zone, other] = np.nan if is_blank(cell) else read(cell)
    within = np.array(" ".join(seconds).replace(",", ".").split(), float).astype(Seconds)
    return np.add([starts[key] for key in keys], within + 60 * np.array(minutes, float))


def time_of_day(cell: str, last_field: float | None) -> float:
    """`last_field` is the seconds in a count of what follows the colon in '12:30'."""
    found = TIME_OF_DAY.fullmatch(cell)
    if not found:
        raise ValueError("is not a time of day, as the others are")
    first, second, third, fraction, half = found.groups()
    if third is None and not half:
        if not fraction and last_field is None:
            raise ValueError(
                "may be hours and minutes, or minutes and seconds; set time_unit to min or s"
            )
        count = float(f"{60 * int(first) + int(second)}.{(fraction or '.')[1:]}")
        return count * (last_field or 1)
    hours = int(first) % 12 + (12 if half.lower() == "p" else 0) if half else int(first)
    return 3600 * hours + 60 * int(second) + int(third or 0)


def past_midnight(times_of_day: Numbers, latest: float | None = None) -> Numbers:
    """Goes on counting where the clock returns to 0, from the `latest` time before these."""
    times = times_of_day.copy()
    known = times[~np.isnan(times)]
    steps = np.diff(known, prepend=known[:1] if latest is None else latest)
    times[~np.isnan(times)] = known - DAY * np.cumsum(np.rint(steps / DAY))
    return times


def unix_time(cell: str, day_orders: Sequence[bool] = (False,)) -> float:
    """Each of the `day_orders` says whether the day is first, and they must agree."""
    try:
        readings = {_whole_date(cell, day_first) for day_first in day_orders}
    except (ValueError, OverflowError) as error:
        cause = str(error).partition(":")[0].lower()
        raise ValueError(
            f"is not a date and time ({cause}); write it as 2024-01-31 12:00:00.000"
        ) from None
    if len(readings) > 1:
        raise ValueError("may have the day or the month first; set day_first")
    return readings.pop()


@lru_cache(maxsize=16)
def _whole_date(text: str, day_first: bool) -> float:
    """A time with no zone is UTC."""
    from dateutil import parser

    def zone(name: str | None, offset: int | None) -> int:
        if name and offset is None:
            raise ValueError(f"the zone {name} needs an offset such as +01")
        return offset or 0

    numeric = re.match(r"(\d\d?)([-/.])(\d\d?)\2\d", text)
    day_first = bool(numeric and (day_first or numeric[2] == "."))
    # dateutil reads UTC+2 as two hours behind.
    text = re.sub(r"(?i)(UTC|GMT)(?=[+-])", "", text)
    # It also fills in missing parts and swaps impossible ones, without a word.
    one, other = (
        parser.parse(text, default=default, dayfirst=day_first, tzinfos=zone)
        for default in (datetime(2000, 1, 1, 0), datetime(2004, 3, 2, 1))
    )
    if one != other:
        raise ValueError("a part is missing")
    if numeric and one.day != int(numeric[1 if day_first else 3]):
        raise ValueError("day and month are in another order")
    return float(one.replace(tzinfo=one.tzinfo or timezone.utc).timestamp())
