# SPDX-License-Identifier: GPL-3.0-or-later
"""Jobs on Dask distributed, which runs a dead worker's job again on another."""

from __future__ import annotations

import contextlib
import logging
import pickle
import queue
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..extras import extra
from .local_workers import LOOPBACK, LocalWorkers, environments
from .pool import Pool

CONNECT_SECONDS = 10
PATIENCE_SECONDS = 60  #: With no worker at all
TICK_SECONDS = 0.1

_one_job = threading.Lock()  # A job has all of its worker's cores, GPU and warnings.


@dataclass(frozen=True)
class DaskPool(Pool):
    """Runs one job at a time on each worker."""

    client: Any = None
    local: LocalWorkers | None = None
    started: int = 0  #: How many local workers there are

    is_cluster = True

    def size(self) -> int:
        """For a cluster that is joined, the workers that it has now. It waits for the first."""
        if self.local:
            self.local.replace_dead()
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (count := self._count_workers()):
            if time.monotonic() > deadline:
                raise RuntimeError(
                    f"the cluster has had no worker for {PATIENCE_SECONDS} s; start some with "
                    f"'dask worker {self.client.scheduler.address}'"
                )
            time.sleep(TICK_SECONDS)
            if self.local:
                self.local.replace_dead()
        return self.started or count

    def path(self, path: Path) -> Path:
        """Only local workers share the present folder."""
        return path if self.local else path.absolute()

    def run(self, jobs: Sequence[Callable[[], Any]]) -> Iterator[tuple[int, Any]]:
        """Jobs are given out as workers fall free, so that a death is held against only one."""
        killed_worker = _distributed().KilledWorker
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        running: dict[Any, int] = {}
        given = 0
        try:
            while given < len(jobs) or running:
                self.size()
                free = self._count_workers() - len(running)
                for index in range(given, min(given + free, len(jobs))):
                    # As bytes, so that a job's files are opened on its own thread.
                    future = self.client.submit(_work, pickle.dumps(jobs[index]), pure=False)
                    future.add_done_callback(finished.put)
                    running[future], given = index, index + 1
                try:
                    future = finished.get(timeout=TICK_SECONDS)
                except queue.Empty:
                    continue
                if future.cancelled():
                    raise RuntimeError("the cluster's scheduler has gone, or has cancelled a job")
                try:
                    result, notes = future.result(timeout=PATIENCE_SECONDS)
                except killed_worker:
                    cause = "it ended every worker that tried it, which may have run out of memory"
                    result, notes = RuntimeError(cause), []
                except _distributed().TimeoutError:  # Its worker died while it held the result.
                    future.add_done_callback(finished.put)
                    continue
                for note in notes:
                    warnings.warn(note, RuntimeWarning, stacklevel=2)
                index = running.pop(future)
                future.release()
                yield index, result
        finally:
            for future in running:
                future.release()

    def _count_workers(self) -> int:
        if self.client.status != "running":
            raise RuntimeError("the cluster's scheduler has gone")
        return len(self.client.nthreads())


def _work(pickled: bytes) -> tuple[Any, list[str]]:
    """A job's result or failure, and its warnings."""
    with _one_job, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RuntimeWarning)
        ((_, result),) = Pool().run([lambda: pickle.loads(pickled)()])
    return result, [str(each.message) for each in caught if each.category is RuntimeWarning]


@contextlib.contextmanager
def local(count: int, devices: Sequence[int], backend: str) -> Iterator[DaskPool]:
    """A cluster on this machine, which nothing else can reach."""
    settings = environments(count, devices, backend)
    distributed = _distributed()
    with contextlib.ExitStack() as stack:
        stack.enter_context(_quiet())
        cluster = distributed.LocalCluster(
            n_workers=0,
            threads_per_worker=1,
            host=LOOPBACK,
            protocol="tcp://",
            scheduler_port=0,
            dashboard_address=f"{LOOPBACK}:0",
            scheduler_kwargs={"dashboard": False},
            silence_logs=False,
        )
        stack.enter_context(cluster)
        workers = LocalWorkers(cluster.scheduler_address, settings)
        client = stack.enter_context(distributed.Client(cluster, set_as_default=False))
        stack.callback(workers.close)
        workers.start()
        yield DaskPool(0, client, workers, count)


@contextlib.contextmanager
def joined(address: str, device: int = 0) -> Iterator[DaskPool]:
    """Someone else's cluster, which is left running."""
    distributed = _distributed()
    with _quiet():
        try:
            client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise RuntimeError(
                f"{address}: no Dask scheduler answers there ({error}); check the address"
            ) from None
        with client:
            yield DaskPool(device, client)


def _distributed() -> Any:
    return extra("distributed", "a cluster")


@contextlib.contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs each connection, and each death that it has made good."""
    loggers = [logging.getLogger(name) for name in ("distributed", "distributed.client", "tornado")]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)
