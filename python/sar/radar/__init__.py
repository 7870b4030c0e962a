# SPDX-License-Identifier: GPL-3.0-or-later
"""Radar descriptions: one YAML file that sets up everything from samples to an image."""

from .capture import capture_reader, radar_source
from .description import Radar, load_radar
from .front_end import radar_front_end
from .simulator import radar_simulator

__all__ = [
    "Radar",
    "capture_reader",
    "load_radar",
    "radar_front_end",
    "radar_simulator",
    "radar_source",
]
