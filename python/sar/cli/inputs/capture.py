# SPDX-License-Identifier: GPL-3.0-or-later
"""A radio's capture, with the description of its radar."""

from __future__ import annotations

import argparse
import hashlib
from dataclasses import replace
from pathlib import Path

import numpy as np
from gnuradio import blocks, gr

from ... import sar_python
from ...errors import naming
from ...radar import Radar, load_radar, radar_front_end
from ...survey import surrounding_grid
from ..running import Progress
from .opened import Input, fingerprint, grid_source

SUFFIXES = (".sigmf-meta", ".sigmf-data", ".wav")
OPTIONS = ("track", "track_columns", "pulse_times")
MISPLACED = "is for captures; add --radar FILE.yml"


def open_input(options: argparse.Namespace) -> Input:
    """The capture and its front end."""
    file, *others = options.inputs
    if not options.radar:
        raise ValueError(f"{file}: a capture needs its radar; add --radar FILE.yml")
    if others:
        raise ValueError(f"{others[0]}: --radar takes one capture at a time")
    radar = _with_options(load_radar(options.radar), options)
    source, front_end = _chain(radar, options)
    return Input(
        [source, front_end],
        lambda _: Progress(source.frames_sent, source.frames(), "samples"),
        _grid(radar, options),
        f"description and track {_digest(radar, options)}, input {fingerprint(source.files())}",
        radar.image.get("beamwidth", 360.0),
        f"{file}: ",
    )


def facts(file: Path, options: argparse.Namespace) -> dict[str, object]:
    """What gr_sar info says of one capture."""
    radar = load_radar(options.radar) if options.radar else None
    source = _open_capture(file, radar) if radar else sar_python.capture_source(file)
    rate, frequency = source.sample_rate(), source.frequency()
    return {
        "file": file,
        "format": source.format(),
        "channels": source.channels(),
        "samples": f"{source.frames()} a channel"
        + (f" ({source.frames() / rate:.4g} s)" if rate else ""),
        "sample rate": f"{rate / 1e6:g} MS/s" if rate else "not stated",
        "frequency": f"{frequency / 1e9:g} GHz" if frequency else "not stated",
        "breaks in time": source.breaks(),
    }


def _open_capture(file: Path, radar: Radar) -> sar_python.capture_source:
    """A capture, of which the description says what the file itself does not."""
    settings = dict(radar.capture)
    if file.suffix.lower() in SUFFIXES:
        # The same radar may be recorded raw one day and as SigMF the next.
        settings.pop("format", None)
        settings.pop("header_bytes", None)
    elif "format" in settings:
        settings |= {"channels": radar.channels, "sample_rate": radar.sample_rate}
    return sar_python.capture_source(file, **settings)


def _digest(radar: Radar, options: argparse.Namespace) -> str:
    """Of all that shapes the image but the capture itself, wherever it is stored."""
    with np.printoptions(threshold=2**31):
        digest = hashlib.sha256(repr(replace(radar, path=Path(), name="")).encode())
    for file in (options.track, options.pulse_times):
        digest.update(file.read_bytes() if file else b"")
    return digest.hexdigest()[:12]


def _with_options(radar: Radar, options: argparse.Namespace) -> Radar:
    windows = {key: getattr(options, key) for key in ("window", "aperture_window")}
    processing = radar.processing | {key: value for key, value in windows.items() if value}
    track = dict(radar.track)
    if options.track_columns:
        if not options.track:
            raise ValueError("--track-columns is for a track file; add --track FILE")
        track["file"] = track.get("file", {}) | {"columns": options.track_columns}
    return replace(radar, processing=processing, track=track)


def _chain(
    radar: Radar, options: argparse.Namespace
) -> tuple[sar_python.capture_source, radar_front_end]:
    source = _open_capture(options.inputs[0], radar)
    if source.channels() < (needed := replace(radar, capture={}).channels):
        raise ValueError(
            f"{options.inputs[0]}: it has {source.channels()} of the {needed} channels that "
            f"{radar.path.name} needs; record them all, and tell the recorder how many there are"
        )
    radar = replace(radar, capture=radar.capture | {"channels": source.channels()})
    front_end = radar_front_end(
        radar, track=options.track, pulse_times=options.pulse_times, backend=options.backend
    )
    return source, front_end


def _grid(radar: Radar, options: argparse.Namespace) -> sar_python.grid:
    """From the options, then the description, and then the first profile."""
    image = radar.image
    shape = options.size or (tuple(reversed(image["size"])) if "size" in image else None)
    spacing = options.spacing or image.get("spacing")
    center = options.center or image.get("center")
    if shape and options.spacing and not options.size and "spacing" in image:
        # Another spacing covers the same ground.
        shape = tuple(max(round(side * image["spacing"] / spacing), 1) for side in shape)
    if None not in (shape, spacing, center):
        with naming(grid_source(options)):
            return sar_python.grid.north_up(shape, spacing, center)

    source, front_end = _chain(radar, options)
    profile = _first_profile(source, front_end, options.inputs[0])
    pulse = profile.pulse
    with naming(grid_source(options)):
        return surrounding_grid(
            front_end.track.positions,
            reach=pulse.ref_range + pulse.first + len(profile.samples) * pulse.step,
            bandwidth=pulse.band_high - pulse.band_low,
            shape=shape,
            spacing=spacing,
            center=center,
        )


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
