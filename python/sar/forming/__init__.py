# SPDX-License-Identifier: GPL-3.0-or-later
"""From files to an image: sar.form, which is also the command's work."""

from .run import Interrupted, InterruptedLate, form

__all__ = ["Interrupted", "InterruptedLate", "form"]
