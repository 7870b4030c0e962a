# SPDX-License-Identifier: GPL-3.0-or-later
"""Tracks in GPX files."""

from __future__ import annotations

import re

import numpy as np

from .clock import to_times, unix_time
from .log import Log


def read_gpx(text: str) -> Log:
    import gpxpy
    import gpxpy.gpx

    try:
        # The text is decoded already, whatever encoding it declares.
        document = gpxpy.parse(re.sub(r"^\s*<\?xml.*?\?>", "", text, flags=re.S))
    except gpxpy.gpx.GPXException as error:
        raise ValueError(f"it is not valid GPX: {error}") from None
    points = list(document.walk(only_points=True))
    if not points:
        raise ValueError("it has no track points; routes and waypoints are not a recorded track")
    untimed = [number for number, point in enumerate(points, 1) if point.time is None]
    if untimed:
        which = (
            "its track points have no times"
            if len(untimed) == len(points)
            else f"{len(untimed)} of its {len(points)} track points have no times, "
            f"from point {untimed[0]}"
        )
        raise ValueError(
            f"{which}, so pulses cannot be placed on them; export it with a time such as "
            "2024-01-31T12:00:00Z on every point"
        )
    places = [(point.latitude, point.longitude, point.elevation) for point in points]
    times = to_times([unix_time(point.time) for point in points], is_unix=True)
    return Log(np.array(places, dtype=float), True, times, range(1, len(points) + 1), "point")
