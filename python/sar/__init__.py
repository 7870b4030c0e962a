# SPDX-License-Identifier: GPL-3.0-or-later
"""Synthetic aperture radar for GNU Radio: pulses in, focused images out."""

import atexit
import os
import sys

from .backprojection import backproject
from .pulses import circular_track, describe_pulses, straight_track
from .quality import measure_point_target
from .sar_python import (
    __version__,
    backprojector,
    collection,
    collection_key,
    cuda_unavailable_reason,
    end_key,
    geometry,
    gotcha_source,
    grid,
    image,
    image_collector,
    image_info,
    image_key,
    image_sink,
    load_image,
    load_image_info,
    pulse,
    pulse_key,
    pulse_source,
    range_ingest,
    save_image,
    simulator_source,
    speed_of_light,
    stream_block,
)
from .survey import suggest_grid

__all__ = [
    "__version__",
    "backproject",
    "backprojector",
    "circular_track",
    "collection",
    "collection_key",
    "cuda_unavailable_reason",
    "describe_pulses",
    "end_key",
    "geometry",
    "gotcha_source",
    "grid",
    "image",
    "image_collector",
    "image_info",
    "image_key",
    "image_sink",
    "load_image",
    "load_image_info",
    "measure_point_target",
    "pulse",
    "pulse_key",
    "pulse_source",
    "range_ingest",
    "save_image",
    "simulator_source",
    "speed_of_light",
    "straight_track",
    "stream_block",
    "suggest_grid",
]


@atexit.register
def _exit_on_unnoticed_failure() -> None:
    # To GNU Radio a failed block is an ordinary end of stream, so without this a program
    # that never asks would report success. sys.exit() has no effect at this stage.
    if stream_block.unnoticed_failures() > 0:
        sys.stdout.flush()
        print("gr-sar: a block failed; its log line gives the cause", file=sys.stderr, flush=True)
        os._exit(1)
