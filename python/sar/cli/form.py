# SPDX-License-Identifier: GPL-3.0-or-later
"""Focus phase history, or a radio's capture, into an image."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from .. import sar_python
from ..errors import naming
from ..sar_python import CHOICES
from . import arguments, partial
from .describing import describe_grid, print_done
from .inputs import cphd, open_input
from .inputs.opened import grid_source
from .outputs import check_names
from .running import INTERRUPTED, Stopped, catching_signals, run_chain, warn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds this command's arguments."""
    add = parser.add_argument
    add(
        "inputs",
        nargs="+",
        type=arguments.path,
        metavar="INPUT",
        help="one CPHD file, Gotcha .mat files in order, or with --radar one capture",
    )
    add(
        "-o",
        "--output",
        action="append",
        type=arguments.path,
        metavar="OUT",
        help="NAME.png, NAME.tif (GeoTIFF), NAME.img (ENVI), or NAME.npy with its sidecar "
        "NAME.json; may be repeated (default: the first input's name with .png, in this folder)",
    )
    add("--db", action="store_true", help="write GeoTIFF and ENVI as dB for a GIS, not as complex")
    add("--resume", action="store_true", help="continue the image that Ctrl-C saved")

    cphd.add_selection(parser)

    add = parser.add_argument_group("captures").add_argument
    add("--radar", type=arguments.path, metavar="FILE.yml", help="the radar's description")
    add("--track", type=arguments.path, metavar="FILE", help="a table, NMEA log or GPX file")
    add(
        "--track-columns",
        type=arguments.columns,
        metavar="MAP",
        help="names or numbers from 1, as in time=2,x=7,y=9,z=8",
    )
    add("--pulse-times", type=arguments.path, metavar="FILE", help="a table of one time a pulse")

    add = parser.add_argument_group(
        "grid", "What is left out comes from the radar's description, or else from the data."
    ).add_argument
    add("--size", type=arguments.size, metavar="WxH", help="in pixels")
    add("--spacing", type=arguments.positive, metavar="M", help="metres between pixels")
    add("--center", type=arguments.point, metavar="X,Y[,Z]", help="metres east, north and up")
    cphd.add_area(parser)

    add = parser.add_argument_group("processing").add_argument
    add(
        "--window",
        choices=CHOICES["window"],
        help="lowers sidelobes (default: taylor, or with --radar the description's)",
    )
    add(
        "--aperture-window",
        choices=CHOICES["window"],
        help="across the pulses (default: as --window, or with --radar the description's)",
    )
    add(
        "--interp",
        choices=CHOICES["interpolation"],
        default="linear",
        help="between range bins (default: linear)",
    )
    add(
        "--oversampling",
        type=arguments.between(1, 64),
        default=8.0,
        metavar="N",
        help="range bins a resolution cell (default: 8)",
    )
    add(
        "--autofocus",
        action="store_true",
        default=None,
        help="apply the corrections in Gotcha files",
    )
    add(
        "--precision",
        choices=CHOICES["precision"],
        default="auto",
        help="of the range arithmetic (default: auto)",
    )
    add(
        "--method",
        choices=CHOICES["method"],
        default="direct",
        help="factorized is faster for large images, and interpolates cubically (default: direct)",
    )
    add(
        "--error-goal",
        type=arguments.between(20, 70),
        metavar="DB",
        help="the signal-to-error ratio that --method factorized keeps (default: 50)",
    )
    arguments.add_backend(parser)


def run(options: argparse.Namespace) -> int:
    """Builds and runs the flowgraph."""
    outputs = _outputs(options)
    sinks = [
        # --db is for maps: a .npy file stays complex.
        sar_python.image_sink(output, db=options.db and output.suffix.lower() != ".npy")
        for output in outputs
    ]
    method = _method(options)
    opened = open_input(options)
    settings = f"--interp {options.interp} --oversampling {options.oversampling:g} "
    if options.method != "direct":
        settings += f"--method {options.method} --error-goal {method['error_goal']:g} "
    settings += opened.settings
    with naming(grid_source(options)):
        accumulator = sar_python.backprojector(
            opened.grid,
            backend=options.backend,
            precision=options.precision,
            interpolation=options.interp,
            oversampling=options.oversampling,
            beamwidth=opened.beamwidth,
            **method,
        )
    if options.resume:
        accumulator.resume_from(partial.load(outputs, settings))
    elif earlier := partial.waiting(outputs, settings):
        warn(f"starting again, though {earlier[0]} holds {earlier[1]} pulses; --resume uses them")

    stages = [*opened.stages, accumulator]
    try:
        seconds = run_chain(stages, sinks, opened.progress(accumulator), opened.subject)
    except Stopped:
        _save_partial(accumulator, outputs, settings)
        return INTERRUPTED
    print_done(f"{accumulator.pulses()} pulses", seconds, accumulator.backend(), outputs)
    print(describe_grid(opened.grid))
    if options.resume:
        partial.discard(outputs)
    return 0


def _save_partial(
    accumulator: sar_python.backprojector, outputs: list[Path], settings: str
) -> None:
    with catching_signals(lambda: print("gr_sar: saving the image so far", file=sys.stderr)):
        image = accumulator.image_so_far()
        image.info.settings = settings
        place, pulses = partial.save(image, outputs)
    print(
        f"gr_sar: interrupted; {place} holds the first {pulses} pulses. "
        "Run the same command with --resume to finish it.",
        file=sys.stderr,
    )


def _method(options: argparse.Namespace) -> dict[str, object]:
    if options.method == "direct":
        if options.error_goal is not None:
            raise ValueError("--error-goal is for --method factorized; add that, or leave it out")
        return {}
    if options.precision != "auto":
        raise ValueError("--method factorized needs --precision auto; leave one of them out")
    return {"method": options.method, "error_goal": options.error_goal or 50.0}


def _outputs(options: argparse.Namespace) -> list[Path]:
    outputs: list[Path] = options.output or [Path(f"{options.inputs[0].stem}.png")]
    if options.db and all(output.suffix.lower() in (".npy", ".png") for output in outputs):
        raise ValueError("--db is for GeoTIFF and ENVI; add -o NAME.tif, or leave it out")
    check_names(outputs, [file for file in (*options.inputs, options.dem) if file])
    return outputs
