# SPDX-License-Identifier: GPL-3.0-or-later
"""A radio's capture, read as its radar's description says."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from .. import sar_python
from ..errors import naming
from ..text import FileName
from .description import Radar, load_radar
from .front_end import settings_of

SELF_DESCRIBING = (".sigmf-meta", ".sigmf-data", ".wav")
PULSES_PER_STORE = 8192


def capture_keywords(file: Path, radar: Radar) -> dict[str, Any]:
    """For capture_source: what the description says, and the file itself does not."""
    keywords = dict(radar.capture)
    if file.suffix.lower() in SELF_DESCRIBING:
        # The same radar may be recorded raw one day and as SigMF the next.
        keywords.pop("format", None)
        keywords.pop("header_bytes", None)
    elif "format" in keywords:
        keywords |= {"channels": radar.channels, "sample_rate": radar.sample_rate}
        if _holds_only_pulses(radar):
            keywords.setdefault("chirp_samples", radar.pulses["samples"])

    # A description has what the radio was asked for, and its recording what it gave.
    for key in ("sample_rate", "frequency"):
        others = keywords | {"frequency": None, key: None}
        with suppress(ValueError):  # The caller meets any fault that remains.
            if keywords.get(key) and getattr(sar_python.capture_source(file, **others), key)():
                del keywords[key]
    return keywords


def _holds_only_pulses(radar: Radar) -> bool:
    period = radar.pulses.get("pri", 0) * (radar.sample_rate or 0)
    return bool(radar.pulses["method"] == "count" or math.isclose(period, radar.pulses["samples"]))


def _doubts(source: sar_python.capture_source, radar: Radar) -> list[str]:
    """What the capture has, and the description does not account for."""
    doubts = []
    asked, tuned = radar.capture.get("frequency"), source.frequency()
    if asked and tuned and not math.isclose(asked, tuned, rel_tol=1e-6):
        doubts.append(f"it was recorded at {tuned:.10g} Hz, not the {asked:.10g} Hz described")
    if source.channels() > radar.channels and "echo_channel" not in radar.pulses:
        doubts.append(
            f"it has {source.channels()} channels, and only the first free one is imaged; set "
            "echo_channel, or save it as complex samples if they are I and Q"
        )
    return doubts


class capture_reader:
    """Finds and places a capture's raw pulses, and leaves their samples in the file.

    The arguments are radar_front_end's. Iterating gives consecutive pulse_stores, so that a long
    capture needs little memory, and `store()` gives one of them all. `ranging` is the keywords with
    which an imager compresses them.
    """

    def __init__(
        self,
        path: FileName,
        radar: FileName | Radar,
        *,
        track: FileName | sar_python.track | None = None,
        pulse_times: FileName | None = None,
    ) -> None:
        self.path, radar = Path(path), load_radar(radar)
        self._keywords = capture_keywords(self.path, radar)
        source = sar_python.capture_source(self.path, **self._keywords)
        if source.channels() < (needed := replace(radar, capture={}).channels):
            raise ValueError(
                f"{path}: it has {source.channels()} of the {needed} channels that "
                f"{radar.path.name} needs; record them all, "
                "and tell the recorder how many there are"
            )
        self._doubts = _doubts(source, radar)
        self.files: list[Path] = source.files()
        self.frames: int = source.frames()  #: Samples of each channel
        self.radar = replace(radar, capture=radar.capture | {"channels": source.channels()})
        settings = settings_of(self.radar, track, pulse_times)
        self.track: sar_python.track = settings.track
        _, self._framing, self._placing, self.ranging = settings
        self._open()  # A bad setting is refused now.
        with naming(radar.path):
            sar_python._range_options(**self.ranging).validate()

        rate = source.sample_rate() or radar.sample_rate or 0
        period = max(self._framing["samples"], (self._framing.get("pri") or 0) * rate)
        self._frames_per_store = int(min(PULSES_PER_STORE * period, 1 << 28))

    def __iter__(self) -> Iterator[sar_python.pulse_store]:
        notes: list[str] = []
        for store, _ in self.parts(notes):
            self._warn(notes)
            yield store

    def store(self) -> sar_python.pulse_store:
        """The whole aperture."""
        reader = self._open()
        with naming(self.path):
            whole = reader.next(self.frames)
        self._warn(self._doubts + reader.take_warnings())
        return whole

    def parts(self, notes: list[str]) -> Iterator[tuple[sar_python.pulse_store, int]]:
        """Each store, with the frames that have been read by then. Warnings go to `notes`."""
        reader = self._open()
        notes += self._doubts
        while (store := reader.next(self._frames_per_store)) is not None:
            notes += reader.take_warnings()
            yield store, reader.frames_read()

    def _open(self) -> Any:
        with naming(self.radar.path):
            return sar_python._capture_reader(
                self.path,
                sar_python._pulse_framing(**self._framing),
                self.track,
                sar_python._track_options(**self._placing),
                **self._keywords,
            )

    def _warn(self, notes: list[str]) -> None:
        while notes:
            warnings.warn(f"{self.path}: {notes.pop(0)}", RuntimeWarning, stacklevel=3)
