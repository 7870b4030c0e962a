# SPDX-License-Identifier: GPL-3.0-or-later
"""Checking the names of a command's output files before it does any work."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path


def check_names(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuses an output that would replace an input or another output, or is only a pattern."""
    taken = {path.resolve() for path in inputs}
    for path in outputs:
        if "{frame}" in path.name:
            raise ValueError(f"{path}: this command gives one image; leave out {{frame}}")
        if path.resolve() in taken:
            raise ValueError(f"{path}: it is already an input or an output; use another name")
        taken.add(path.resolve())
