# SPDX-License-Identifier: GPL-3.0-or-later
"""CPHD files whose beam moves, for the tests and the benchmark."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..sar_python import speed_of_light
from .synthetic import CARRIER, RECORD, SPEED, SyntheticPass, _to_xml, local_frame


@dataclass(frozen=True)
class SyntheticStrip(SyntheticPass):
    """A straight pass that looks down to the right, and lights each target only for its dwell.

    The image area is what is lit for a whole dwell, `half_side` to each side.
    """

    dwells: float = 3.0  #: The collection's length
    slide: float = 1.0  #: The beam's speed over the platform's: 1 is a stripmap, and 0 a spotlight
    slant_range: float = 9e3
    heading: float = -12.0  #: Degrees east of north

    @property
    def dwell_length(self) -> float:
        """The metres flown in one dwell."""
        return self.slant_range * self.bandwidth / CARRIER * math.sqrt(0.5)

    @property
    def axes(self) -> NDArray[np.float64]:
        """Across and along the track, as rows."""
        sine, cosine = math.sin(math.radians(self.heading)), math.cos(math.radians(self.heading))
        return np.array([[cosine, -sine, 0], [sine, cosine, 0]])

    def flown(self) -> NDArray[np.float64]:
        """Where each vector is sent, in metres from the middle of the track."""
        return ((np.arange(self.vectors) + 0.5) / self.vectors - 0.5) * self._length

    def place_in_dwell(self, flown: ArrayLike, point: ArrayLike) -> NDArray[np.float64]:
        """It is from -0.5 to 0.5 while the point is lit."""
        middle = self.axes[1] @ point / self.slide if self.slide else 0
        return np.asarray(np.subtract(flown, middle) / self.dwell_length)

    def parameters(self) -> NDArray[np.void]:
        centre, axes = local_frame(self.origin)
        across, along = self.axes @ axes
        records = super().parameters()
        broadside = centre + self.slant_range * math.sqrt(0.5) * (axes[2] - across)
        records["TxPos"] = broadside + np.outer(self.flown(), along)
        records["RcvPos"] = records["TxPos"] + 2 * self._delay * SPEED * along
        records["SRPPos"] = centre + np.outer(self.slide * self.flown(), along)
        records["TxTime"] = (self.flown() + self._length / 2) / SPEED
        return records

    def xml(self, record: np.dtype[np.void] = RECORD) -> str:
        def polynomial(kind: str, *terms: float) -> str:
            listed = "".join(
                f'<Coef exponent1="0" exponent2="{n}">{term}</Coef>' for n, term in enumerate(terms)
            )
            return _to_xml({kind: {"Identifier": "1", f"{kind}Poly": listed}})

        def planar(across: NDArray[np.float64], along: NDArray[np.float64]) -> str:
            return _to_xml({"uIAX": across, "uIAY": along})

        def area(half_length: float) -> str:
            corner = np.array([self.half_side, half_length])
            return _to_xml({"X1Y1": -corner, "X2Y2": corner})

        middle = self._length / 2 / SPEED + self._delay
        dwell = polynomial("CODTime", middle, 1 / (self.slide * SPEED) if self.slide else 0)
        dwell += polynomial("DwellTime", self.dwell_length / SPEED)
        channel = {"Identifier": "VV", "DwellTimes": {"CODId": 1, "DwellId": 1}}
        axes = local_frame(self.origin)[1]
        half_length = self.slide * (self._length - self.dwell_length) / 2 or self.half_side
        mode = {0.0: "SPOTLIGHT", 1.0: "STRIPMAP"}.get(self.slide, "DYNAMIC STRIPMAP")
        text = super().xml(record)
        for old, new in (
            ("SPOTLIGHT", mode),
            (planar(*axes[:2]), planar(*(self.axes @ axes))),
            (area(self.half_side), area(half_length)),
            ("</RefChId>", "</RefChId>" + _to_xml({"Parameters": channel})),
            ("<PVP>", f"<Dwell>{dwell}</Dwell><PVP>"),
        ):
            text = text.replace(old, new)
        return text

    def strength(self, records: NDArray[np.void], target: ArrayLike) -> NDArray[np.float64]:
        """Of a target's echo in each of these vectors."""
        flown = SPEED * records["TxTime"] - self._length / 2
        return (np.abs(self.place_in_dwell(flown, target)) <= 0.5).astype(float)

    def signal(self, records: NDArray[np.void]) -> NDArray[Any]:
        echoes = [
            SyntheticPass.signal(replace(self, targets=[target]), records)
            for target in self.targets
        ]
        strengths = [self.strength(records, target) for target in self.targets]
        return np.asarray(np.einsum("tv,tvs->vs", strengths, echoes), echoes[0].dtype)

    @property
    def _length(self) -> float:
        return self.dwells * self.dwell_length

    @property
    def _delay(self) -> float:
        return float(self.slant_range / speed_of_light)
