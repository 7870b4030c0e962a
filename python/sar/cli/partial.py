# SPDX-License-Identifier: GPL-3.0-or-later
"""Where an interrupted image is kept, and how it is found again."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from pathlib import Path

from .. import sar_python


def fingerprint(files: Sequence[Path]) -> str:
    """Tells one recording from another by its size and some pieces, whatever its name."""
    digest = hashlib.sha256()
    for file in files:
        samples = file.with_suffix(".sigmf-data")
        with (samples if samples.is_file() else file).open("rb") as opened:
            size = opened.seek(0, 2)
            digest.update(str(size).encode())
            for piece in range(16):
                opened.seek(size * piece // 16)
                digest.update(opened.read(1 << 14))
    return digest.hexdigest()[:12]


def waiting(outputs: Sequence[Path], settings: str) -> tuple[Path, int] | None:
    """The file and pulses of an interrupted image that this run could resume."""
    place = _latest(outputs)
    if not place.exists() or not _is_partial(place):
        return None
    info = sar_python.load_image_info(place)
    return (place, info.pulses) if info.settings == settings else None


def save(image: sar_python.image, outputs: Sequence[Path]) -> tuple[Path, int]:
    """Destroys nothing of worth. Returns the file to resume from, and its pulses."""
    if (earlier := waiting(outputs, image.info.settings)) and earlier[1] > image.info.pulses:
        return earlier
    own, aside = _places(outputs)
    free = own is not None and not aside.exists() and (not own.exists() or _is_partial(own))
    place = own if own and free else aside
    sar_python.save_image(place, image)
    return place, image.info.pulses


def load(outputs: Sequence[Path], settings: str) -> sar_python.image:
    """The interrupted image of these outputs, if it was formed with the same settings."""
    place = _latest(outputs)
    if not place.exists():
        raise ValueError(f"{place}: there is no interrupted image to resume; leave out --resume")
    image = sar_python.load_image(place)
    if image.info.complete:
        raise ValueError(f"{place}: the image is complete already; leave out --resume")
    if image.info.settings != settings:
        raise ValueError(
            f"{place}: it was formed with other options or from other input "
            f"({image.info.settings or 'unknown'}); give the same, or leave out --resume"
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


def _is_partial(place: Path) -> bool:
    try:
        info = sar_python.load_image_info(place)
    except ValueError:
        return False
    # Only an interrupted run records its settings.
    return not info.complete and bool(info.settings)
