# SPDX-License-Identifier: GPL-3.0-or-later
"""Latitudes and longitudes whose hemisphere a table gives apart from their numbers."""

from __future__ import annotations

import numpy as np

from ..arrays import Reals
from .table import Table
from .values import is_blank

_NAMES = ("ns", "ew", "hem", "lat", "lon", "lng")
_UNRELATED = frozenset(("heading", "course", "bearing", "wind", "mode", "status"))


def signed(angles: Reals, table: Table, column: int, *, is_latitude: bool) -> Reals:
    """Negative wherever the header, or a column of letters, says south or west."""
    plus, minus = ("north", "south") if is_latitude else ("east", "west")
    signs = {plus: 1, plus[0]: 1, minus: -1, minus[0]: -1}
    label = table.label(column)
    explains_signs = any(word.startswith(("neg", "minus")) for word in label)
    if {signs[word] for word in label if word in signs} == {-1} and not explains_signs:
        return -np.abs(angles)

    lettered = _lettered_columns(table, signs)
    found = [other for other in lettered if _is_hemisphere(table, other, column, signs)]
    doubtful = [other for other in lettered if _UNRELATED.isdisjoint(table.label(other))]
    if len(found) != 1 and doubtful:
        raise ValueError(
            f"column {doubtful[0] + 1} may say that column {column + 1} is {minus}; name it "
            f"{(plus[0] + minus[0]).upper()} if it does, and otherwise remove it"
        )
    if not found:
        return angles

    def sign_of(cell: str) -> int:
        if cell.lower() not in signs:
            raise ValueError(f"'{cell}' is neither {plus} nor {minus}")
        return signs[cell.lower()]

    given = np.array(table.parse(found, sign_of), dtype=float)
    return np.where(given < 0, -np.abs(angles), given * angles)


def _is_hemisphere(table: Table, column: int, angle: int, signs: dict[str, int]) -> bool:
    if label := table.label(column):
        return any(word in signs or word.startswith(_NAMES) for word in label)
    return column == angle + 1


def _lettered_columns(table: Table, signs: dict[str, int]) -> list[int]:
    """Those in which most cells name a hemisphere, and any the negative one."""
    negative = {
        column
        for row in table.rows
        for column, cell in enumerate(row.cells)
        if cell.isalpha() and signs.get(cell.lower()) == -1
    }
    return [column for column in sorted(negative) if _is_mostly_signs(table, column, signs)]


def _is_mostly_signs(table: Table, column: int, signs: dict[str, int]) -> bool:
    cells = [row.cell(column).lower() for row in table.rows]
    return 2 * sum(cell in signs for cell in cells) > sum(not is_blank(cell) for cell in cells)
