# SPDX-License-Identifier: GPL-3.0-or-later
"""CPHD files of point targets, for the example, the tests and the benchmark.

They hold only the fields that gr-sar reads, so other programs may refuse them.
"""

from __future__ import annotations

import atexit
import functools
import math
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..sar_python import speed_of_light

CARRIER = 9.6e9
RANGE = 700e3
SPEED = 7500.0
BAND_SHARE = 0.8  # The other samples are guard bands.
HEADER_BYTES = 512
PARTS = {"CI2": "i1", "CI4": ">i2", "CF8": ">f4"}
RECORD = np.dtype(
    [(name, ">f8", 3) for name in ("TxPos", "RcvPos", "SRPPos")]
    + [(name, ">f8") for name in ("TxTime", "FX1", "FX2", "TOA1", "TOA2", "SC0", "SCSS", "AmpSF")]
    + [("SIGNAL", ">i8")]
)


@dataclass(frozen=True)
class SyntheticPass:
    """An X-band spotlight pass from orbit, with square resolution cells on the ground."""

    targets: Sequence[Sequence[float]]  #: Of amplitude 1, in metres east, north and up
    vectors: int = 128
    samples: int = 160
    bandwidth: float = 150e6
    sample_format: str = "CF8"
    half_side: float = 50.0  #: Of the image area
    origin: tuple[float, float, float] = (46.55, 7.98, 1000.0)

    def parameters(self) -> NDArray[np.void]:
        """One record a vector."""
        centre, axes = local_frame(self.origin)
        look = np.array([-0.98, -0.2, 1]) / np.linalg.norm([-0.98, -0.2, 1])
        heading = np.array([-0.2, 0.98, 0]) / math.hypot(0.2, 0.98)
        flown = RANGE * self.bandwidth / CARRIER * math.hypot(*look[:2])
        along = np.linspace(-flown / 2, flown / 2, self.vectors)
        tx = RANGE * look + np.outer(along, heading)
        step = self.bandwidth / (BAND_SHARE * self.samples)

        records = np.zeros(self.vectors, RECORD)
        records["TxPos"] = centre + tx @ axes
        records["RcvPos"] = centre + (tx + 2 * RANGE / speed_of_light * SPEED * heading) @ axes
        records["SRPPos"] = centre
        records["TxTime"] = (along - along[0]) / SPEED
        records["FX1"], records["FX2"] = CARRIER - self.bandwidth / 2, CARRIER + self.bandwidth / 2
        records["TOA1"], records["TOA2"] = -0.4 / step, 0.4 / step
        records["SC0"], records["SCSS"] = CARRIER - self.samples // 2 * step, step
        part = np.dtype(PARTS[self.sample_format])
        records["AmpSF"] = len(self.targets) / np.iinfo(part).max if part.kind == "i" else 2
        records["SIGNAL"] = 1
        return records

    def xml(self, record: np.dtype[np.void] = RECORD) -> str:
        """The file's description of itself, if it has these parameters."""
        centre, (east, north, _) = local_frame(self.origin)
        corner = np.full(2, self.half_side)
        fields = {
            name: {"Offset": offset // 8, "Size": kind.itemsize // 8}
            for name, (kind, offset, *_) in (record.fields or {}).items()
        }
        described = {
            "CollectionID": {"CollectorName": "Synthetic", "RadarMode": {"ModeType": "SPOTLIGHT"}},
            "Global": {
                "DomainType": "FX",
                "SGN": -1,
                "Timeline": {"CollectionStart": "2024-01-01T00:00:00.25Z"},
            },
            "SceneCoordinates": {
                "IARP": {
                    "ECF": centre,
                    "LLH": dict(zip(("Lat", "Lon", "HAE"), self.origin, strict=True)),
                },
                "ReferenceSurface": {"Planar": {"uIAX": east, "uIAY": north}},
                "ImageArea": {"X1Y1": -corner, "X2Y2": corner},
            },
            "Data": {
                "SignalArrayFormat": self.sample_format,
                "NumBytesPVP": record.itemsize,
                "Channel": {
                    "Identifier": "VV",
                    "NumVectors": self.vectors,
                    "NumSamples": self.samples,
                    "SignalArrayByteOffset": 0,
                    "PVPArrayByteOffset": 0,
                },
            },
            "Channel": {"RefChId": "VV"},
            "PVP": fields,
        }
        return _to_xml({"CPHD": described})

    def signal(self, records: NDArray[np.void]) -> NDArray[Any]:
        """These vectors as they are stored, of shape (vectors, 2 * samples)."""
        centre, axes = local_frame(self.origin)
        targets = centre + np.asarray(self.targets, dtype=float) @ axes
        delays = sum(
            np.linalg.norm(records[antenna][:, None] - targets, axis=2)
            - np.linalg.norm(records[antenna] - records["SRPPos"], axis=1, keepdims=True)
            for antenna in ("TxPos", "RcvPos")
        ) / np.float64(speed_of_light)

        def echoes(hertz: NDArray[np.float64]) -> NDArray[np.complex64]:
            turns = hertz[..., None] * delays[:, None]
            return np.asarray(np.exp(-2j * np.pi * turns), dtype=np.complex64)

        # A product of two short tables spares an exponential for each sample.
        run = math.isqrt(self.samples)
        first, step = records["SC0"][:, None], records["SCSS"][:, None]
        starts = echoes(first + step * np.arange(0, self.samples, run))
        starts /= records["AmpSF"].astype(np.float32)[:, None, None]
        sums = starts @ echoes(step * np.arange(run)).transpose(0, 2, 1)
        parts = sums.reshape(len(records), -1).view(np.float32)[:, : 2 * self.samples]
        part = np.dtype(PARTS[self.sample_format])
        stored: NDArray[Any] = (np.rint(parts) if part.kind == "i" else parts).astype(part)
        return stored

    def write(
        self, path: Path, *, xml: str | None = None, records: NDArray[np.void] | None = None
    ) -> Path:
        """Writes the file, with other XML or parameters if they are given.

        Vectors whose SIGNAL is 0 are left as holes, which take no room on most disks.
        """
        text = (xml or self.xml()).encode()
        records = self.parameters() if records is None else records
        vector_bytes = 2 * self.samples * np.dtype(PARTS[self.sample_format]).itemsize
        parameters_at = HEADER_BYTES + len(text) + 2
        signal_at = parameters_at + records.nbytes
        header = "".join(
            f"{block}_BLOCK_SIZE := {size}\n{block}_BLOCK_BYTE_OFFSET := {offset}\n"
            for block, size, offset in (
                ("XML", len(text), HEADER_BYTES),
                ("PVP", records.nbytes, parameters_at),
                ("SIGNAL", self.vectors * vector_bytes, signal_at),
            )
        )
        with path.open("wb") as out:
            out.write(f"CPHD/1.1.0\n{header}\f\n".encode().ljust(HEADER_BYTES, b"\0"))
            out.write(text + b"\f\n" + records.tobytes())
            numbers = np.flatnonzero(records["SIGNAL"])
            for batch in np.array_split(numbers, len(numbers) // 64 + 1) if len(numbers) else ():
                for number, vector in zip(batch, self.signal(records[batch]), strict=True):
                    out.seek(signal_at + number * vector_bytes)
                    out.write(vector.tobytes())
            out.truncate(signal_at + self.vectors * vector_bytes)
        return path


@functools.cache
def sample_cphd() -> str:
    """The name of a small CPHD file of an arrow that points north. It lasts until exit."""
    folder = tempfile.mkdtemp(prefix="gr-sar-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    shaft = [(0, north, 0) for north in range(-36, 37, 6)]
    head = [(side * back, 36 - back, 0) for side in (-1, 1) for back in (5, 10, 15, 20)]
    return str(SyntheticPass(shaft + head).write(Path(folder, "sample.cphd")))


def local_frame(origin: Sequence[float]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """A place's Earth-centred position, and its east, north and up as rows.

    This is apart from the reader's conversion on purpose, so that each checks the other.
    """
    radius, eccentricity_squared = 6378137.0, 6.69437999014e-3
    latitude, longitude = np.radians(origin[:2])
    east = np.array([-math.sin(longitude), math.cos(longitude), 0])
    up = np.array([east[1] * math.cos(latitude), -east[0] * math.cos(latitude), math.sin(latitude)])
    normal = radius / math.sqrt(1 - eccentricity_squared * up[2] ** 2)
    centre = (normal * np.array([1, 1, 1 - eccentricity_squared]) + origin[2]) * up
    return centre, np.array([east, np.cross(up, east), up])


def _to_xml(value: object) -> str:
    if isinstance(value, np.ndarray):
        value = dict(zip("XYZ", value.tolist(), strict=False))
    if isinstance(value, dict):
        return "".join(f"<{name}>{_to_xml(inner)}</{name}>" for name, inner in value.items())
    return str(value)
