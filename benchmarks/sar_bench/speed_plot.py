# SPDX-License-Identifier: GPL-3.0-or-later
"""Draws speed against error from the factorized benchmark's results."""

from __future__ import annotations

import json
from pathlib import Path

from matplotlib.figure import Figure

Points = list[tuple[float, float]]
STYLES = {"linear": "o-", "cubic": "s--", "factorized": "D-", "flowgraph": "D:"}


def _series(file: Path) -> dict[tuple[str, str], Points]:
    """The points of each family (a method, a precision or a peer) and interpolation."""
    series: dict[tuple[str, str], Points] = {}
    for result in json.loads(file.read_text()):
        first, second, *_ = f"{result['what']} -".split()
        key = (f"direct {first}", second) if second in STYLES else (first, "")
        series.setdefault(key, []).append((result["ser_db"], result["gbps"]))
    return series


def plot(picture: Path, files: list[Path]) -> None:
    """One panel for each file of results, under that file's name."""
    figure = Figure(figsize=(2.2 + 4.2 * len(files), 4.8), layout="constrained")
    colours: dict[str, str] = {}
    lines = {}
    for number, file in enumerate(files, 1):
        axes = figure.add_subplot(1, len(files), number)
        for (family, kind), points in _series(file).items():
            (lines[f"{family} {kind}"],) = axes.semilogy(
                *zip(*sorted(points), strict=True),
                STYLES.get(kind or family, "*"),
                color=colours.setdefault(family, f"C{len(colours)}"),
                markersize=4 if (kind or family) in STYLES else 10,
            )
        axes.set(title=file.stem, xlabel="Signal-to-error ratio (dB)", ylabel="Gbp/s")
        axes.grid(which="both", alpha=0.2)
    axes.legend(lines.values(), lines, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    figure.savefig(picture, dpi=100)
