# SPDX-License-Identifier: GPL-3.0-or-later
"""The radar description's keys, and reading one. docs/radar-description.md explains them."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import sar_python
from ..errors import naming
from ..sar_python import CHOICES
from ..schema import (
    Section,
    column,
    flag,
    listed,
    metres,
    number,
    read_yaml,
    spacing,
    text,
    whole,
    word,
)
from ..text import FileName

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parent / "shipped"  # The build puts examples/radars here.

_point = listed(metres, 3)
_window = word(*CHOICES["window"])
_method = word(*(name for name in CHOICES["pulse_boundary"] if name != "pdu"))  # It has no stream.
_coordinates = ("time", "x", "y", "z", "lat", "lon", "height", "geoid", "roll", "pitch", "yaw")
_table = {"time_unit": text, "time_scale": text, "decimal": text, "day_first": flag}

# Each section's keys are the keywords of the block or function that it sets up.
# fmt: off
SCHEMA = Section({
    "format_version": whole,
    "name": text,
    "capture": Section({
        "format": text, "sample_rate": number, "channels": whole, "frequency": number,
        "header_bytes": whole, "chirp_samples": whole,
    }),
    "pulses": Section({
        "method": _method, "samples": whole, "pri": number,
        "delay": number, "echo_channel": whole, "reference_channel": whole, "start_time": number,
        "sync_channel": whole, "edge": word(*CHOICES["sync_edge"]), "average_stops": flag,
        "silence": number, "times": Section({"column": column, **_table}),
    }, required=("method", "samples")),
    "waveform": Section({
        "kind": word(*CHOICES["waveform_kind"]), "carrier": number, "bandwidth": number,
        "duration": number, "ramp": word(*CHOICES["ramp"]), "replica": text,
        "start_frequency": number, "slope": number, "sampling_start": number, "real": flag,
        "first_range": number, "bin_spacing": number,
    }, required=("kind",)),
    "processing": Section({
        "window": _window, "aperture_window": _window, "taylor_sidelobes": number,
        "kaiser_beta": number, "phase_sign": whole, "background": text,
        "background_estimate": word(*CHOICES["background_estimate"]), "background_pulses": whole,
        "range_bias": number, "loopback_delay": number, "range_corrections": text,
        "phase_corrections": text, "min_range": number, "max_range": number,
        "range_gain": number, "presum": whole,
    }),
    "track": Section({
        "rail": Section({
            "start": _point, "end": _point, "pulses": whole, "speed": number,
        }, required=("start", "end")),
        "arc": Section({
            "radius": number, "start": number, "end": number, "pulses": whole, "speed": number,
            "center": _point, "facing": word("outward", "inward", "none"),
        }, required=("radius", "start", "end")),
        "file": Section({
            "columns": Section(dict.fromkeys(_coordinates, column)),
            "length_unit": text, "up": word("y", "z"), "height": number,
            "fix_qualities": listed(whole), **_table,
        }),
        "geodetic_origin": _point, "clock_offset": number, "align_start": flag, "max_gap": number,
        "lever_arm": _point, "rx_lever_arm": _point, "look": word(*CHOICES["look"]),
        "depression": number, "boresight": _point, "min_speed": number, "motion_window": number,
        "max_wait": number,
    }),
    "image": Section({
        "size": listed(whole, 2), "spacing": spacing, "center": _point, "beamwidth": number,
    }),
}, required=("format_version", "pulses", "waveform"))
# fmt: on

Settings = dict[str, Any]


@dataclass(frozen=True)
class Radar:
    """A description's sections. Keys that named .npy files hold those arrays."""

    path: Path
    name: str
    capture: Settings
    pulses: Settings
    waveform: Settings
    processing: Settings
    track: Settings
    image: Settings
    #: The description and its arrays' files. Resuming goes by the repr, which must not have them.
    files: tuple[Path, ...] = field(default=(), repr=False, compare=False)

    @property
    def channels(self) -> int:
        """As stated, or else as few as the pulses section needs."""
        named = [value + 1 for key, value in self.pulses.items() if key.endswith("_channel")]
        paired = self.pulses["method"] == "sync" or "reference_channel" in self.pulses
        return int(self.capture.get("channels", max(1 + paired, *named, 1)))

    @property
    def sample_rate(self) -> float | None:
        """As stated, or as an impulse radar's bin spacing implies."""
        step = self.waveform.get("bin_spacing")
        implied = sar_python.speed_of_light / (2 * step) if step else None
        rate: float | None = self.capture.get("sample_rate", implied)
        return rate

    @property
    def wavelength(self) -> float | None:
        """In metres, unless only the radio knows its frequency."""
        sent = self.waveform.get("start_frequency") or self.waveform.get("carrier")
        frequency = sent or self.capture.get("frequency")
        return sar_python.speed_of_light / frequency if frequency else None


def load_radar(path: FileName | Radar) -> Radar:
    """Reads a description: a file, or the bare name of one that comes with gr-sar.

    Raises ValueError with the file, the line and the remedy.
    """
    if isinstance(path, Radar):
        return path
    path = _located(Path(path).expanduser())
    with naming(path):
        found = read_yaml(path, SCHEMA, FORMAT_VERSION, "a radar description", "examples/radars")
        sections = {
            name: found.get(name, {})
            for name in ("capture", "pulses", "waveform", "processing", "track", "image")
        }
        files = [path]
        for key in ("replica", "background", "range_corrections", "phase_corrections"):
            section = sections["waveform" if key == "replica" else "processing"]
            if key in section:
                files.append(path.parent / section[key])
                section[key] = _load_array(files[-1])
        if {"rail", "arc"} <= sections["track"].keys():
            raise ValueError("the track has both a rail and an arc; keep one")
        sar_python.waveform(**sections["waveform"])  # It checks itself.
        return Radar(path, found.get("name", path.stem), **sections, files=tuple(files))


def _located(path: Path) -> Path:
    if path.exists() or str(path) != path.stem:
        return path
    shipped = {each.stem: each for each in sorted(SHIPPED.glob("*.yml"))}
    if path.stem not in shipped:
        raise ValueError(f"{path}: there is no such file; name one, or one of {', '.join(shipped)}")
    return shipped[path.stem]


def _load_array(path: Path) -> NDArray[Any]:
    try:
        array = np.load(path) if path.is_file() else None
    except Exception:  # NumPy evaluates the header as Python, which can raise anything.
        array = None
    if not isinstance(array, np.ndarray) or array.ndim != 1 or array.dtype.kind not in "iufc":
        raise ValueError(f"{path} is not a .npy file of one row of numbers; save it with NumPy")
    return array
