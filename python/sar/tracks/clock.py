# SPDX-License-Identifier: GPL-3.0-or-later
"""Columns of times: counts in some unit, times of day, or dates."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timezone
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .table import Column, Table
from .values import is_stamp

DAY = 86400
UNIX_TIMES = (10**9, 10**10)  # 2001 to 2286

_UNITS = {
    name: Decimal(seconds)
    for seconds, names in {
        "60": "min minutes",
        "1": "s sec secs second seconds",
        "1e-3": "ms msec millis millisecond milliseconds",
        "1e-6": "us usec micros microsecond microseconds",
        "1e-9": "ns nsec nanos nanosecond nanoseconds",
    }.items()
    for name in names.split()
}
_NAMES = ("t", "time", "times", "timestamp", "datetime", "utc", "seconds", "elapsed")
_FRACTION = re.compile(r"(?:(?<=:\d\d)|(?<=T\d{6}))[.,](\d+)")
_TIME_OF_DAY = re.compile(r"(\d+):([0-5]\d)(?::([0-5]\d))?\s*(?:([ap])\.?m\.?|z|utc)?", re.I)


class Times(NamedTuple):
    """Seconds since `epoch`: a Unix time, or None where the file has no absolute time."""

    seconds: NDArray[np.float64]
    epoch: int | None


def to_times(seconds: Sequence[Decimal | None], *, is_unix: bool) -> Times:
    """A missing time becomes NaN."""
    known = [each for each in seconds if each is not None]
    epoch = int(min(known) // 1) if is_unix and known else None
    since = [np.nan if each is None else float(each - (epoch or 0)) for each in seconds]
    return Times(np.array(since), epoch)


def unix_time(moment: datetime) -> Decimal:
    """A time with no zone is UTC."""
    whole = moment.replace(microsecond=0, tzinfo=moment.tzinfo or timezone.utc)
    return int(whole.timestamp()) + Decimal(moment.microsecond).scaleb(-6)


def nearest_day(time_of_day: Decimal, near: Decimal) -> Decimal:
    """Adds the whole days that bring a time of day closest to another time."""
    return time_of_day + DAY * round((near - time_of_day) / DAY)


def past_midnight(times_of_day: Iterable[Decimal | None]) -> list[Decimal | None]:
    """Goes on counting where the clock returns to 0."""
    times = []
    latest: Decimal | None = None
    for time in times_of_day:
        if time is not None:
            latest = time if latest is None else nearest_day(time, latest)
        times.append(None if time is None else latest)
    return times


def time_column(table: Table, wanted: Column | None) -> int | None:
    if wanted is not None:
        return table.column(wanted)
    column = table.guess("the time", _NAMES, _UNITS)
    return table.guess("the time", ["date"], ()) if column is None else column


def stated_unit(table: Table, column: int) -> str | None:
    return next((word for word in reversed(table.label(column)) if word in _UNITS), None)


def is_count(table: Table, column: int) -> bool:
    """Whether it holds numbers, rather than dates or times of day."""
    return not any(is_stamp(row.cell(column)) for row in table.rows[:100])


def read_times(table: Table, column: int, unit: str | None, day_first: bool | None) -> Times:
    """One time for each of the table's rows."""
    if unit is not None and unit not in _UNITS:
        raise ValueError(f"unknown time unit '{unit}'; use one of min, s, ms, us, ns")
    if is_count(table, column):
        return _read_counts(table, column, unit or stated_unit(table, column))
    if not any(_TIME_OF_DAY.fullmatch(_whole(row.cell(column))[0]) for row in table.rows[:100]):
        return _read_dates(table, [column], day_first)
    date = table.guess("the date", ["date"], ())
    if date not in (None, column):
        return _read_dates(table, [date or 0, column], day_first)
    return to_times(past_midnight(table.parse([column], _time_of_day)), is_unix=False)


def _read_counts(table: Table, column: int, unit: str | None) -> Times:
    counts = table.numbers(column)
    first = next((count for count in counts if count is not None), Decimal(0))
    if unit is None:
        _check_seconds([count for count in counts if count is not None])
    scale = _UNITS[unit or "s"]
    seconds = [None if count is None else count * scale for count in counts]
    return to_times(seconds, is_unix=UNIX_TIMES[0] <= first * scale < UNIX_TIMES[1])


def _check_seconds(counts: list[Decimal]) -> None:
    """Refuses numbers with no stated unit that look like something other than seconds."""
    if counts and counts[0] >= UNIX_TIMES[1]:
        raise ValueError(
            f"the time {counts[0]} is too large for seconds; set time_unit to ms, us or ns"
        )
    # Spreadsheets count days from 1900, so their times take tiny steps from about 45,000.
    if counts and 30000 < counts[0] < 70000 and abs(counts[-1] - counts[0]) * 2000 < len(counts):
        raise ValueError(
            f"the time {counts[0]} may be a spreadsheet's count of days; save it as "
            "2024-01-31 12:00:00.000, or set time_unit to s"
        )


def _whole(cell: str) -> tuple[str, Decimal | None]:
    """Takes out the fraction of a second, which datetime would cut at microseconds."""
    found = _FRACTION.search(cell)
    return (_FRACTION.sub("", cell), Decimal("0." + found[1])) if found else (cell, None)


def _time_of_day(cell: str) -> Decimal:
    whole, fraction = _whole(cell)
    found = _TIME_OF_DAY.fullmatch(whole)
    if not found:
        raise ValueError(f"'{cell}' is not a time of day, as the others are")
    if found[3] is None and fraction is not None:  # A spreadsheet's mm:ss.0
        return 60 * int(found[1]) + int(found[2]) + fraction
    hours = int(found[1])
    if found[4]:
        hours = hours % 12 + (12 if found[4].lower() == "p" else 0)
    return 3600 * hours + 60 * int(found[2]) + int(found[3] or 0) + (fraction or Decimal(0))


def _read_dates(table: Table, columns: list[int], day_first: bool | None) -> Times:
    def read(order: bool) -> list[Decimal | None]:
        return table.parse(columns, lambda cell: _date(cell, order))

    if day_first is not None:
        return to_times(read(day_first), is_unix=True)
    readings, errors = [], []
    for order in (True, False):
        try:
            readings.append(read(order))
        except ValueError as error:
            errors.append(error)
    if not readings:
        raise errors[0]
    for row, one, other in zip(table.rows, readings[0], readings[-1], strict=True):
        if one != other:
            raise ValueError(
                f"line {row.line}: '{row.cell(columns[0])}' may have the day or the month "
                "first; set day_first"
            )
    return to_times(readings[0], is_unix=True)


def _date(cell: str, day_first: bool) -> Decimal:
    whole, fraction = _whole(cell)
    try:
        return _whole_date(whole, day_first) + (fraction or 0)
    except (ValueError, OverflowError) as error:
        cause = str(error).partition(":")[0].lower()
        raise ValueError(
            f"'{cell}' is not a date and time ({cause}); write it as 2024-01-31 12:00:00.000"
        ) from None


@lru_cache(maxsize=16)
def _whole_date(text: str, day_first: bool) -> Decimal:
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
    return unix_time(one)
