# SPDX-License-Identifier: GPL-3.0-or-later
"""From a description to the samples that its radio would give."""

from __future__ import annotations

from typing import Any

import numpy as np
from gnuradio import blocks, gr
from numpy.typing import ArrayLike, NDArray

from .. import sar_python
from ..errors import naming
from ..text import FileName
from .description import Radar, Settings, load_radar
from .front_end import track_of

CHIRPS_A_STOP = 6
DIRECT_PATH_GAIN = 30


def radar_simulator(
    radar: FileName | Radar,
    targets: ArrayLike,
    *,
    positions: ArrayLike | None = None,
    laps: int = 1,
    **scene: Any,
) -> gr.basic_block:
    """A source of the samples that a described radar would record of (x, y, z[, amplitude]).

    `positions` has one row a pulse, and defaults to the description's rail or arc. Further
    keywords are raw_simulator_source's, such as noise and clutter_count.
    """
    radar = load_radar(radar)
    with naming(radar.path):
        radio = _radio(radar)
    positions = _positions(radar, radio) if positions is None else np.asarray(positions)
    order = _channel_order(radar)
    stops = radar.pulses.get("average_stops", False)
    leaks = radar.pulses["method"] == "direct_path" and len(order) == 1
    inverted = radar.pulses.get("edge") == "falling"
    if order == list(range(radar.channels)) and not (stops or leaks or inverted):
        return sar_python.raw_simulator_source(
            positions=positions, targets=targets, laps=laps, **(radio | scene)
        )

    # The rest need rearranging, so one lap is worked out beforehand.
    if stops:
        positions = np.repeat(positions, CHIRPS_A_STOP, axis=0)
    if leaks:
        radio["second_channel"] = "reference"
    made, tags = _render(positions=positions, targets=targets, **(radio | scene))
    made = made.reshape(-1, 1 if radio["second_channel"] == "none" else 2)
    if leaks:
        made = made[:, :1] + DIRECT_PATH_GAIN * made[:, 1:]
    if inverted:
        made[:, 1] *= -1
    if stops:
        made = _with_silences(made, round(radio["pri"] * radio["sample_rate"]))
    frames = np.zeros((len(made), radar.channels), dtype=np.complex64)
    frames[:, order] = made
    # An endless source repeats its tags, and a repeated time would run backwards.
    tags = [tag for tag in tags if laps > 0 or str(tag.key) != "rx_time"]
    return blocks.vector_source_c(np.tile(frames.ravel(), max(laps, 1)), laps == 0, tags=tags)


def _radio(radar: Radar) -> Settings:
    """raw_simulator_source's keywords for the radio and its faults."""
    rate, method = radar.sample_rate, radar.pulses["method"]
    if rate is None:
        raise ValueError("to simulate this radar, give its sample_rate under capture")
    waveform = dict(radar.waveform)
    if waveform["kind"] == "pulsed":
        waveform.setdefault("carrier", radar.capture.get("frequency", 0))

    # A recording of whole pulses starts `delay` into each. Others hold those samples too.
    delay = radar.pulses.get("delay", 0)
    skipped = delay if method == "count" else 0
    samples = radar.pulses["samples"] + max(round((delay - skipped) * rate), 0)
    bias = 2 * radar.processing.get("range_bias", 0) / sar_python.speed_of_light
    lag = radar.processing.get("loopback_delay", 0) + bias - skipped
    if waveform["kind"] == "impulse":
        waveform["first_range"] = (
            waveform.get("first_range", 0) - lag * sar_python.speed_of_light / 2
        )
    elif waveform["kind"] == "fmcw":
        waveform["sampling_start"] = waveform.get("sampling_start", 0) + skipped

    second = (
        "sync"
        if method == "sync"
        else "reference"
        if "reference_channel" in radar.pulses
        else "none"
    )
    pri = {"count": 0, "sync": 2 * samples / rate}.get(method, radar.pulses.get("pri", 0))
    return {
        "waveform": sar_python.waveform(**waveform),
        "sample_rate": rate,
        "samples": samples,
        "pri": pri,
        "lead_in": pri / 2 if method == "sync" else 0,
        "second_channel": second,
        "loopback_delay": lag if waveform["kind"] == "pulsed" else 0,
        "phase_sign": radar.processing.get("phase_sign", -1),
    }


def _positions(radar: Radar, radio: Settings) -> NDArray[np.float64]:
    if not radar.track.keys() & {"rail", "arc"}:
        raise ValueError(f"{radar.path}: this radar has no rail or arc; give positions")
    track = track_of(radar)
    if track.by_pulse:
        return np.asarray(track.positions)
    interval = radar.pulses.get("pri") or radio["pri"] or radio["samples"] / radio["sample_rate"]
    first = radio["lead_in"] + radar.track.get("clock_offset", 0)
    return np.asarray(track.positions_at(np.arange(first, track.times[-1], interval)))


def _channel_order(radar: Radar) -> list[int]:
    """Where the echo goes, and the reference or sync channel if there is one."""
    pulses = radar.pulses
    second = pulses.get("sync_channel", pulses.get("reference_channel"))
    echo = pulses.get("echo_channel", 1 if second == 0 else 0)
    if second is None and pulses["method"] == "sync":
        second = 1 if echo == 0 else 0
    return [echo] if second is None else [echo, second]


def _render(**keywords: Any) -> tuple[NDArray[np.complex64], list[gr.tag_t]]:
    source, sink = sar_python.raw_simulator_source(**keywords), blocks.vector_sink_c()
    flowgraph = gr.top_block()
    flowgraph.connect(source, sink)
    flowgraph.run()
    source.raise_if_failed()
    return np.array(sink.data(), dtype=np.complex64), list(sink.tags())


def _with_silences(frames: NDArray[np.complex64], period: int) -> NDArray[np.complex64]:
    stop = CHIRPS_A_STOP * period
    stops = frames[: len(frames) // stop * stop].reshape(-1, stop, 2)
    return np.pad(stops, ((0, 0), (0, 4 * period), (0, 0))).reshape(-1, 2)
