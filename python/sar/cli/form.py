# SPDX-License-Identifier: GPL-3.0-or-later
"""Focus phase history into an image."""

from __future__ import annotations

import argparse
import sys

from .. import sar_python
from ..survey import suggest_grid
from . import arguments, partial
from .describing import describe_grid
from .running import INTERRUPTED, catching_signals, form_image

WINDOWS = ("none", "taylor", "hann", "hamming", "kaiser")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds this command's arguments."""
    add = parser.add_argument
    add(
        "inputs",
        nargs="+",
        type=arguments.path,
        metavar="INPUT",
        help="Gotcha .mat files, in order",
    )
    add(
        "-o",
        "--output",
        required=True,
        action="append",
        type=arguments.path,
        metavar="OUT",
        help="NAME.png, or NAME.npy with its sidecar NAME.json; may be repeated",
    )
    add("--resume", action="store_true", help="continue the image that Ctrl-C saved")

    add = parser.add_argument_group(
        "grid", "What is left out is chosen from the data."
    ).add_argument
    add("--size", type=arguments.size, metavar="WxH", help="in pixels")
    add("--spacing", type=arguments.positive, metavar="M", help="metres between pixels")
    add(
        "--center",
        type=arguments.point,
        default=(0.0, 0.0, 0.0),
        metavar="X,Y[,Z]",
        help="metres east, north and up of the scene's centre",
    )

    add = parser.add_argument_group("processing").add_argument
    add("--window", choices=WINDOWS, default="taylor", help="lowers sidelobes (default: taylor)")
    add("--aperture-window", choices=WINDOWS, help="across the pulses (default: as --window)")
    add(
        "--interp",
        choices=("linear", "cubic"),
        default="linear",
        help="between range bins (default: linear)",
    )
    add(
        "--oversampling",
        type=arguments.positive,
        default=8.0,
        metavar="N",
        help="range bins a resolution cell (default: 8)",
    )
    add("--autofocus", action="store_true", help="apply the corrections in Gotcha files")
    add(
        "--precision",
        choices=("auto", "double", "mixed", "float_float", "float"),
        default="auto",
        help="of the range arithmetic (default: auto)",
    )
    add("--method", choices=("direct",), default="direct", help="of backprojection")
    arguments.add_backend(parser)


def run(options: argparse.Namespace) -> int:
    """Builds and runs the flowgraph."""
    aperture_window = options.aperture_window or options.window
    settings = (
        f"--window {options.window} --aperture-window {aperture_window} --interp {options.interp} "
        f"--oversampling {options.oversampling:g}{' --autofocus' if options.autofocus else ''}"
    )
    source = sar_python.gotcha_source(options.inputs, autofocus=options.autofocus)
    if len(source.geometry()) == 0:
        raise ValueError(f"{options.inputs[0]}: it holds no pulses; give another file")
    grid = suggest_grid(
        source.geometry(), shape=options.size, spacing=options.spacing, center=options.center
    )
    ingest = sar_python.range_ingest(
        window=options.window, aperture_window=aperture_window, backend=options.backend
    )
    accumulator = sar_python.backprojector(
        grid,
        backend=options.backend,
        precision=options.precision,
        interpolation=options.interp,
        oversampling=options.oversampling,
    )
    if options.resume:
        accumulator.resume_from(partial.load(options.output, settings))

    if form_image(source, ingest, accumulator, options.output):
        print(describe_grid(grid))
        if options.resume:
            partial.discard(options.output)
        return 0

    with catching_signals(lambda: print("gr_sar: saving the image so far", file=sys.stderr)):
        image = accumulator.image_so_far()
        image.info.settings = settings
        place = partial.save(image, options.output)
    print(
        f"gr_sar: interrupted; {place} holds {image.info.pulses} of {len(source.geometry())} "
        "pulses. Run the same command with --resume to finish it.",
        file=sys.stderr,
    )
    return INTERRUPTED
