# SPDX-License-Identifier: GPL-3.0-or-later
"""The rate of whole flowgraphs, from pulses in host memory to an image in host memory."""

from __future__ import annotations

import resource
import statistics
from collections.abc import Iterator

import numpy as np
from gnuradio import sar
from numpy.typing import NDArray

from . import harness
from .results import Result
from .scenes import Scene


def host_to_host(
    scene: Scene,
    backend: str,
    laps: int = 1,
    runs: int = 3,
    pulses: tuple[NDArray[np.complex64], sar.geometry] | None = None,
    checked: slice = np.s_[:],
    **options: object,
) -> Result:
    """Times a source, the imager and a collector, from the start of the run to its end.

    `pulses` stand in for the scene's profiles, and accuracy is of the `checked` probes.
    """
    store = sar.pulse_store(*(pulses or (scene.profiles, scene.geometry)))
    seconds: list[float] = []
    for _ in range(1 + runs):
        collector = sar.image_collector(reserve=scene.side**2)
        flowgraph = harness.chain(
            sar.pulse_source(store, laps=laps),
            sar.imager(scene.grid, backend=backend, **{"method": "direct", **options}),
            collector,
        )
        seconds += harness.timed(flowgraph.run)[0]
        (image,) = collector.take_images()
        values = image.pixels.ravel()[scene.probes] * scene.pulses
        del flowgraph, collector, image
    result = Result.of(
        scene,
        f"{backend} flowgraph",
        statistics.median(seconds[1:]),
        harness.ser(values[checked], scene.truth("linear")[checked]),
    )
    result.pulses *= laps
    result.gbps *= laps
    return result


def scaling(scene: Scene, backend: str, laps: int) -> Iterator[Result]:
    """The same flowgraph with ten times the pulses, and the process's peak memory after each."""
    before = None
    for factor, runs in ((1, 3), (10, 1)):
        before = host_to_host(scene, backend, laps * factor, runs).beside(before)
        before.more["peak MiB"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        yield before
