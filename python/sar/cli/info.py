# SPDX-License-Identifier: GPL-3.0-or-later
"""Describe phase history, or an image that gr-sar wrote."""

from __future__ import annotations

import argparse
from pathlib import Path

from .. import sar_python
from ..survey import suggest_grid, survey
from . import arguments
from .describing import describe_grid, print_facts


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds this command's arguments."""
    parser.add_argument(
        "files",
        nargs="+",
        type=arguments.path,
        metavar="FILE",
        help="Gotcha .mat files, taken as one aperture, or .npy images",
    )


def run(options: argparse.Namespace) -> int:
    """Prints what the files hold."""
    if all(file.suffix.lower() == ".npy" for file in options.files):
        for file in options.files:
            print_facts(_image_facts(file))
    else:
        print_facts(_gotcha_facts(options.files))
    return 0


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
