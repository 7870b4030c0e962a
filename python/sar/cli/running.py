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
from typing import NamedTuple

from gnuradio import gr

from .. import sar_python

INTERRUPTED = 130


class Progress(NamedTuple):
    """How to ask how far a run has got, and how far it has to go."""

    done: Callable[[], int]
    total: int
    unit: str


def form_image(
    stages: Sequence[gr.basic_block],
    accumulator: sar_python.backprojector,
    outputs: Sequence[Path],
    progress: Progress,
    subject: str = "",
    db: bool = False,
) -> bool:
    """Runs the chain into the output files. Returns False if a signal stopped it first.

    `subject` is as for check_blocks(). `db` is for maps: a .npy file stays complex.
    """
    sinks = [
        sar_python.image_sink(output, db=db and output.suffix.lower() != ".npy")
        for output in outputs
    ]
    flowgraph = gr.top_block("gr_sar", catch_exceptions=True)
    flowgraph.connect(*stages, accumulator)
    for sink in sinks:
        flowgraph.connect(accumulator, sink)

    seconds = run_flowgraph(flowgraph, progress)

    check_blocks(stages[0], [*stages[1:], accumulator], sinks, subject)
    if not all(sink.saved() for sink in sinks):
        return False
    print(
        f"{accumulator.pulses()} pulses in {seconds:.2f} s on the {accumulator.backend()} "
        f"back end: {', '.join(map(str, outputs))}"
    )
    return True


def run_flowgraph(flowgraph: gr.top_block, progress: Progress) -> float:
    """Runs it to its end or until a signal, and returns the seconds that took."""
    started = time.perf_counter()
    with _progress_bar(progress) as show:
        _run(flowgraph, lambda: show(progress.done()))
    return time.perf_counter() - started


def check_blocks(
    source: gr.basic_block,
    workers: Sequence[gr.basic_block],
    sinks: Sequence[gr.basic_block],
    subject: str,
) -> None:
    """After a run, raises the first failure, or else prints the warnings.

    The workers do not know the input's name, so `subject` goes before what they say.
    """
    blocks = [("", source), *((subject, each) for each in workers), *(("", each) for each in sinks)]
    if causes := [prefix + cause for prefix, block in blocks if (cause := block.failure())]:
        raise RuntimeError(causes[0])
    for prefix, block in blocks:
        for warning in block.warnings():
            warn(prefix + warning)


def warn(message: object, *_: object, **__: object) -> None:
    """Prints a warning as one line. It can stand in for warnings.showwarning."""
    print(f"gr_sar: warning: {message}", file=sys.stderr)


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
def _progress_bar(progress: Progress) -> Iterator[Callable[[int], None]]:
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    try:
        from tqdm import tqdm
    except ImportError:
        print("gr_sar: install python3-tqdm to see progress", file=sys.stderr)
        yield lambda done: None
        return
    scaled = progress.total >= 100_000
    with tqdm(
        total=progress.total, unit=f" {progress.unit}", unit_scale=scaled, leave=False
    ) as bar:
        yield lambda done: bar.update(done - bar.n)
