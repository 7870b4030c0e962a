# SPDX-License-Identifier: GPL-3.0-or-later
"""What gr_sar form can read: each kind as a chain of blocks that ends in range profiles."""

from __future__ import annotations

import argparse
import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from gnuradio import blocks, gr

from .. import sar_python
from ..radar import Radar, load_radar, radar_front_end
from ..survey import suggest_grid, surrounding_grid
from ..tracks.text import naming
from .running import Progress

CAPTURE_SUFFIXES = (".sigmf-meta", ".sigmf-data", ".wav")


@dataclass(frozen=True)
class Input:
    """A chain of blocks, and what forming its image takes."""

    stages: list[gr.basic_block]
    progress: Callable[[sar_python.backprojector], Progress]
    grid: sar_python.grid
    settings: str  #: Whatever changes the profiles, for --resume to compare
    beamwidth: float = 360.0


def open_input(options: argparse.Namespace) -> Input:
    """The input that the command line names."""
    if options.radar:
        return _capture(options)
    for option in ("track", "track_columns", "pulse_times"):
        if getattr(options, option):
            raise ValueError(f"--{option.replace('_', '-')} is for captures; add --radar FILE.yml")
    if options.inputs[0].suffix.lower() in CAPTURE_SUFFIXES:
        raise ValueError(f"{options.inputs[0]}: a capture needs its radar; add --radar FILE.yml")
    return _gotcha(options)


def open_capture(file: Path, radar: Radar) -> sar_python.capture_source:
    """A capture, of which the description says what the file itself does not."""
    settings = dict(radar.capture)
    if file.suffix.lower() in CAPTURE_SUFFIXES:
        # The same radar may be recorded raw one day and as SigMF the next.
        settings.pop("format", None)
        settings.pop("header_bytes", None)
    elif "format" in settings:
        settings |= {"channels": radar.channels, "sample_rate": radar.sample_rate}
    return sar_python.capture_source(file, **settings)


def _gotcha(options: argparse.Namespace) -> Input:
    source = sar_python.gotcha_source(options.inputs, autofocus=options.autofocus)
    geometry = source.geometry()
    if len(geometry) == 0:
        raise ValueError(f"{options.inputs[0]}: it holds no pulses; give another file")
    window = options.window or "taylor"
    aperture_window = options.aperture_window or window
    ingest = sar_python.range_ingest(
        window=window, aperture_window=aperture_window, backend=options.backend
    )
    center = options.center or (0.0, 0.0, 0.0)
    return Input(
        [source, ingest],
        lambda accumulator: Progress(accumulator.pulses, len(geometry), "pulses"),
        suggest_grid(geometry, shape=options.size, spacing=options.spacing, center=center),
        f"--window {window} --aperture-window {aperture_window}"
        + " --autofocus" * options.autofocus,
    )


def _capture(options: argparse.Namespace) -> Input:
    if len(options.inputs) > 1:
        raise ValueError(f"{options.inputs[1]}: --radar takes one capture at a time")
    if options.autofocus:
        raise ValueError("--autofocus is for Gotcha files; leave it out")
    radar = _with_options(load_radar(options.radar), options)
    source, front_end = _chain(radar, options)

    image = radar.image
    shape = options.size or (tuple(reversed(image["size"])) if "size" in image else None)
    spacing = options.spacing or image.get("spacing")
    center = options.center or image.get("center")
    if shape and options.spacing and not options.size and "spacing" in image:
        # Another spacing covers the same ground.
        shape = tuple(max(round(side * image["spacing"] / spacing), 1) for side in shape)
    if shape is None or spacing is None or center is None:
        profile = _first_profile(*_chain(radar, options), options.inputs[0])
        reach = (
            profile.pulse.ref_range
            + profile.pulse.first
            + len(profile.samples) * profile.pulse.step
        )
        bandwidth = profile.pulse.band_high - profile.pulse.band_low
        grid = surrounding_grid(
            front_end.track.positions, reach, bandwidth, shape=shape, spacing=spacing, center=center
        )
    else:
        with naming(radar.path):
            grid = sar_python.grid.north_up(shape, spacing, center)

    with np.printoptions(threshold=2**31):
        described = repr((radar.pulses, radar.waveform, radar.processing, radar.track, image))
    digest = hashlib.sha256(described.encode()).hexdigest()[:12]
    return Input(
        [source, front_end],
        lambda _: Progress(source.frames_sent, source.frames(), "samples"),
        grid,
        f"radar settings {digest}",
        image.get("beamwidth", 360.0),
    )


def _with_options(radar: Radar, options: argparse.Namespace) -> Radar:
    windows = {key: getattr(options, key) for key in ("window", "aperture_window")}
    processing = radar.processing | {key: value for key, value in windows.items() if value}
    track = dict(radar.track)
    if options.track_columns:
        track["file"] = track.get("file", {}) | {"columns": options.track_columns}
    return replace(radar, processing=processing, track=track)


def _chain(
    radar: Radar, options: argparse.Namespace
) -> tuple[sar_python.capture_source, radar_front_end]:
    source = open_capture(options.inputs[0], radar)
    radar = replace(radar, capture=radar.capture | {"channels": source.channels()})
    front_end = radar_front_end(
        radar, track=options.track, pulse_times=options.pulse_times, backend=options.backend
    )
    return source, front_end


def _first_profile(
    source: sar_python.capture_source, front_end: radar_front_end, file: Path
) -> sar_python.collected_pulse:
    collector = sar_python.pulse_collector(keep=1)
    enough = blocks.head(gr.sizeof_gr_complex, 1 << 22)
    flowgraph = gr.top_block()
    flowgraph.connect(source, front_end, enough, collector)
    flowgraph.run()
    collector.failure()  # It was cut off inside a pulse on purpose.
    causes = [source.failure(), front_end.failure()]
    if profiles := collector.take_pulses():
        return profiles[0]
    raise RuntimeError(f"{file}: {next(filter(None, causes), 'it gives no pulses')}")
