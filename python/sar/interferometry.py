# SPDX-License-Identifier: GPL-3.0-or-later
"""The interferogram and coherence of two aligned images, as a plain NumPy function."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import sar_python

__all__ = ["form_interferogram"]

Pixels = NDArray[np.complex64]


def form_interferogram(
    reference: ArrayLike | sar_python.image,
    secondary: ArrayLike | sar_python.image,
    looks: int | tuple[int, int] = 1,
    *,
    product: str = "interferogram",
) -> Any:
    """Returns reference * conj(secondary), averaged over windows of `looks` (rows, columns).

    product="coherence" divides each window's sum by sqrt(sum |reference|^2 sum |secondary|^2)
    instead. Windows do not overlap, and a pixel that is NaN in either image counts as 0 in
    both. The result is a sar.image if the reference is one, and otherwise an array.
    """
    result = sar_python._form_interferogram(
        *unpack(reference, "reference"), *unpack(secondary, "secondary"), looks, product
    )
    return result if isinstance(reference, sar_python.image) else result.pixels


def unpack(image: ArrayLike | sar_python.image, role: str) -> tuple[Pixels, sar_python.image_info]:
    """The pixels of a complex image or array, and its description. An array has no carrier."""
    if isinstance(image, sar_python.image):
        pixels, info = np.asarray(image.pixels), image.info
    else:
        pixels, info = np.asarray(image), None
    if pixels.ndim != 2 or pixels.size == 0:
        raise ValueError(f"the {role} must have the shape (rows, columns), not {pixels.shape}")
    if not np.iscomplexobj(pixels):
        raise ValueError(f"the {role} is {pixels.dtype}, which has no phase; give a complex image")
    if info is None:
        info = sar_python.image_info()
        info.grid, info.complete = sar_python.grid.north_up(pixels.shape, 1.0), True
    return pixels.astype(np.complex64, copy=False), info
