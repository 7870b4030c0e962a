# SPDX-License-Identifier: GPL-3.0-or-later
"""Where an interrupted image is kept, and how it is found again."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from pathlib import Path

from .. import sar_python


def waiting(outputs: Sequence[Path], settings: Collection[str]) -> tuple[Path, int] | None:
    """The file and pulses of an interrupted image that was formed with any of these settings."""
    place = _latest(outputs)
    info = _partial_info(place)
    return (place, info.pulses) if info and info.settings in settings else None


def save(image: sar_python.image, outputs: Sequence[Path]) -> tuple[Path, int]:
    """Destroys nothing of worth. Returns the file to resume from, and its pulses."""
    if (earlier := waiting(outputs, [image.info.settings])) and earlier[1] > image.info.pulses:
        return earlier
    own, aside = _places(outputs)
    free = own and not aside.exists() and (not own.exists() or _partial_info(own))
    place = own if own and free else aside
    sar_python.save_image(place, image)
    return place, image.info.pulses


def load(outputs: Sequence[Path], settings: Collection[str]) -> sar_python.image:
    """The interrupted image of these outputs, if it was formed with any of these settings."""
    place = _latest(outputs)
    if not place.exists():
        raise ValueError(f"{place}: there is no interrupted image to resume; leave out --resume")
    image = sar_python.load_image(place)
    if image.info.complete:
        raise ValueError(f"{place}: the image is complete already; leave out --resume")
    if not image.info.settings:
        raise ValueError(f"{place}: the run that formed it was not interrupted; leave out --resume")
    if image.info.settings not in settings:
        raise ValueError(
            f"{place}: it was formed with other options or from other input "
            f"({image.info.settings}); give the same, or leave out --resume"
        )
    return image


def discard(outputs: Sequence[Path]) -> None:
    """Removes what a finished run has resumed from."""
    _, aside = _places(outputs)
    aside.unlink(missing_ok=True)
    aside.with_suffix(".json").unlink(missing_ok=True)


def _latest(outputs: Sequence[Path]) -> Path:
    own, aside = _places(outputs)
    return aside if aside.exists() or own is None else own


def _places(outputs: Sequence[Path]) -> tuple[Path | None, Path]:
    own = next((output for output in outputs if output.suffix.lower() == ".npy"), None)
    return own, (own or outputs[0]).with_suffix(".partial.npy")


def _partial_info(place: Path) -> sar_python.image_info | None:
    try:
        info = sar_python.load_image_info(place)
    except ValueError:
        return None
    # Only an interrupted run records its settings.
    return info if info.settings and not info.complete else None
