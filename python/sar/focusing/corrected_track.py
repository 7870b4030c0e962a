# SPDX-License-Identifier: GPL-3.0-or-later
"""The track that puts a capture's pulses where autofocus has moved them."""

from __future__ import annotations

import numpy as np

from .. import sar_python
from ..arrays import Reals
from ..pulses import ANTENNAS, INDEX, TIME
from ..radar import capture_reader
from .track_clock import pulse_clock, pulse_table


def corrected_track(reader: capture_reader, corrections: Reals) -> sar_python.track:
    """It is of the same tracked point and on the same clock, so the same description reads it."""
    flown, clock, table = reader.track, pulse_clock(reader), pulse_table(reader)

    def track_times(placed: Reals) -> Reals:
        if flown.by_pulse:
            return np.rint(np.interp(placed[:, INDEX], clock.indices, clock.track_times))
        return np.asarray(placed[:, TIME] + (clock.track_times[0] - clock.pulse_times[0]))

    placed_times = track_times(table)
    wanted = table[:, ANTENNAS][:, :3] + corrections
    times = np.arange(flown.times[-1] + 1) if flown.by_pulse else _row_times(reader, placed_times)
    max_gap = reader.placing.get("max_gap")
    positions = flown.positions_at(times, max_gap=max_gap)
    attitude = flown.attitude_at(times, max_gap=max_gap) if len(flown.attitude) else None

    # A lever arm that turns with the course moves again when the course has been corrected.
    missing = corrections
    for _ in range(16):
        positions += _means_at(times, placed_times, missing)
        made = sar_python.track(
            positions,
            None if flown.by_pulse else times,
            epoch=flown.epoch,
            geodetic_origin=flown.geodetic_origin,
            attitude=attitude,
        )
        made.starts_with_pulses = flown.starts_with_pulses
        again = pulse_table(reader.changed(track=made))
        if len(again) != len(table):  # The motion gate has changed its mind.
            break
        missing = wanted - again[:, ANTENNAS][:, :3]
        if np.abs(missing).max() < 1e-6:
            break
    return made


def _row_times(reader: capture_reader, placed: Reals) -> Reals:
    """One for each pulse and a few beyond, and the track's ends, which `align_start` goes by."""
    start, end = reader.track.times[[0, -1]]
    distinct = np.unique(placed)
    step = float(np.median(np.diff(distinct)))
    margin = step * np.arange(1, 3 + reader.placing.get("motion_window", 0.2) / step)
    # The rows go on where the motion gate left pulses out, so that it still can.
    clock = pulse_clock(reader).track_times
    inner = np.concatenate([clock[0] - margin, clock, clock[-1] + margin])
    inner = inner[(inner > start + step / 4) & (inner < end - step / 4)]
    return np.asarray(np.unique(np.concatenate([[start], inner, [end]]).round(6)))


def _means_at(times: Reals, placed: Reals, values: Reals) -> Reals:
    """Several channels' pulses may share a time."""
    distinct, groups, counts = np.unique(placed, return_inverse=True, return_counts=True)
    means = (np.bincount(groups, column) / counts for column in values.T)
    return np.column_stack([np.interp(times, distinct, column) for column in means])
