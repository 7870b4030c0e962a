# SPDX-License-Identifier: GPL-3.0-or-later
"""What every kind of input becomes."""

from __future__ import annotations

import argparse
import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from gnuradio import gr

from ... import sar_python
from ..running import Progress


@dataclass(frozen=True)
class Input:
    """A chain of blocks, and what forming its image takes."""

    stages: list[gr.basic_block]
    progress: Callable[[sar_python.backprojector], Progress]
    grid: sar_python.grid
    settings: str  #: Whatever changes the profiles, for --resume to compare
    beamwidth: float = 360.0
    subject: str = ""  #: Names the file, for the stages that do not know it


def fingerprint(files: Iterable[Path]) -> str:
    """Tells one recording from another by its size and some pieces, whatever its name."""
    digest = hashlib.sha256()
    for file in files:
        with file.open("rb") as opened:
            size = opened.seek(0, 2)
            digest.update(str(size).encode())
            for piece in range(16):
                opened.seek(size * piece // 16)
                digest.update(opened.read(1 << 14))
    return digest.hexdigest()[:12]


def grid_source(options: argparse.Namespace) -> str:
    """The file and options that the grid comes from, for an error about it."""
    given = [f"--{name}" for name in ("size", "extent", "spacing") if getattr(options, name)]
    return " with ".join(filter(None, (str(options.radar or options.inputs[0]), ", ".join(given))))


def phase_history(
    source: sar_python.source_block,
    grid: sar_python.grid,
    options: argparse.Namespace,
    settings: str,
    subject: str = "",
) -> Input:
    """A source whose pulses need only range_ingest."""
    window = options.window or "taylor"
    aperture_window = options.aperture_window or window
    ingest = sar_python.range_ingest(
        window=window, aperture_window=aperture_window, backend=options.backend
    )
    pulses = len(source.geometry())
    return Input(
        [source, ingest],
        lambda accumulator: Progress(accumulator.pulses, pulses, "pulses"),
        grid,
        f"--window {window} --aperture-window {aperture_window}{settings}, "
        f"input {fingerprint(options.inputs)}",
        subject=subject,
    )
