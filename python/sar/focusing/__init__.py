# SPDX-License-Identifier: GPL-3.0-or-later
"""Autofocus: the errors of a track, and of a rig, from the echoes themselves."""

from .engine import Estimate, autofocus, estimate_focus

__all__ = ["Estimate", "autofocus", "estimate_focus"]
