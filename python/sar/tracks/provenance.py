# SPDX-License-Identifier: GPL-3.0-or-later
"""What a log says of its own clock, heights and fixes."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

# Every log's fix quality is put as NMEA's GGA sentence numbers it.
NO_FIX, SINGLE, DIFFERENTIAL, PRECISE, RTK_FIXED, RTK_FLOAT, RECKONED, TYPED, SBAS = *range(8), 9
MEASURED = (SINGLE, DIFFERENTIAL, PRECISE, RTK_FIXED, RTK_FLOAT, SBAS)
QUALITY_NAMES = (
    "no fix", "single", "differential", "PPP", "RTK fixed", "RTK float", "dead reckoning",
    "typed in", "simulated", "SBAS",
)  # fmt: skip

ELLIPSOID, SEA_LEVEL, TAKE_OFF = "ellipsoid", "sea level", "take-off"


@dataclass
class Provenance:
    """A track's `provenance`. None is for what the file does not say."""

    format: str
    time_scale: str | None = None  #: Of the file. A dated track is always in UTC.
    height_datum: str | None = None  #: "ellipsoid", "sea level" or "take-off"
    qualities: Counter[int] = field(default_factory=Counter)  #: With the fixes that were left out
    accuracy: float | None = None  #: The receiver's median estimate in metres, in the level
