# SPDX-License-Identifier: GPL-3.0-or-later
"""What goes with cphd_source: grids for a file's image area, and a file to try them on."""

from .area import cphd_grid
from .synthetic import sample_cphd

__all__ = ["cphd_grid", "sample_cphd"]
