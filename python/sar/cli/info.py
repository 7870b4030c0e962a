# SPDX-License-Identifier: GPL-3.0-or-later
"""Describe phase history, a capture, or an image."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from types import ModuleType

from .. import sar_python
from . import arguments
from .describing import describe_grid, describe_origin, describe_size, print_facts
from .inputs import cphd, gotcha, kind_of

IMAGE_SUFFIXES = (".npy", ".tif", ".tiff", ".img", ".slc", ".png")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds this command's arguments."""
    parser.add_argument(
        "files",
        nargs="+",
        type=arguments.path,
        metavar="FILE",
        help="CPHD files, Gotcha .mat files taken as one aperture, captures, "
        "or .npy, GeoTIFF and ENVI images",
    )
    parser.add_argument(
        "--radar",
        type=arguments.path,
        metavar="FILE.yml",
        help="the description of a raw capture",
    )
    cphd.add_selection(parser)


def run(options: argparse.Namespace) -> int:
    """Prints what the files hold."""
    for number, facts in enumerate(_facts(options)):
        if number > 0:
            print()
        print_facts(facts)
    return 0


def _facts(options: argparse.Namespace) -> Iterator[dict[str, object]]:
    def kind(file: Path) -> ModuleType | None:
        return None if file.suffix.lower() in IMAGE_SUFFIXES else kind_of(file, options)

    for module, files in groupby(options.files, kind):
        if module is gotcha:
            yield gotcha.facts(list(files))
        elif module is None:
            yield from map(_image_facts, files)
        else:
            yield from (module.facts(file, options) for file in files)


def _image_facts(file: Path) -> dict[str, object]:
    info = sar_python.load_image_info(file)
    if not info.backend:
        return {
            "file": file,
            "format": "image with no gr-sar description",
            "size": describe_size(info.grid),
        }
    origin = {"origin": describe_origin(info.geodetic_origin)} if info.geodetic_origin else {}
    return {
        "file": file,
        "format": "gr-sar image",
        "grid": describe_grid(info.grid),
        **origin,
        "pulses": f"{info.pulses}, and {info.dropped_pulses} dropped",
        "complete": "yes" if info.complete else "no",
        "carrier": f"{info.carrier / 1e9:.3f} GHz",
        "back end": info.backend,
    }
