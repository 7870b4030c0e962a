# SPDX-License-Identifier: GPL-3.0-or-later
"""A VRT, by which GDAL reads one of our .npy files where it lies."""

from __future__ import annotations

import os
from html import escape

import numpy as np

from .. import sar_python

NPY_HEADER_BYTES = 128  #: For any shape that a grid may have


def describe_for_gdal(name: str, info: sar_python.image_info) -> bytes:
    """Of complex pixels in the same folder."""
    rows, cols = info.grid.shape
    lines = [f'<VRTDataset rasterXSize="{cols}" rasterYSize="{rows}">']
    if info.map:
        lines.append(f"  <SRS>{escape(info.map.crs)}</SRS>")
    to_map = np.reshape(info.map.transform if info.map else (0, 1, 0, 0, 0, 1), (2, 3))
    steps = to_map[:, 1:] @ np.transpose([info.grid.col_step[:2], info.grid.row_step[:2]])
    corner = to_map @ (1, *info.grid.origin[:2]) - steps.sum(axis=1) / 2
    if np.linalg.det(steps):
        steps[np.abs(steps) < 1e-11 * np.abs(steps).max()] = 0  # A GIS would take it for a turn.
        numbers = ", ".join(map(repr, np.column_stack([corner, steps]).ravel().tolist()))
        lines.append(f"  <GeoTransform>{numbers}</GeoTransform>")
    lines += [
        '  <VRTRasterBand dataType="CFloat32" band="1" subClass="VRTRawRasterBand">',
        f'    <SourceFilename relativeToVRT="1">{escape(name)}</SourceFilename>',
        f"    <ImageOffset>{NPY_HEADER_BYTES}</ImageOffset>",
        "    <ByteOrder>LSB</ByteOrder>",
        "  </VRTRasterBand>",
        "</VRTDataset>\n",
    ]
    return os.fsencode("\n".join(lines))
