# SPDX-License-Identifier: GPL-3.0-or-later
"""Describe phase history, a capture, or an image."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from types import ModuleType
from typing import Any

from .. import option_values, sar_python
from ..forming.inputs import cphd, gotcha, kind_of
from ..forming.options import Options
from . import arguments, facts, inputs
from .describing import describe_grid, describe_origin, describe_size, print_facts

IMAGE_SUFFIXES = (".npy", ".tif", ".tiff", ".img", ".slc", ".png", ".vrt")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds this command's arguments."""
    parser.add_argument(
        "files",
        nargs="+",
        type=option_values.path,
        metavar="FILE",
        help="CPHD files, Gotcha .mat files taken as one aperture, captures, " "or images",
    )
    parser.add_argument(
        "--radar",
        type=option_values.path,
        metavar="FILE.yml",
        help="the description of a raw capture",
    )
    arguments.add_band(parser)
    inputs.add_selection(parser)


def run(options: argparse.Namespace) -> int:
    """Prints what the files hold."""
    chosen = {name: getattr(options, name) for name in ("radar", *cphd.SELECTION)}
    parts = dict(zip(options.files, arguments.choices_in(options.files, options), strict=True))
    for number, found in enumerate(_facts(Options(options.files, [], **chosen), parts)):
        if number > 0:
            print()
        print_facts(found)
    return 0


def _facts(options: Options, parts: dict[Path, dict[str, Any]]) -> Iterator[dict[str, object]]:
    def kind(file: Path) -> ModuleType | None:
        is_layered = parts[file]["layer"] or file.suffix.lower() in arguments.LAYERED_SUFFIXES
        is_image = file.suffix.lower() in IMAGE_SUFFIXES or (is_layered and not options.radar)
        return None if is_image else kind_of(file, options)

    for module, files in groupby(options.inputs, kind):
        if module is gotcha:
            yield facts.gotcha_facts(list(files))
        elif module is None:
            yield from (_image_facts(file, parts[file]) for file in files)
        else:
            describe = facts.cphd_facts if module is cphd else facts.capture_facts
            yield from (describe(file, options) for file in files)


def _image_facts(file: Path, part: dict[str, Any]) -> dict[str, object]:
    info = sar_python.load_image_info(file, **part)
    if not info.backend:
        return {
            "file": file,
            "format": "image with no gr-sar description",
            "size": describe_size(info.grid),
            **({} if info.complete else {"complete": "no"}),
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
        **({"method": info.method} if info.method else {}),
    }
