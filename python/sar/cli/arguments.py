# SPDX-License-Identifier: GPL-3.0-or-later
"""The parser, and the arguments that several commands have."""

from __future__ import annotations

import argparse
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from ..option_values import count, whole
from ..sar_python import CHOICES

LAYERED_SUFFIXES = (".h5", ".hdf5", ".he5", ".hdf", ".nc", ".nc4")


class Parser(argparse.ArgumentParser):
    """A parser whose errors are one line, and whose values may start with a minus sign."""

    def __init__(self, **settings: Any) -> None:
        # An abbreviation that works today would break when a later option shares it.
        super().__init__(allow_abbrev=False, **settings)
        self._negative_number_matcher = re.compile(r"-\.?\d")

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message} (see {self.prog} --help)\n")


def add_backend(
    parser: argparse.ArgumentParser, automatic: str = "uses CUDA where a GPU works"
) -> None:
    """Adds --backend."""
    parser.add_argument(
        "--backend",
        choices=CHOICES["backend"],
        default="auto",
        help=f"auto {automatic} (default: auto)",
    )


def add_device(parser: argparse.ArgumentParser) -> None:
    """Adds --device."""
    parser.add_argument(
        "--device", type=whole, default=0, metavar="N", help="which GPU, from 0 (default: 0)"
    )


def add_band(parser: argparse.ArgumentParser) -> None:
    """Adds --band and --layer, which choose an image from a file that holds several."""
    add = parser.add_argument
    add("--band", type=count, default=1, metavar="N", help="of a raster with several (default: 1)")
    add(
        "--layer",
        type=os.fsencode,
        default="",
        metavar="NAME",
        help="the dataset in an HDF5 or NetCDF file",
    )


def choices_in(files: Sequence[Path], options: argparse.Namespace) -> list[dict[str, Any]]:
    """--band and --layer for each file. If only some can hold layers, the layer is for those."""
    layered = [file.suffix.lower() in LAYERED_SUFFIXES for file in files]
    return [
        {"band": options.band, "layer": options.layer if is_so or not any(layered) else ""}
        for is_so in layered
    ]
