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
    kind: ModuleType = gotcha
    if cphd.recognises(file):
        kind = cphd
        if options.radar:
            raise ValueError(f"{file}: a CPHD file describes its own radar; leave out --radar")
    elif options.radar or file.suffix.lower() in capture.SUFFIXES:
        kind = capture
    for other in (capture, cphd, gotcha):
        for option in other.OPTIONS if other is not kind else ():
            if getattr(options, option, None) is not None:
                raise ValueError(f"--{option.replace('_', '-')} {other.MISPLACED}")
    return kind


def open_input(options: argparse.Namespace) -> Input:
    """The input that the command line names."""
    opened: Input = kind_of(options.inputs[0], options).open_input(options)
    return opened
