# SPDX-License-Identifier: GPL-3.0-or-later
"""Checking a YAML document against a table of keys, with errors that give the line."""

from __future__ import annotations

import difflib
import math
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NoReturn

from .text import read_text

LARGEST_MIB = 1

# These take a node, not a value: YAML's own typing reads 77e9 as text and "no" as false.
Node = Any
Reader = Callable[[Node], Any]


def refuse(node: Node, cause: str) -> NoReturn:
    """Raises ValueError for a node."""
    raise ValueError(f"line {node.start_mark.line + 1}: {cause}")


def text(node: Node) -> str:
    """Any single value."""
    if not isinstance(node.value, str):
        refuse(node, "a single value is needed here, not a list or a section")
    return node.value.strip()


def number(node: Node) -> float:
    """A finite number."""
    try:
        value = float(text(node).replace("\u2212", "-"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        refuse(node, f"'{text(node)}' is not a number; write it like 2.4e9 or 0.38, with no unit")
    return value


def whole(node: Node) -> int:
    """A whole number."""
    value = number(node)
    if not value.is_integer() or abs(value) >= 2**31:
        refuse(node, f"'{text(node)}' is not a whole number below 2^31")
    return int(value)


def flag(node: Node) -> bool:
    """True or false."""
    return word("true", "yes", "on", "false", "no", "off")(node) in ("true", "yes", "on")


def column(node: Node) -> str | int:
    """A column's name, or its number."""
    return whole(node) if text(node).isdecimal() else text(node)


def word(*choices: str) -> Reader:
    """One of the choices, in any letter case."""

    def read(node: Node) -> str:
        if text(node).lower() not in choices:
            refuse(node, f"'{text(node)}' is not one of {', '.join(choices)}")
        return text(node).lower()

    return read


def listed(each: Reader, count: int | None = None) -> Reader:
    """A list, of this length if one is given."""

    def read(node: Node) -> list[Any]:
        if node.id != "sequence" or count not in (None, len(node.value)):
            refuse(node, f"a list of {count or 'some'} values is needed here, in square brackets")
        return [each(item) for item in node.value]

    return read


class Section:
    """Keys and their readers. A key that is left blank counts as absent."""

    def __init__(self, readers: Mapping[str, Reader], required: tuple[str, ...] = ()) -> None:
        self._readers = readers
        self._required = required

    def __call__(self, node: Node, root: Section | None = None) -> dict[str, Any]:
        if node.id != "mapping":
            refuse(node, "a section is needed here: indented lines of 'key: value'")
        found: dict[str, Any] = {}
        for key_node, value in node.value:
            key = text(key_node).lower()
            if key not in self._readers:
                refuse(key_node, f"unknown key '{text(key_node)}'; {self._hint(key, root or self)}")
            if key in found:
                refuse(key_node, f"'{key}' is given twice; keep one")
            read = self._readers[key]
            if not value.tag.endswith(":null"):
                found[key] = read(value, root or self) if isinstance(read, Section) else read(value)
        for key in self._required:
            if key not in found:
                refuse(node, f"'{key}' is missing from the section that starts here; add it")
        return found

    def places(self, path: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
        """The path to every key."""
        for key, read in self._readers.items():
            yield (*path, key)
            if isinstance(read, Section):
                yield from read.places((*path, key))

    def _hint(self, key: str, root: Section) -> str:
        homes = [
            ".".join(place[:-1]) or "no section" for place in root.places() if place[-1] == key
        ]
        if homes:
            return f"it belongs under {' or '.join(homes)}"
        (nearest,) = difflib.get_close_matches(key, self._readers, n=1, cutoff=0)
        return f"the nearest is '{nearest}'"


def read_yaml(path: Path, schema: Section, version: int, what: str, samples: str) -> dict[str, Any]:
    """A file's values. For errors, `what` it should be, and where `samples` of that are."""
    import yaml

    try:
        root = yaml.compose(read_text(path, LARGEST_MIB).expandtabs(4), yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"line {mark.line + 1}: " if mark else ""
        problem = getattr(error, "problem", None) or "it cannot be parsed"
        raise ValueError(f"{place}this is not valid YAML ({problem}); mend it") from None
    if root is None or root.id != "mapping":
        raise ValueError(f"this is not {what}; start from one in {samples}")
    # First, because a newer file's keys would only be reported as unknown.
    for key, value in root.value:
        if key.value == "format_version" and whole(value) != version:
            refuse(value, f"this gr-sar reads format version {version}; upgrade gr-sar")
    return schema(root)
