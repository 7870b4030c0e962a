# SPDX-License-Identifier: GPL-3.0-or-later
"""The rate of whole flowgraphs, from pulses in host memory to an image in host memory."""

from __future__ import annotations

import resource
import statistics
from collections.abc import Iterator

from gnuradio import sar

from . import harness
from .results import Result
from .scenes import Scene


def host_to_host(
    scene: Scene, backend: str, laps: int = 1, runs: int = 3, ingest: bool = True, **options: object
) -> Result:
    """Times source, any ingest, backprojector and collector, from start to end of the run."""
    seconds: list[float] = []
    for _ in range(runs):
        collector = sar.image_collector(reserve=scene.side**2)
        flowgraph = harness.chain(
            sar.pulse_source(scene.profiles, scene.geometry, laps=laps),
            *([sar.range_ingest(backend=backend)] if ingest else []),
            sar.backprojector(scene.grid, backend=backend, **options),
            collector,
        )
        seconds += harness.timed(flowgraph.run)[0]
        (image,) = collector.take_images()
        values = image.pixels.ravel()[scene.probes] * scene.pulses
        del flowgraph, collector, image
    result = Result.of(
        scene,
        f"{backend} flowgraph",
        statistics.median(seconds),
        harness.ser(values, scene.truth("linear")),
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
