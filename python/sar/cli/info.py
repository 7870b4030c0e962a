# SPDX-License-Identifier: GPL-3.0-or-later
"""Describe phase history, a capture, or an image that gr-sar wrote."""

from __future__ import annotations

import argparse
from pathlib import Path

from .. import sar_python
from ..radar import load_radar
from ..survey import suggest_grid, survey
from . import arguments
from .describing import describe_grid, print_facts
from .inputs import CAPTURE_SUFFIXES, open_capture


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds this command's arguments."""
    parser.add_argument(
        "files",
        nargs="+",
        type=arguments.path,
        metavar="FILE",
        help="Gotcha .mat files, taken as one aperture, captures or .npy images",
    )
    parser.add_argument(
        "--radar",
        type=arguments.path,
        metavar="FILE.yml",
        help="the description of a raw capture",
    )


def run(options: argparse.Namespace) -> int:
    """Prints what the files hold."""
    if all(file.suffix.lower() == ".npy" for file in options.files):
        for file in options.files:
            print_facts(_image_facts(file))
    elif options.radar or options.files[0].suffix.lower() in CAPTURE_SUFFIXES:
        for file in options.files:
            print_facts(_capture_facts(file, options.radar))
    else:
        print_facts(_gotcha_facts(options.files))
    return 0


def _capture_facts(file: Path, radar: Path | None) -> dict[str, object]:
    source = open_capture(file, load_radar(radar)) if radar else sar_python.capture_source(file)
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


def _gotcha_facts(files: list[Path]) -> dict[str, object]:
    geometry = sar_python.gotcha_source(files).geometry()
    facts: dict[str, object] = {
        "format": "AFRL Gotcha phase history",
        "pulses": f"{len(geometry)}, of {geometry.collection.samples} frequency samples",
    }
    if len(geometry) == 0:
        return facts
    seen = survey(geometry)
    low, high = seen.band
    return facts | {
        "band": f"{low / 1e9:.3f} to {high / 1e9:.3f} GHz ({(high - low) / 1e6:.0f} MHz)",
        "range": f"{seen.slant_range:.0f} m, at {seen.grazing_degrees:.1f} degrees of grazing",
        "aperture": f"{seen.aperture_degrees:.2f} degrees",
        "resolution": f"{seen.range_resolution:.3g} m in ground range, "
        f"{seen.cross_resolution:.3g} m across",
        "default grid": describe_grid(suggest_grid(geometry)),
    }


def _image_facts(file: Path) -> dict[str, object]:
    info = sar_python.load_image_info(file)
    return {
        "file": file,
        "format": "gr-sar image",
        "grid": describe_grid(info.grid),
        "pulses": f"{info.pulses}, and {info.dropped_pulses} dropped",
        "complete": "yes" if info.complete else "no",
        "carrier": f"{info.carrier / 1e9:.3f} GHz",
        "back end": info.backend,
    }
