# SPDX-License-Identifier: GPL-3.0-or-later
"""From a description to the samples that its radio would give."""

from __future__ import annotations

import tempfile
from typing import Any

import numpy as np
import pmt
from gnuradio import blocks, gr
from numpy.typing import ArrayLike, NDArray

from .. import sar_python
from ..errors import naming
from ..pulses import describe_pulses
from ..text import FileName
from .description import Radar, Settings, load_radar
from .front_end import track_of

CHIRPS_A_STOP = 6
DIRECT_PATH_GAIN = 30
MOUNT_KEYS = ("lever_arm", "rx_lever_arm", "look", "depression", "boresight")


def radar_simulator(
    radar: FileName | Radar,
    targets: ArrayLike,
    *,
    positions: ArrayLike | None = None,
    laps: int = 1,
    **scene: Any,
) -> gr.basic_block:
    """A source of the samples that a described radar would record of (x, y, z[, amplitude]).

    `positions` are the tracked point's, one row a pulse, and default to the description's rail or
    arc. Further keywords are raw_simulator_source's, such as noise and clutter_count.
    """
    radar = load_radar(radar)
    with naming(radar.path):
        radio = _radio(radar)
    antennas = _antennas(radar, _positions(radar, radio) if positions is None else positions)
    order = _channel_order(radar)
    stops = radar.pulses.get("average_stops", False)
    leaks = radar.pulses["method"] == "direct_path" and len(order) == 1
    inverted = radar.pulses.get("edge") == "falling"
    if order == list(range(radar.channels)) and not (stops or leaks or inverted):
        return sar_python.raw_simulator_source(
            targets=targets, laps=laps, **(antennas | radio | scene)
        )

    # The rest need rearranging, so one lap is worked out beforehand.
    if stops:
        antennas = {key: np.repeat(rows, CHIRPS_A_STOP, axis=0) for key, rows in antennas.items()}
    if leaks:
        radio["second_channel"] = "reference"
    made, tags = _render(targets=targets, **(antennas | radio | scene))
    made = made.reshape(-1, 1 if radio["second_channel"] == "none" else 2)
    if leaks:
        made = made[:, :1] + DIRECT_PATH_GAIN * made[:, 1:]
    if inverted:
        made[:, 1] *= -1
    if stops:
        made = _with_silences(made, round(radio["pri"] * radio["sample_rate"]))
    frames = np.zeros((len(made), radar.channels), dtype=np.complex64)
    frames[:, order] = made
    if laps == 0:
        return _endless(frames, tags)
    return blocks.vector_source_c(np.tile(frames.ravel(), max(laps, 1)), tags=tags)


def _endless(frames: NDArray[np.complex64], tags: list[gr.tag_t]) -> gr.basic_block:
    """A Vector Source would repeat the tags, which is how a radio marks an overflow."""
    said = {str(tag.key): pmt.to_python(tag.value) for tag in tags}
    with tempfile.NamedTemporaryFile() as lap:  # The source keeps it open.
        frames.astype("<c8").tofile(lap.name)
        return sar_python.capture_source(
            lap.name,
            format="cf32_le",
            channels=frames.shape[1],
            sample_rate=said["rx_rate"],
            frequency=said["rx_freq"],
            laps=0,
        )


def _radio(radar: Radar) -> Settings:
    """raw_simulator_source's keywords for the radio and its faults."""
    rate, method = radar.sample_rate, radar.pulses["method"]
    if rate is None:
        raise ValueError("to simulate this radar, give its sample_rate under capture")
    waveform = dict(radar.waveform)
    if waveform["kind"] == "pulsed":
        waveform.setdefault("carrier", radar.capture.get("frequency", 0))
    elif method == "direct_path" or "reference_channel" in radar.pulses:
        raise ValueError("a direct path or a reference channel is simulated only if it is pulsed")

    # A recording of whole pulses starts `delay` into each. Others hold those samples too.
    delay = radar.pulses.get("delay", 0)
    skipped = delay if method == "count" else 0
    samples = radar.pulses["samples"] + max(round((delay - skipped) * rate), 0)
    lag = radar.processing.get("loopback_delay", 0)
    if waveform["kind"] == "fmcw":
        waveform["sampling_start"] = waveform.get("sampling_start", 0) + skipped
    elif "reference_channel" not in radar.pulses:
        # A sync's edge lies half way between two samples.
        lag -= skipped + (0.5 / rate if method == "sync" else 0)
    # A lag differs from a bias only by a phase that the whole image shares.
    bias = radar.processing.get("range_bias", 0) + lag * sar_python.speed_of_light / 2

    second = (
        "sync"
        if method == "sync"
        else "reference"
        if "reference_channel" in radar.pulses
        else "none"
    )
    pri = {"count": 0, "sync": 2 * samples / rate}.get(method, radar.pulses.get("pri", 0))
    start = radar.pulses.get("start_time", 0)
    return {
        "waveform": sar_python.waveform(**waveform),
        "sample_rate": rate,
        "samples": samples,
        "pri": pri,
        "lead_in": pri / 2 if method == "sync" else start % (pri or 1),
        "second_channel": second,
        "range_bias": bias,
        "phase_sign": radar.processing.get("phase_sign", -1),
    }


def _positions(radar: Radar, radio: Settings) -> NDArray[np.float64]:
    if not radar.track.keys() & {"rail", "arc"}:
        raise ValueError(f"{radar.path}: this radar has no rail or arc; give positions")
    track = track_of(radar)
    if track.by_pulse:
        return np.asarray(track.positions)
    interval = radar.pulses.get("pri") or radio["pri"] or radio["samples"] / radio["sample_rate"]
    first = radar.track.get("clock_offset", 0)
    return np.asarray(track.positions_at(np.arange(first, track.times[-1], interval)))


def _antennas(radar: Radar, positions: ArrayLike) -> dict[str, NDArray[Any]]:
    """raw_simulator_source's keywords for where the tagger will put the antennas."""
    mount = {key: value for key, value in radar.track.items() if key in MOUNT_KEYS}
    if not mount:
        return {"positions": np.asarray(positions)}
    blank = describe_pulses(positions, samples=2, first=0, step=1, carrier=1)
    tagger = sar_python.track_tagger(sar_python.track(positions), **mount)
    collector = sar_python.pulse_collector(keep=len(blank))
    _run(sar_python.pulse_source(np.zeros((len(blank), 2)), blank), tagger, collector)
    if tagger.dropped_pulses():
        raise ValueError(f"{radar.path}: a lever arm or a look needs positions that keep moving")
    pulses = [each.pulse for each in collector.take_pulses()]
    fields = {"positions": "tx", "rx_positions": "rx", "boresight": "boresight"}
    return {key: np.array([getattr(each, name) for each in pulses]) for key, name in fields.items()}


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
    _run(source, sink)
    return np.array(sink.data(), dtype=np.complex64), list(sink.tags())


def _run(*stages: gr.basic_block) -> None:
    flowgraph = gr.top_block()
    flowgraph.connect(*stages)
    flowgraph.run()
    for stage in stages[:-1]:
        stage.raise_if_failed()


def _with_silences(frames: NDArray[np.complex64], period: int) -> NDArray[np.complex64]:
    stop = CHIRPS_A_STOP * period
    stops = frames[: len(frames) // stop * stop].reshape(-1, stop, 2)
    return np.pad(stops, ((0, 0), (0, 4 * period), (0, 0))).reshape(-1, 2)
