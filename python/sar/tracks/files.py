# SPDX-License-Identifier: GPL-3.0-or-later
"""Reading a track from a file of any format."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence

from ..errors import naming
from ..sar_python import track
from ..text import FileName, read_text
from .csv_file import read_table
from .gpx import read_gpx
from .nmea import MEASURED, read_nmea
from .table import Column, Table


def read_track(
    path: FileName,
    *,
    columns: Mapping[str, Column | None] | None = None,
    length_unit: str | None = None,
    time_unit: str | None = None,
    up: str | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    height: float | None = None,
    geodetic_origin: Sequence[float] | None = None,
    fix_qualities: Collection[int] = MEASURED,
) -> track:
    """Reads a table (CSV and the like), an NMEA log or a GPX file, known by its content.

    For a table, `columns` maps "time" and either "x", "y", "z" or "lat", "lon", "height"
    to names, or to numbers counted from 1. Usual names are found without it. A table with
    no time has one row a pulse. Units are those in the header, or else metres and seconds.
    up="y" turns a right-handed frame whose y is up. `decimal` ("." or ",") and `day_first`
    are needed only where the file leaves them open.

    `height` replaces every height, in metres. `geodetic_origin` is the latitude, longitude
    and height of (0, 0, 0); by default the first fix. `fix_qualities` are the NMEA GGA
    qualities to keep, such as [4] for RTK fixed.
    """
    with naming(path):
        text = read_text(path)
        if re.match(r"\s*<", text) and re.search(r"<(\w+:)?gpx\b", text):
            log = read_gpx(text)
        elif re.search(r"\$G[A-Z]{4},|\$[A-Z]{2}GGA,", text):
            log = read_nmea(text, fix_qualities, path)
        else:
            log = read_table(
                Table(text, decimal),
                columns or {},
                length_unit=length_unit,
                time_unit=time_unit,
                up=up,
                day_first=day_first,
            )
        return log.to_track(geodetic_origin, height)
