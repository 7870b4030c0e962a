# SPDX-License-Identifier: GPL-3.0-or-later
"""What an array's axes mean, and its samples in the order of a raw file."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .array_files import StoredArray
from .description import AXES, Radar

NUMBERS_PER_PART = 1 << 20


@dataclass(frozen=True)
class Arranged:
    """An array as a raw file."""

    array: StoredArray
    order: list[int]  #: Its axes, with the slowest in a raw file first
    dtype: np.dtype[Any]
    format: str

    @property
    def offset(self) -> int | None:
        """Where the samples start, if the array's own file has them as a raw one would."""
        long = [axis for axis in self.order if self.array.shape[axis] > 1]
        is_raw = long == sorted(long) and self.dtype == self.array.dtype
        return self.array.offset if is_raw else None

    def parts(self) -> Iterator[NDArray[Any]]:
        """Consecutive parts of that raw file."""
        shape = self.array.shape
        slowest = next(axis for axis in self.order if shape[axis] > 1)
        stride = max(NUMBERS_PER_PART * shape[slowest] // math.prod(shape), 1)
        part = [slice(None)] * len(shape)
        for first in range(0, shape[slowest], stride):
            part[slowest] = slice(first, first + stride)
            stored = self.array.read(tuple(part))
            yield np.ascontiguousarray(stored.transpose(self.order), self.dtype)


def arrange(array: StoredArray, radar: Radar) -> Arranged:
    """By the description's axes, or else by their lengths."""
    axes = radar.capture.get("axes")
    axes = _checked(axes, array, radar) if axes else _inferred(array, radar)
    dtype = array.dtype
    if dtype.kind == "c" and dtype.itemsize > 16:
        dtype = np.dtype(np.complex64)
    elif dtype.kind != "c" and dtype.str[1:] not in (
        "i1",
        "u1",
        "i2",
        "u2",
        "i4",
        "u4",
        "f4",
        "f8",
    ):
        dtype = np.dtype(np.float32)

    bits = 8 * dtype.itemsize // (2 if dtype.kind == "c" else 1)
    number = f"{dtype.kind.replace('c', 'f')}{bits}"
    number += {"<": "_le", ">": "_be", "|": ""}[dtype.str[0]]
    format = ("c" if dtype.kind == "c" or "iq" in axes else "r") + number
    # One long row of real numbers may be a raw file's words, with I and Q still to be paired.
    stated = radar.capture.get("format", "").lower()
    is_row = math.prod(array.shape) == max(array.shape)
    if is_row and format.startswith("r") and stated.startswith(("c", "dca1000")):
        if number != ("i16_le" if stated.startswith("dca1000") else stated[1:]):
            raise ValueError(f"its numbers are {number}, not {stated}; correct or remove format")
        format = stated
    order = sorted(range(len(axes)), key=lambda axis: AXES.index(axes[axis]))
    return Arranged(array, order, dtype, format)


def _lengths(radar: Radar) -> dict[str, int]:
    """Of the axes that the description fixes."""
    lengths = {"channel": radar.channels, "transmitter": radar.antennas.shape[0], "iq": 2}
    if radar.pulses["method"] == "count":
        lengths["sample"] = radar.pulses["samples"]
    return lengths


def _checked(axes: list[str], array: StoredArray, radar: Radar) -> list[str]:
    shape = array.shape
    if len(axes) != len(shape):
        raise ValueError(f"its shape is {shape}, but axes names {len(axes)}; name each")
    needed = ["sample", "channel"] if radar.channels > 1 else ["sample"]
    for name in AXES[2:]:
        if axes.count(name) > 1 or (name in needed and name not in axes):
            raise ValueError(f"axes must have '{name}' once")
    if "iq" in axes and array.dtype.kind == "c":
        raise ValueError("its numbers are complex already; take iq out of axes")
    is_stream = not {"row", "pulse"} & set(axes)
    for name, length in zip(axes, shape, strict=True):
        wanted = length if is_stream and name == "sample" else _lengths(radar).get(name, length)
        if length != wanted:
            raise ValueError(
                f"its shape is {shape}, so its {name} axis is {length} long, but the description "
                f"makes it {wanted}; correct that, or axes"
            )
    return axes


def _inferred(array: StoredArray, radar: Radar) -> list[str]:
    shape, axes = array.shape, ["pulse"] * len(array.shape)
    free = [axis for axis, length in enumerate(shape) if length > 1]
    unclear = ValueError(
        f"its shape is {shape}, and a pulse has {radar.pulses['samples']} samples of "
        f"{radar.channels} channel(s); correct those, or give axes, as in [pulse, channel, sample]"
    )

    def take(name: str, length: int) -> bool:
        found = [axis for axis in free if shape[axis] == length]
        if len(found) > 1:
            raise unclear
        for axis in found:
            axes[axis] = name
            free.remove(axis)
        return bool(found)

    if len(free) == 1:
        return axes
    has_pulses = take("sample", radar.pulses["samples"])
    if radar.channels > 1 and not take("channel", radar.channels):
        raise unclear
    if (transmitters := radar.antennas.shape[0]) > 1 and len(free) > 1:
        take("transmitter", transmitters)
    if array.dtype.kind != "c" and free[-1:] == [len(shape) - 1] and shape[-1] == 2:
        axes[free.pop()] = "iq"
    if len(free) > 1:
        raise unclear
    if not has_pulses and free:
        axes[free[0]] = "sample"
    return axes
