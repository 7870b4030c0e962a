# SPDX-License-Identifier: GPL-3.0-or-later
"""The kinds of input that gr_sar takes, one a module.

Each has open_input() and facts(), and names the OPTIONS that only it takes.
"""

from __future__ import annotations

import argparse
from pathlib import Path
from types import ModuleType

from . import capture, cphd, gotcha
from .opened import Input


def kind_of(file: Path, options: argparse.Namespace) -> ModuleType:
    """The module for this input. Another kind's options are refused."""
    kind: ModuleType
    # A download may have changed a file's name, but not how it starts.
    suffix, start = file.suffix.lower(), _start_of(file)
    if suffix == ".cphd" or start.startswith((b"CPHD/", b"CRSD/")):
        kind = cphd
        if options.radar:
            raise ValueError(f"{file}: a CPHD file describes its own radar; leave out --radar")
    elif options.radar or suffix in capture.SUFFIXES:
        kind = capture
    elif suffix == ".mat" or start == b"MATLAB" or not start:
        kind = gotcha  # Its source also says why a file cannot be read at all.
    else:
        raise ValueError(
            f"{file}: this is neither CPHD nor a Gotcha MAT file; unpack it if it is an archive, "
            "or add --radar FILE.yml if it is a capture"
        )
    for other in (capture, cphd, gotcha):
        for option in other.OPTIONS if other is not kind else ():
            if getattr(options, option, None) is not None:
                raise ValueError(f"--{option.replace('_', '-')} {other.MISPLACED}")
    return kind


def open_input(options: argparse.Namespace) -> Input:
    """The input that the command line names."""
    opened: Input = kind_of(options.inputs[0], options).open_input(options)
    return opened


def _start_of(file: Path) -> bytes:
    if not file.is_file():  # A pipe could block.
        return b""
    with file.open("rb") as opened:
        return opened.read(6)
