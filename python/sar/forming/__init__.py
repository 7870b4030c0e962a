# SPDX-License-Identifier: GPL-3.0-or-later
"""From files to an image: sar.form, which is also the command's work."""

from .run import Interrupted, InterruptedLate, form
from .scenes import Scene, batch

__all__ = ["Interrupted", "InterruptedLate", "Scene", "batch", "form"]
