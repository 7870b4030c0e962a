# SPDX-License-Identifier: GPL-3.0-or-later
"""Arrays, as the NumPy functions take them."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import sar_python

Pixels = NDArray[np.complex64]
Reals = NDArray[np.float64]


def unpack(image: ArrayLike | sar_python.image, role: str) -> tuple[Pixels, sar_python.image_info]:
    """The pixels of a complex image or array, and its description. An array has no carrier."""
    described = image if isinstance(image, sar_python.image) else None
    pixels = np.asarray(described.pixels if described else image)
    if pixels.ndim != 2 or pixels.size == 0:
        raise ValueError(f"the {role} must have the shape (rows, columns), not {pixels.shape}")
    if not np.iscomplexobj(pixels):
        raise ValueError(f"the {role} is {pixels.dtype}, which has no phase; give a complex image")
    info = described.info if described else sar_python._plain_image_info(*pixels.shape)
    return pixels.astype(np.complex64, copy=False), info


def unmasked(values: NDArray[Any]) -> NDArray[Any]:
    """With NaN for whatever is masked."""
    if isinstance(values, np.ma.MaskedArray):
        return np.where(values.mask, np.nan, values.data)
    return values
