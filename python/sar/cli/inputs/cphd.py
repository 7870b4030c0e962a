# SPDX-License-Identifier: GPL-3.0-or-later
"""One channel of a CPHD file."""

from __future__ import annotations

import argparse
import math
from pathlib import Path

from ... import sar_python
from ...cphd.area import choose_area, cphd_grid, image_area
from ...errors import naming
from ...survey import survey
from .. import arguments
from ..describing import (
    describe_bytes,
    describe_grid,
    describe_origin,
    describe_place,
    survey_facts,
)
from ..running import warn
from .opened import Input, grid_source, phase_history

SELECTION = ("channel", "phase_sign", "pulses", "stride", "aperture_angle")
SURFACE = ("center_llh", "height", "dem", "dem_datum", "map_tolerance")
OPTIONS = (*SELECTION, *SURFACE, "extent")
MISPLACED = "is for CPHD files; leave it out"
BYTES_A_PIXEL = 24  # The sum, the copy that is saved, and the ground's height


def add_selection(parser: argparse.ArgumentParser) -> None:
    """Adds the arguments that say what to read."""
    add = parser.add_argument_group("CPHD files").add_argument
    add("--channel", metavar="ID", help="as gr_sar info lists them (default: the file's choice)")
    add(
        "--phase-sign",
        type=int,
        choices=(-1, 1),
        help="in place of the file's SGN; the wrong one mirrors the image through its centre",
    )
    add(
        "--pulses",
        type=arguments.index_range,
        metavar="FIRST:END",
        help="the file's vectors from FIRST, counting from 0, up to but not including END",
    )
    add("--stride", type=arguments.count, metavar="N", help="every Nth of those")
    add(
        "--aperture-angle",
        type=arguments.positive,
        metavar="DEG",
        help="so much azimuth about the middle of those",
    )


def add_area(parser: argparse.ArgumentParser) -> None:
    """Adds the arguments that place the image on the Earth."""
    add = parser.add_argument_group(
        "area of a CPHD file",
        "By default, the file's image area at the height of its reference point. "
        "Heights are metres above the WGS 84 ellipsoid.",
    ).add_argument
    add(
        "--center-llh",
        type=arguments.place,
        metavar="LAT,LON[,H]",
        help="degrees north and east, and height",
    )
    add("--extent", type=arguments.extent, metavar="WxH", help="metres east and north")
    add("--height", type=arguments.number, metavar="M", help="of level ground, or above the DEM")
    add("--dem", type=arguments.path, metavar="FILE", help="a raster of heights that GDAL reads")
    add(
        "--dem-datum",
        choices=sar_python.CHOICES["vertical_datum"],
        help="what the DEM's heights are above; egm96 is sea level (default: ellipsoid)",
    )
    add(
        "--map-tolerance",
        type=arguments.positive,
        metavar="PIXELS",
        help="how far relief may shift the map before a slower kernel is used (default: 0.1)",
    )


def open_input(options: argparse.Namespace) -> Input:
    """The channel's source and its ingest."""
    file, *others = options.inputs
    if others:
        raise ValueError(f"{others[0]}: a CPHD file is a whole aperture; give one at a time")
    source = _open_source(file, options)
    with naming(grid_source(options)):
        grid = cphd_grid(
            source,
            shape=options.size,
            spacing=options.spacing,
            extent=options.extent,
            center=options.center,
            center_llh=options.center_llh,
            height=options.height,
            dem=options.dem,
            dem_datum=options.dem_datum,
            tolerance=options.map_tolerance,
        )
        _warn_of_ghosts(source, options.stride or 1)
    given = {option: getattr(options, option) for option in (*SELECTION, *SURFACE)}
    settings = "".join(
        f" --{option.replace('_', '-')} {value}"
        for option, value in given.items()
        if value is not None
    )
    return phase_history(source, grid, options, settings, f"{file}: ")


def facts(file: Path, options: argparse.Namespace) -> dict[str, object]:
    """What gr_sar info says of the file, and of the vectors that the options choose."""
    source = _open_source(file, options)
    info, channel, geometry = source.info(), source.channel(), source.geometry()
    domain = "FX" if info.domain == "frequency" else "TOA"
    found: dict[str, object] = {
        "file": f"{file} ({describe_bytes(file.stat().st_size)})",
        "format": f"CPHD {info.version}, {domain} domain, {info.sample_format} samples, "
        f"SGN {info.phase_sign:+d}",
        "collection": ", ".join(filter(None, (info.collector, info.mode, info.start_time))),
        "channels": "\n".join(map(_describe_channel, info.channels)),
        "pulses": f"{len(geometry)} of channel {channel.id}"
        + (f", and {source.skipped_vectors()} unusable" if source.skipped_vectors() else ""),
    }
    with naming(file):
        area, whole = choose_area(source), image_area(source)
        seen, plane = survey(geometry, area.center), area.plane()
    pixels = math.prod(area.shape)
    return (
        found
        | survey_facts(seen)
        | {
            "origin": describe_origin(geometry.collection.geodetic_origin),
            "footprint": "\n".join(map(describe_place, channel.footprint)),
            "image area": "{:.0f} m east by {:.0f} m north".format(*whole.extent),
            "default grid": describe_grid(plane),
            "memory": f"{describe_bytes(BYTES_A_PIXEL * pixels)} for that grid and one output, "
            "and under 1 GB besides",
            "work": f"{pixels * len(geometry) / 1e9:,.3f} billion backprojections",
        }
    )


def _open_source(file: Path, options: argparse.Namespace) -> sar_python.cphd_source:
    first, end = options.pulses or (0, None)
    return sar_python.cphd_source(
        file,
        channel=options.channel,
        phase_sign=options.phase_sign,
        first_vector=first,
        end_vector=end,
        stride=options.stride or 1,
        aperture_angle=options.aperture_angle,
    )


def _describe_channel(channel: sar_python.cphd_channel) -> str:
    polarization = f", polarization {channel.polarization}" if channel.polarization else ""
    return f"{channel.id}: {channel.vectors} vectors of {channel.samples} samples{polarization}"


def _warn_of_ghosts(source: sar_python.cphd_source, stride: int) -> None:
    mode = source.info().mode
    if stride == 1 and "STRIPMAP" not in mode.upper():
        return
    whole = image_area(source)
    period = survey(source.geometry(), whole.center).cross_period
    if period < max(whole.extent):
        remedy = "use a smaller --stride" if stride > 1 else "choose the --pulses that light it"
        warn(f"the scene repeats every {period:.0f} m across range, and may show ghosts; {remedy}")
