# SPDX-License-Identifier: GPL-3.0-or-later
"""Measures backprojections (pixels times pulses) a second, beside the error in dB."""

from __future__ import annotations

import argparse
import importlib
import sys
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

from gnuradio import gr

from . import flowgraphs, harness, kernels
from .results import HEADING, Result, table_row
from .scenes import SCENES

USUAL_SCENES = ["satellite", "satellite-fine", "airborne", "drone"]
# Each is a module with a main() of its own.
OTHER_BENCHMARKS = ("live", "factorized", "cphd", "resample", "susan")


def parse() -> argparse.Namespace:
    """The command line."""
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description=__doc__,
        epilog=f"The other benchmarks: ./dev bench {{{','.join(OTHER_BENCHMARKS)}}} --help",
    )
    add = parser.add_argument
    add(
        "scenes",
        nargs="*",
        metavar="SCENE",
        help=f"of {', '.join(SCENES)} (default: the first four)",
    )
    harness.add_backend(parser, "cpu cuts the scenes down to 1024² pixels and 512 pulses")
    add("--precision", default="auto", metavar="LIST", help="for example auto,mixed,float_float")
    add("--interp", choices=("linear", "cubic"), default="linear")
    add(
        "--block-pulses", type=int, default=0, metavar="N", help="for our kernels (default: chosen)"
    )
    add("--flowgraph", action="store_true", help="also time a flowgraph from host to host")
    add("--scaling", action="store_true", help="instead, time a flowgraph at two lengths")
    add("--peer", metavar="COMMAND", help="run COMMAND FOLDER on each exported scene, and compare")
    add("--export", type=Path, metavar="DIR", help="only write each scene to DIR/SCENE")
    harness.add_json(parser)
    options = parser.parse_args()
    if unknown := [name for name in options.scenes if name not in SCENES]:
        parser.error(f"there is no scene '{unknown[0]}'; use {', '.join(SCENES)}")
    return options


def measure(name: str, options: argparse.Namespace) -> Iterator[Result]:
    """Everything that was asked for, on one scene."""
    on_gpu = options.backend == "cuda"
    scene = replace(SCENES[name]) if on_gpu else SCENES[name].cut_down(1024, 512)
    if options.scaling:
        yield from flowgraphs.scaling(scene, options.backend, laps=20 if on_gpu else 2)
        return
    time_kernels = kernels.on_cuda if on_gpu else kernels.on_cpu
    precisions = options.precision.split(",")
    results = list(
        time_kernels(scene, precisions, options.interp, options.peer, options.block_pulses)
    )
    yield from results
    if options.flowgraph:
        yield flowgraphs.host_to_host(scene, options.backend).beside(results[-1])


def main() -> None:
    """Prints the table as it is measured."""
    options = parse()
    names = options.scenes or USUAL_SCENES
    if options.export:
        for name in names:
            replace(SCENES[name]).export(options.export / name)
            print(options.export / name)
        return
    results = []
    print(HEADING)
    for result in (result for name in names for result in measure(name, options)):
        print(table_row(result), flush=True)
        results.append(asdict(result))
    harness.write_json(options.json, results)


gr.logging().set_default_level(gr.log_levels.warn)
if sys.argv[1:2] and sys.argv[1] in OTHER_BENCHMARKS:
    importlib.import_module(f"sar_bench.{sys.argv[1]}").main(sys.argv[2:])
else:
    main()
