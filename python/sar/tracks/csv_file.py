# SPDX-License-Identifier: GPL-3.0-or-later
"""Tracks in tables."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .clock import read_times, time_column
from .hemispheres import signed
from .log import Log
from .table import Column, Table, words

_LOCAL: dict[str, tuple[str, ...]] = {
    "x": ("x", "east", "easting"),
    "y": ("y", "north", "northing"),
    "z": ("z", "up", "down"),
}
_GEODETIC: dict[str, tuple[str, ...]] = {
    "lat": ("lat", "latitude"),
    "lon": ("lon", "long", "lng", "longitude"),
    "height": ("height", "h", "alt", "altitude", "ele", "elevation", "hae"),
}
_METRES = {
    name: metres
    for metres, names in {
        1e3: "km kilometers kilometres",
        1609.344: "mi miles",
        1.0: "m meter meters metre metres",
        0.9144: "yd yards",
        0.3048: "ft feet",
        0.0254: "in inch inches",
        1e-2: "cm centimeters centimetres",
        1e-3: "mm millimeters millimetres",
        1e-6: "um micrometers micrometres microns",
    }.items()
    for name in names.split()
}
_UNITS = {*_METRES, "deg", "degrees", "rad", "radians"}


def read_table(
    table: Table,
    columns: Mapping[str, Column | None],
    *,
    length_unit: str | None,
    time_unit: str | None,
    up: str | None,
    day_first: bool | None,
) -> Log:
    _check_options(columns, length_unit, up)
    chosen = {role: table.column(name) for role, name in columns.items() if name is not None}
    is_geodetic = _is_geodetic(table, chosen)
    axes = _axes(table, chosen, _GEODETIC if is_geodetic else _LOCAL)
    points = np.full((len(table.rows), 3), np.nan)
    for axis, column in enumerate(axes):
        is_angle = is_geodetic and axis < 2
        scale = _degrees(table, column) if is_angle else _metres(table, column, length_unit)
        points[:, axis] = scale * np.array(table.numbers(column), dtype=float)
        if is_angle:
            points[:, axis] = signed(points[:, axis], table, column, is_latitude=axis == 0)
    if len(axes) == 3 and "down" in table.label(axes[2]):
        points[:, 2] *= -1
    if is_geodetic:
        no_fix = ~points[:, :2].any(axis=1)  # As receivers write it
        if np.any(np.abs(points[:, :2]) > 1):
            points[no_fix] = np.nan
    else:
        points = _with_z_up(points, up, table.label(axes[1]))

    time = chosen.get("time") if "time" in columns else time_column(table, None)
    if time is None and "time" not in columns and table.width > len(axes):
        raise ValueError(
            "choose the time in columns, or set it to None for one row a pulse; "
            + table.describe_columns()
        )
    times = None if time is None else read_times(table, time, time_unit, day_first)
    return Log(points, is_geodetic, times, [row.line for row in table.rows])


def _check_options(columns: Mapping[str, object], length_unit: str | None, up: str | None) -> None:
    roles = ["time", *_LOCAL, *_GEODETIC]
    for role in columns:
        if role not in roles:
            raise ValueError(f"unknown key '{role}' in columns; use {', '.join(roles)}")
    if length_unit is not None and length_unit not in _METRES:
        raise ValueError(f"unknown length unit '{length_unit}'; use one of km, m, cm, mm, ft, in")
    if up not in (None, "y", "z"):
        raise ValueError(f"up must be 'y' or 'z', not {up!r}")


def _is_geodetic(table: Table, chosen: Mapping[str, int]) -> bool:
    local, geodetic = chosen.keys() & _LOCAL, chosen.keys() & _GEODETIC
    if not local and not geodetic:
        local = {"x"} if table.guess("x", _LOCAL["x"], _UNITS) is not None else set()
        geodetic = {"lat"} if table.guess("lat", _GEODETIC["lat"], _UNITS) is not None else set()
    if bool(local) == bool(geodetic):
        raise ValueError(
            f"choose either x, y, z or lat, lon, height in columns; {table.describe_columns()}"
        )
    return bool(geodetic)


def _axes(
    table: Table, chosen: Mapping[str, int], roles: Mapping[str, tuple[str, ...]]
) -> list[int]:
    """The columns of the two level axes, and of the height if there is one."""
    axes: list[int] = []
    for role, names in roles.items():
        column = chosen[role] if role in chosen else table.guess(role, names, _UNITS)
        if column is None and role == "z":
            column = table.guess(role, _GEODETIC["height"], _UNITS)
        if column in axes or (column is None and len(axes) < 2):
            raise ValueError(f"choose {role} in columns; {table.describe_columns()}")
        if column is not None:
            axes.append(column)
    return axes


def _degrees(table: Table, column: int) -> float:
    return 180 / np.pi if {"rad", "radians"} & {*table.label(column)} else 1.0


def _metres(table: Table, column: int, unit: str | None) -> float:
    # Motion-capture exports state the unit once, in a title.
    titled = [
        value.lower()
        for row in table.titles
        for key, value in pairwise(row.cells)
        if words(key) in (["length", "units"], ["units"])
    ]
    stated = [unit, *reversed(table.label(column)), *titled]
    return next((_METRES[word] for word in stated if word in _METRES), 1.0)


def _with_z_up(
    points: NDArray[np.float64], up: str | None, y_label: list[str]
) -> NDArray[np.float64]:
    if up is None and "up" in y_label:
        raise ValueError("its y is named as up; set up to 'y', or choose x, y and z in columns")
    x, y, z = points.T
    # A quarter turn about x, so that the scene is not mirrored.
    return np.column_stack((x, -z, y)) if up == "y" else points
