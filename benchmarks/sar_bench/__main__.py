# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs the benchmark that the first argument names, or else that of direct backprojection."""

import importlib
import sys

from gnuradio import gr

from . import OTHER_BENCHMARKS

arguments = sys.argv[1:]
name = arguments.pop(0) if arguments and arguments[0] in OTHER_BENCHMARKS else "direct"
gr.logging().set_default_level(gr.log_levels.warn)
importlib.import_module(f"sar_bench.{name}").main(arguments)
