# SPDX-License-Identifier: GPL-3.0-or-later
"""Latitudes and longitudes whose hemisphere a table gives apart from their numbers."""

from __future__ import annotations

import numpy as np

from ..arrays import Reals
from .table import Table
from .values import is_blank


def signed(angles: Reals, table: Table, column: int, *, is_latitude: bool) -> Reals:
    """Negative wherever the header, or a column of letters, says south or west."""
    plus, minus = ("north", "south") if is_latitude else ("east", "west")
    label = table.label(column)
    says_minus = minus in label or label[-2:] in (["deg", minus[0]], ["degrees", minus[0]])
    if says_minus and plus not in label:
        return -np.abs(angles)

    signs = {plus: 1, plus[0]: 1, minus: -1, minus[0]: -1}
    found = [other for other in range(table.width) if _has_signs(table, other, signs)]
    if column + 1 in found:
        found = [column + 1]
    if len(found) > 1:
        raise ValueError(
            f"columns {found[0] + 1} and {found[1] + 1} may each give the hemisphere of column "
            f"{column + 1}; put the right one just after it"
        )
    if not found:
        return angles

    def sign_of(cell: str) -> int:
        if cell.lower() not in signs:
            raise ValueError(f"'{cell}' is neither {plus} nor {minus}")
        return signs[cell.lower()]

    given = np.array(table.parse(found, sign_of), dtype=float)
    return np.where(given < 0, -np.abs(angles), given * angles)


def _has_signs(table: Table, column: int, signs: dict[str, int]) -> bool:
    """Whether most of its cells name a hemisphere, and any the negative one."""
    cells = [row.cell(column).lower() for row in table.rows]
    if not any(signs.get(cell) == -1 for cell in cells):
        return False
    return 2 * sum(cell in signs for cell in cells) > sum(not is_blank(cell) for cell in cells)
