# SPDX-License-Identifier: GPL-3.0-or-later
"""Checks of a radar's description against its capture, for a first image that is only noise."""

from .capture import CaptureCheck, check_capture

__all__ = ["CaptureCheck", "check_capture"]
