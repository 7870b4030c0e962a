# SPDX-License-Identifier: GPL-3.0-or-later
"""Running a flowgraph from the command line: progress, Ctrl-C, failure and the summary."""

from __future__ import annotations

import contextlib
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from gnuradio import gr

from .. import sar_python

INTERRUPTED = 130


def form_image(
    source: sar_python.source_block,
    ingest: sar_python.range_ingest,
    accumulator: sar_python.backprojector,
    outputs: Sequence[Path],
) -> bool:
    """Runs the chain into the output files. Returns False if a signal stopped it first."""
    sinks = [sar_python.image_sink(output) for output in outputs]
    flowgraph = gr.top_block("gr_sar", catch_exceptions=True)
    flowgraph.connect(source, ingest, accumulator)
    for sink in sinks:
        flowgraph.connect(accumulator, sink)

    started = time.perf_counter()
    with _progress_bar(len(source.geometry())) as show:
        _run(flowgraph, lambda: show(accumulator.pulses()))
    seconds = time.perf_counter() - started

    blocks = [source, ingest, accumulator, *sinks]
    for warning in (warning for block in blocks for warning in block.warnings()):
        print(f"gr_sar: warning: {warning}", file=sys.stderr)
    if causes := [cause for block in blocks if (cause := block.failure())]:
        raise RuntimeError(causes[0])
    if not all(sink.saved() for sink in sinks):
        return False
    print(
        f"{accumulator.pulses()} pulses in {seconds:.2f} s on the {accumulator.backend()} "
        f"back end: {', '.join(map(str, outputs))}"
    )
    return True


@contextlib.contextmanager
def catching_signals(handler: Callable[[], object]) -> Iterator[None]:
    """Calls the handler for Ctrl-C and for a polite kill, instead of raising or dying."""
    numbers = (signal.SIGINT, signal.SIGTERM)
    previous = [signal.signal(number, lambda *_: handler()) for number in numbers]
    try:
        yield
    finally:
        for number, before in zip(numbers, previous, strict=True):
            signal.signal(number, before)


def _run(flowgraph: gr.top_block, tick: Callable[[], None]) -> None:
    signalled: list[bool] = []
    with catching_signals(lambda: signalled.append(True)):
        flowgraph.start()
        waiter = threading.Thread(target=flowgraph.wait)
        waiter.start()
        while waiter.is_alive():
            waiter.join(0.05)
            tick()
            if signalled:
                signalled.clear()
                flowgraph.stop()


@contextlib.contextmanager
def _progress_bar(pulses: int) -> Iterator[Callable[[int], None]]:
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    try:
        from tqdm import tqdm
    except ImportError:
        print("gr_sar: install python3-tqdm to see progress", file=sys.stderr)
        yield lambda done: None
        return
    with tqdm(total=pulses, unit=" pulses", leave=False) as bar:
        yield lambda done: bar.update(done - bar.n)
