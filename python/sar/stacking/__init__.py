# SPDX-License-Identifier: GPL-3.0-or-later
"""Putting many complex images on the first one's pixels: sar.stack, and the command's work."""

from .report import StackedImage
from .run import stack

__all__ = ["StackedImage", "stack"]
