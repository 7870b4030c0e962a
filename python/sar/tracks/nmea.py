# SPDX-License-Identifier: GPL-3.0-or-later
"""Tracks in NMEA 0183 logs: positions from GGA, dates from RMC or ZDA."""

from __future__ import annotations

import re
import warnings
from collections.abc import Collection, Iterator
from datetime import datetime
from decimal import Decimal
from typing import Any

import numpy as np

from .clock import nearest_day, past_midnight, to_times, unix_time
from .log import Log

SENTENCE = re.compile(r"\$[A-Z]{2}(?:GGA|RMC|ZDA),[^$*\n]*(?:\*\w\w)?")
MEASURED = (1, 2, 3, 4, 5, 9)  # Not 0 (no fix), 6 (dead reckoning), 7 (typed) or 8 (simulated)


def read_nmea(text: str, qualities: Collection[int], name: object) -> Log:
    fixes: list[tuple[int, Decimal, tuple[float, float, float]]] = []
    dates, damaged = [], []
    for line, sentence in _sentences(text):
        try:
            if sentence is None:
                damaged.append(line)
            elif sentence.sentence_type != "GGA":
                dates += [(len(fixes), moment) for moment in _moments(sentence)]
            elif int(sentence.gps_qual or 0) in qualities:
                fixes.append((line, _seconds(sentence), _place(sentence)))
        except (ValueError, TypeError, AttributeError, ArithmeticError):
            damaged.append(line)
    damage = f"{len(damaged)} damaged sentences, the first on line {damaged[0]}" if damaged else ""
    if not fixes:
        wanted = ", ".join(map(str, qualities))
        remedy = f"it has {damage}" if damage else "log GGA, or change fix_qualities"
        raise ValueError(f"it has no GGA sentence with a fix of quality {wanted}; {remedy}")
    if damaged:
        warnings.warn(f"{name}: skipped {damage}", RuntimeWarning, stacklevel=3)

    lines, times_of_day, places = zip(*fixes, strict=True)
    seconds = _dated(times_of_day, dates) if dates else past_midnight(times_of_day)
    return Log(np.array(places), True, to_times(seconds, is_unix=bool(dates)), lines)


def _sentences(text: str) -> Iterator[tuple[int, Any]]:
    """Each sentence that matters with its line, or None for one that is damaged."""
    import pynmea2

    # Where sentences have checksums, one without was cut short.
    has_checksums = any("*" in found[0] for found in SENTENCE.finditer(text))
    for number, line in enumerate(text.split("\n"), 1):
        for found in SENTENCE.findall(line):
            try:
                yield number, pynmea2.parse(found.strip(), check=has_checksums)
            except pynmea2.ParseError:
                yield number, None


def _seconds(sentence: Any) -> Decimal:
    stamp = sentence.data[0]  # pynmea2's own reading rounds the fraction down.
    return 3600 * int(stamp[:2]) + 60 * int(stamp[2:4]) + Decimal(stamp[4:])


def _place(gga: Any) -> tuple[float, float, float]:
    if gga.lat_dir not in ("N", "S") or gga.lon_dir not in ("E", "W") or "" in (gga.lat, gga.lon):
        raise ValueError("a fix with no position")
    above_sea = np.nan if gga.altitude is None else float(gga.altitude)
    return gga.latitude, gga.longitude, above_sea + float(gga.geo_sep or 0)


def _moments(sentence: Any) -> list[Decimal]:
    """Its Unix time, unless the receiver does not know the date yet."""
    if sentence.sentence_type == "RMC":
        date = sentence.datestamp if sentence.status == "A" else None
    else:
        date = sentence.datestamp if sentence.year else None
    if date is None:
        return []
    return [unix_time(datetime(date.year, date.month, date.day)) + _seconds(sentence)]


def _dated(
    times_of_day: Collection[Decimal], dates: list[tuple[int, Decimal]]
) -> list[Decimal | None]:
    """`dates` has, for each, how many fixes came before it and its Unix time."""
    before, after = dict(dates), dict(reversed(dates))
    latest = dates[0][1]
    times: list[Decimal | None] = []
    for index, time in enumerate(times_of_day):
        # A receiver may send the date before or after the fix that it belongs to.
        following = after.get(index + 1)
        if following is not None and nearest_day(time, following) == following:
            latest = following
        else:
            latest = nearest_day(time, before.get(index, latest))
        times.append(latest)
    return times
