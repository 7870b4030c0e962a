# SPDX-License-Identifier: GPL-3.0-or-later
"""Putting results into words."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping

import numpy as np

from .. import sar_python


def describe_point(point: Iterable[float], places: int = 3) -> str:
    """(x, y, z) to the given decimal places."""
    return "(" + ", ".join(f"{round(value, places) + 0.0:.12g}" for value in point) + ")"


def describe_grid(grid: sar_python.grid) -> str:
    """Its size, spacing and centre."""
    rows, cols = grid.shape
    centre = np.add(grid.origin, np.dot((rows // 2, cols // 2), (grid.row_step, grid.col_step)))
    across, down = (f"{math.hypot(*step):g}" for step in (grid.col_step, grid.row_step))
    spacing = across if across == down else f"{across} by {down}"
    return f"{cols}x{rows} pixels of {spacing} m, centred on {describe_point(centre)}"


def print_facts(facts: Mapping[str, object]) -> None:
    """Prints two aligned columns."""
    width = max(map(len, facts))
    for name, value in facts.items():
        print(f"{name:<{width}}  {value}")
