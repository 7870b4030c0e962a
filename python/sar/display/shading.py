# SPDX-License-Identifier: GPL-3.0-or-later
"""From complex samples to shades: power, peaks, decibels and levels."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Levels = tuple[float, float]
Cells = NDArray[np.float32]

#: Shades run from 0 to SHADES - 1. One more value of a byte is for cells with no value.
SHADES = 255
BLANK = SHADES


@dataclass
class Stretch:
    """Chooses the levels of the darkest and the brightest shade, in dB unless they are linear."""

    fixed: Levels | None
    percentiles: tuple[float, float]
    dynamic_range: float
    #: The cells hold values to show as they are, such as coherence or phase, and not power.
    linear: bool = False

    def __post_init__(self) -> None:
        self.fixed = self.checked(self.fixed)
        if len(self.percentiles) != 2 or not 0 <= self.percentiles[0] < self.percentiles[1] <= 100:
            raise ValueError(
                f"the percentiles must be two from 0 to 100, lower first, not {self.percentiles}"
            )
        if not 0 < self.dynamic_range < math.inf:
            raise ValueError(
                f"the dynamic range must be finite and over 0 dB, not {self.dynamic_range}"
            )

    @staticmethod
    def checked(levels: Levels | None) -> Levels | None:
        if levels is None:
            return None
        if len(levels) != 2 or not -math.inf < levels[0] < levels[1] < math.inf:
            raise ValueError(f"the levels must be two numbers, lower first, not {levels}")
        return float(levels[0]), float(levels[1])

    def levels(self, power: Cells) -> Levels:
        if self.fixed:
            return self.fixed
        sample = self._usable(power.ravel()[:: _sampling_stride(power)])
        if sample.size == 0:
            sample = self._usable(power)
        if sample.size == 0:
            return (0.0, 1.0) if self.linear else (-self.dynamic_range, 0.0)
        if self.linear:
            low, high = np.percentile(sample, self.percentiles)
            return float(low), float(high if high > low else low + max(1, abs(low)))
        low, high = np.percentile(10 * np.log10(sample), self.percentiles)
        # A flat picture still needs a colour bar with two ends.
        return float(max(min(low, high - 1), high - self.dynamic_range)), float(high)

    def shades(self, cells: Cells, rows: int, cols: int, levels: Levels) -> NDArray[np.uint8]:
        """One for each block of rows by cols cells. Zero power is darkest, and NaN is BLANK."""
        if self.linear:  # The greatest of a block's phases would mean nothing.
            scaled = np.array(cells[::rows, ::cols], order="C")
        else:
            with np.errstate(divide="ignore", invalid="ignore"):
                scaled = np.log10(peaks(cells, rows, cols), order="C")
            scaled *= 10
        low, high = levels
        scaled -= low
        scaled *= SHADES / (high - low)
        np.clip(scaled, 0, SHADES - 1, out=scaled)
        scaled[np.isnan(scaled)] = BLANK
        return np.asarray(scaled, dtype=np.uint8)

    def _usable(self, cells: Cells) -> Cells:
        return np.asarray(cells[np.isfinite(cells) & (self.linear | (cells > 0))])


def cells_of(pixels: NDArray[Any], values: str) -> Cells:
    """An image's power, or its linear values as they are."""
    if np.iscomplexobj(pixels):
        return power_of(pixels)
    with np.errstate(over="ignore"):
        if values == "amplitude":
            return np.asarray(np.square(pixels))
        return np.asarray(10 ** (pixels / 10) if values == "db" else pixels.copy())


def power_of(samples: NDArray[np.complex64]) -> Cells:
    """Squared magnitudes, in steps small enough to stay in the cache."""
    power = np.empty(samples.shape, np.float32)
    parts, out = samples.reshape(-1).view(np.float32), power.reshape(-1)
    step = 1 << 15
    with np.errstate(over="ignore", invalid="ignore"):
        for start in range(0, out.size, step):
            squares = np.square(parts[2 * start : 2 * (start + step)])
            np.add(squares[::2], squares[1::2], out=out[start : start + step])
    return power


def peaks(power: Cells, rows: int, cols: int) -> Cells:
    """The greatest of each block of rows by cols cells, so that no point target is lost."""
    return _row_peaks(_row_peaks(power, rows).T, cols).T


def _row_peaks(power: Cells, count: int) -> Cells:
    if count == 1:
        return power
    result = power[::count].copy(order="K")
    for offset in range(1, min(count, len(power))):
        rows = power[offset::count]
        np.fmax(result[: len(rows)], rows, out=result[: len(rows)])
    return result


def _sampling_stride(power: Cells) -> int:
    # With a factor in common with the width it would never visit some columns.
    stride = max(1, power.size >> 16)
    while math.gcd(stride, power.shape[1]) > 1:
        stride += 1
    return stride
