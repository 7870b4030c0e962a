# SPDX-License-Identifier: GPL-3.0-or-later
"""Where an interrupted image is kept, and how it is found again."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from .. import sar_python


def save(image: sar_python.image, outputs: Sequence[Path]) -> Path:
    """Saves under the output's own name only where that destroys nothing of worth."""
    own, aside = _places(outputs)
    free = own is not None and not aside.exists() and (not own.exists() or _is_partial(own))
    place = own if own and free else aside
    sar_python.save_image(place, image)
    return place


def load(outputs: Sequence[Path], settings: str) -> sar_python.image:
    """The interrupted image of these outputs, if it was formed with the same settings."""
    own, aside = _places(outputs)
    place = aside if aside.exists() or own is None else own
    if not place.exists():
        raise ValueError(f"{place}: there is no interrupted image to resume; leave out --resume")
    image = sar_python.load_image(place)
    if image.info.complete:
        raise ValueError(f"{place}: the image is complete already; leave out --resume")
    if image.info.settings != settings:
        raise ValueError(
            f"{place}: it was formed with other options ({image.info.settings or 'unknown'}); "
            "give the same, or leave out --resume"
        )
    return image


def discard(outputs: Sequence[Path]) -> None:
    """Removes what a finished run has resumed from."""
    _, aside = _places(outputs)
    aside.unlink(missing_ok=True)
    aside.with_suffix(".json").unlink(missing_ok=True)


def _places(outputs: Sequence[Path]) -> tuple[Path | None, Path]:
    own = next((output for output in outputs if output.suffix.lower() == ".npy"), None)
    return own, (own or outputs[0]).with_suffix(".partial.npy")


def _is_partial(place: Path) -> bool:
    try:
        info = sar_python.load_image_info(place)
    except ValueError:
        return False
    # Only an interrupted run records its settings.
    return not info.complete and bool(info.settings)
