# SPDX-License-Identifier: GPL-3.0-or-later
"""The Qt display. PyQt5 and pyqtgraph are imported only when one is made."""

from .block import image_display

__all__ = ["image_display"]
