# SPDX-License-Identifier: GPL-3.0-or-later
"""AFRL Gotcha files, taken in order as one aperture."""

from __future__ import annotations

import argparse
from pathlib import Path

import numpy as np

from ... import sar_python
from ...errors import naming
from ...survey import suggest_grid, survey
from ..describing import describe_grid, survey_facts
from ..running import warn
from .opened import Input, grid_source, phase_history

OPTIONS = ("autofocus",)
MISPLACED = "is for Gotcha files; leave it out"


def open_input(options: argparse.Namespace) -> Input:
    """The files' source and its ingest."""
    autofocus = bool(options.autofocus)
    source = sar_python.gotcha_source(options.inputs, autofocus=autofocus)
    geometry = source.geometry()
    if len(geometry) == 0:
        raise ValueError(f"{options.inputs[0]}: it holds no pulses; give another file")
    _warn_of_jumps(geometry)
    center = options.center or (0.0, 0.0, 0.0)
    with naming(grid_source(options)):
        grid = suggest_grid(geometry, shape=options.size, spacing=options.spacing, center=center)
    return phase_history(source, grid, options, " --autofocus" * autofocus)


def _warn_of_jumps(geometry: sar_python.geometry) -> None:
    steps = np.linalg.norm(np.diff([each.tx for each in geometry.pulses], axis=0), axis=-1)
    if len(steps) > 2 and steps.max() > 10 * np.median(steps):
        warn(
            f"the track jumps {steps.max():.0f} m after pulse {steps.argmax()}, which raises "
            "sidelobes; give each file once, in order, with none missing"
        )


def facts(files: list[Path]) -> dict[str, object]:
    """What gr_sar info says of the aperture."""
    geometry = sar_python.gotcha_source(files).geometry()
    found: dict[str, object] = {
        "format": "AFRL Gotcha phase history",
        "pulses": f"{len(geometry)}, of {geometry.collection.samples} frequency samples",
    }
    if len(geometry) == 0:
        return found
    return (
        found
        | survey_facts(survey(geometry))
        | {"default grid": describe_grid(suggest_grid(geometry))}
    )
