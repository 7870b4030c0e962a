# SPDX-License-Identifier: GPL-3.0-or-later
"""Tracks for track_tagger: from files, a rail or an arc."""

from .files import read_track
from .pulse_times import read_pulse_times
from .rigs import arc_track, rail_track

__all__ = ["arc_track", "rail_track", "read_pulse_times", "read_track"]
