# SPDX-License-Identifier: GPL-3.0-or-later
"""Synthetic aperture radar for GNU Radio: pulses in, focused images out."""

import atexit
import os
import sys

from .backprojection import backproject
from .coregistration import Alignment, coregister, measure_offsets
from .cphd import cphd_grid, sample_cphd
from .display import image_display
from .interferometry import form_interferogram
from .maps import geodetic_to_local, local_to_geodetic, map_grid
from .pulses import circular_track, describe_pulses, straight_track
from .quality import measure_point_target
from .radar import load_radar, radar_front_end, radar_simulator
from .resampling import resample, slc_resampler
from .sampling import sample
from .sar_python import (
    __version__,
    backprojector,
    capture_sink,
    capture_source,
    collected_pulse,
    collection,
    collection_key,
    cphd_channel,
    cphd_info,
    cphd_source,
    cuda_unavailable_reason,
    end_key,
    gdal_unavailable_reason,
    geometry,
    gotcha_source,
    grid,
    image,
    image_collector,
    image_info,
    image_key,
    image_sink,
    image_source,
    interferogram,
    load_image,
    load_image_info,
    load_values,
    map_placement,
    polynomial2d,
    pulse,
    pulse_collector,
    pulse_framer,
    pulse_key,
    pulse_source,
    radar_grid,
    range_ingest,
    raw_simulator_source,
    save_image,
    simulator_source,
    speed_of_light,
    stream_block,
    susan_filter,
    table2d,
    track,
    track_tagger,
    waveform,
)
from .survey import suggest_grid
from .susan import susan_corners, susan_despeckle, susan_edges, susan_response, susan_smooth
from .tracks import arc_track, rail_track, read_pulse_times, read_track

__all__ = [
    "Alignment",
    "__version__",
    "arc_track",
    "backproject",
    "backprojector",
    "capture_sink",
    "capture_source",
    "circular_track",
    "collected_pulse",
    "collection",
    "collection_key",
    "cphd_channel",
    "cphd_grid",
    "cphd_info",
    "cphd_source",
    "coregister",
    "cuda_unavailable_reason",
    "describe_pulses",
    "end_key",
    "gdal_unavailable_reason",
    "form_interferogram",
    "geodetic_to_local",
    "geometry",
    "gotcha_source",
    "grid",
    "image",
    "image_collector",
    "image_display",
    "image_info",
    "image_key",
    "image_sink",
    "image_source",
    "interferogram",
    "load_image",
    "load_image_info",
    "load_radar",
    "load_values",
    "local_to_geodetic",
    "map_grid",
    "map_placement",
    "measure_offsets",
    "measure_point_target",
    "polynomial2d",
    "pulse",
    "pulse_collector",
    "pulse_framer",
    "pulse_key",
    "pulse_source",
    "radar_front_end",
    "radar_grid",
    "radar_simulator",
    "rail_track",
    "range_ingest",
    "raw_simulator_source",
    "read_pulse_times",
    "read_track",
    "sample_cphd",
    "resample",
    "sample",
    "save_image",
    "simulator_source",
    "slc_resampler",
    "speed_of_light",
    "straight_track",
    "stream_block",
    "suggest_grid",
    "susan_corners",
    "susan_despeckle",
    "susan_edges",
    "susan_filter",
    "susan_response",
    "susan_smooth",
    "table2d",
    "track",
    "track_tagger",
    "waveform",
]


@atexit.register
def _exit_on_unnoticed_failure() -> None:
    # To GNU Radio a failed block is an ordinary end of stream, so without this a program
    # that never asks would report success. sys.exit() has no effect at this stage.
    if stream_block.unnoticed_failures() > 0:
        sys.stdout.flush()
        print("gr-sar: a block failed; its log line gives the cause", file=sys.stderr, flush=True)
        os._exit(1)
