# SPDX-License-Identifier: GPL-3.0-or-later
"""The time of each pulse, for radars that log it apart from the samples."""

from __future__ import annotations

import numpy as np

from ..errors import naming
from ..text import FileName, read_text
from .clock import Times, is_count, read_times, stated_unit, time_column
from .table import Column, Table


def read_pulse_times(
    path: FileName,
    *,
    column: Column | None = None,
    time_unit: str | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
) -> Times:
    """Reads a table with one row a pulse, and returns (seconds, epoch).

    `column` is a name, or a number counted from 1. The other options are read_track's.
    The epoch is None unless the file has dates or Unix times.
    """
    with naming(path):
        table = Table(read_text(path), decimal)
        found = time_column(table, column)
        if found is None and table.width > 1:
            raise ValueError(f"choose the column of times; {table.describe_columns()}")
        found = found or 0
        times = read_times(table, found, time_unit, day_first)

        for bad, fault in (
            (np.isnan(times.seconds), "the time is blank, and every pulse needs one"),
            (np.diff(times.seconds, prepend=-np.inf) <= 0, "the time is not after the one before"),
        ):
            if bad.any():
                raise ValueError(f"line {table.rows[bad.argmax()].line}: {fault}")
        has_unit = time_unit or stated_unit(table, found) or not is_count(table, found)
        if not has_unit and not (times.seconds % 1).any():
            raise ValueError(
                "the times are whole numbers with no unit; set time_unit to s, ms, us or ns"
            )
        return times
