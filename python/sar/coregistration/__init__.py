# SPDX-License-Identifier: GPL-3.0-or-later
"""Measuring the offsets between two complex images, and aligning one with the other."""

from .alignment import Alignment, coregister, measure_offsets

__all__ = ["Alignment", "coregister", "measure_offsets"]
