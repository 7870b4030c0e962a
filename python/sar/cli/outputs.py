# SPDX-License-Identifier: GPL-3.0-or-later
"""Checking a command's output files before it does any work."""

from __future__ import annotations

from pathlib import Path

from .. import sar_python


def check_outputs(outputs: list[Path], inputs: list[Path]) -> None:
    """Refuses an output that would replace an input or another output."""
    taken = {path.resolve() for path in inputs}
    for path in outputs:
        if path.resolve() in taken:
            raise ValueError(f"{path}: it is already an input or an output; use another name")
        taken.add(path.resolve())
        if path.suffix.lower() != ".csv":
            sar_python.image_sink(path)  # Refuses a file that could not be written
