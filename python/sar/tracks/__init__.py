# SPDX-License-Identifier: GPL-3.0-or-later
"""Tracks for track_tagger: from files, a rail or an arc."""

from .files import read_track
from .pulse_times import read_pulse_times
from .raster import raster_track
from .rigs import arc_track, rail_track

__all__ = ["arc_track", "rail_track", "raster_track", "read_pulse_times", "read_track"]
