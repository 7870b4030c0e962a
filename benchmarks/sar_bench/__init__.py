# SPDX-License-Identifier: GPL-3.0-or-later
"""gr-sar's benchmarks: speed, always beside accuracy and a peer. Run them with ./dev bench."""

# Besides `direct`. Each is a module with a main().
OTHER_BENCHMARKS = (
    "command",
    "batch",
    "live",
    "autofocus",
    "factorized",
    "cphd",
    "stripmap",
    "resample",
    "susan",
)
