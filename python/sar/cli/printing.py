# SPDX-License-Identifier: GPL-3.0-or-later
"""Standard output and error, for a run that must not depend on anyone reading them."""

from __future__ import annotations

import contextlib
import errno
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any, TextIO

READER_HAS_GONE = (errno.EPIPE, errno.EIO, errno.EBADF)  # EIO is from a terminal


class _Lenient:
    """A stream that drops what it cannot write."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.error: OSError | None = None

    def write(self, text: str) -> int:
        self._attempt(lambda: self._stream.write(text))
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except OSError as error:
            self.error = error
            # Or what is buffered would fail again at exit, and set the status.
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())


@contextlib.contextmanager
def lenient_streams() -> Iterator[None]:
    """Printing never raises, even to a stream that is closed or whose reader has gone."""
    # A file would take a closed stream's number, and then get what libraries print.
    while (number := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    with open(number, "w", errors="replace") as nowhere:
        out: Any = _Lenient(sys.stdout or nowhere)
        err: Any = _Lenient(sys.stderr or nowhere)
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            try:
                yield
            finally:
                out.flush()
                err.flush()


def check_results_arrived() -> None:
    """Raises if standard output was wanted but lost, as on a full disk."""
    sys.stdout.flush()
    error = getattr(sys.stdout, "error", None)
    if error and error.errno not in READER_HAS_GONE:
        raise OSError(error.errno, error.strerror, "standard output")
