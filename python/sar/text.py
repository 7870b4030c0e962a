# SPDX-License-Identifier: GPL-3.0-or-later
"""Text files, however they were saved."""

from __future__ import annotations

import codecs
import os
import re
from pathlib import Path

FileName = str | os.PathLike[str]
LARGEST_TRACK_MIB = 256


def read_text(path: FileName, largest_mib: int = LARGEST_TRACK_MIB) -> str:
    """The file's text, with every line ending as a newline."""
    path = Path(path).expanduser()
    if path.exists() and not path.is_file():  # A pipe could block for ever.
        raise ValueError(
            f"this is {'a folder' if path.is_dir() else 'a pipe or device'}; name a file"
        )
    if path.stat().st_size > largest_mib << 20:
        raise ValueError(f"it is over the limit of {largest_mib} MiB; check the name, or trim it")
    data = path.read_bytes()
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    text = re.sub(r"\r*\n|\r", "\n", text).replace("\ufeff", "").rstrip("\0\x1a")
    if not text.strip():
        raise ValueError("the file is empty")
    return text


def _encoding(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # Without a mark, UTF-16 shows as a zero beside each ASCII character.
    even, odd = data[0:64:2], data[1:64:2]
    if all(even) and not any(odd):
        return "utf-16-le"
    if all(odd) and not any(even):
        return "utf-16-be"
    return "utf-8"
