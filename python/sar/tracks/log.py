# SPDX-License-Identifier: GPL-3.0-or-later
"""What every format of track file comes down to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..sar_python import track
from .clock import Times


@dataclass
class Log:
    """Positions as a file has them, with NaN for whatever is missing."""

    points: NDArray[np.float64]
    is_geodetic: bool
    times: Times | None
    numbers: Sequence[int]  # Of each point's line, or whatever `counting` says
    counting: str = "line"

    def to_track(self, origin: Sequence[float] | None, height: float | None) -> track:
        points = self.points.copy()
        if height is not None:
            points[:, 2] = height
        elif np.isnan(points[:, 2]).all() and not np.isnan(points).all():
            raise ValueError("it has no heights; set height, in metres")
        make = track.from_geodetic if self.is_geodetic else track
        if self.times is None:
            return make(points, geodetic_origin=origin)
        seconds, epoch = self.times
        kept = self._in_order(points, seconds)
        return make(points[kept], seconds[kept], epoch=epoch, geodetic_origin=origin)

    def _in_order(
        self, points: NDArray[np.float64], seconds: NDArray[np.float64]
    ) -> NDArray[np.intp]:
        """The rows that are whole, oldest first, less those that repeat the one before."""
        rows = np.column_stack((seconds, points))
        kept = np.flatnonzero(~np.isnan(rows).any(axis=1))
        kept = kept[np.diff(rows[kept], axis=0, prepend=np.nan).any(axis=1)]
        if (np.diff(seconds[kept]) < 0).all():
            kept = kept[::-1]
        # Sorting would shuffle together the two halves of a log whose clock was reset.
        for step in np.flatnonzero(np.diff(seconds[kept]) <= 0):
            before, after = kept[step : step + 2]
            fault = (
                "two positions have the same time; save the times with more digits"
                if seconds[before] == seconds[after]
                else "the time goes back; sort the file by time, or split it there"
            )
            raise ValueError(
                f"{self.counting}s {self.numbers[before]} and {self.numbers[after]}: {fault}"
            )
        return kept
