# SPDX-License-Identifier: GPL-3.0-or-later
"""Cells as people and spreadsheets write them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from decimal import Decimal

_BLANK = re.compile(r"|--?|\?|#?n/?a|-?nan|[+-]?inf(inity)?|null|none|#[a-z/0]+[!?]", re.I)
_GROUP_SPACE = re.compile(r"(?<=\d)[ '\u2019\xa0\u202f\u2009](?=\d{3}(?!\d))")
_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_STAMP = re.compile(r".{0,40}?(\d:\d\d|\d[-/. ]+\w+[-/., ]+\d\d|\d{8}T\d{6}).{0,32}")
_SPELLINGS = {
    mark: re.compile(
        rf"[+-]?(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}([{group}]\d{{2,3}})*[{group}]\d{{3}})"
        rf"([{mark}]\d*)?([eE][+-]?\d{{1,3}})?"
    )
    for mark, group in ((".", ","), (",", "."))
}


def is_blank(cell: str) -> bool:
    """Whether it is empty, or is some program's way of saying that it has no value."""
    return bool(_BLANK.fullmatch(cell))


def is_number(cell: str) -> bool:
    return bool(_marks_that_fit(cell))


def is_stamp(cell: str) -> bool:
    """Whether it looks like a date or a time of day."""
    return bool(_STAMP.fullmatch(cell)) and not is_number(cell)


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark in the first of these cells that can be read in only one way."""
    return next((marks[0] for marks in map(_marks_that_fit, cells) if len(marks) == 1), None)


def to_number(cell: str, mark: str | None) -> Decimal:
    """A Decimal, because a float does not hold every digit of a Unix time."""
    plain = _plain(cell)
    if mark is None and "," in plain and _EITHER_WAY.fullmatch(plain):
        raise ValueError(
            f"the comma in '{cell}' may mark decimals or thousands; set decimal to ',' or '.'"
        )
    mark = mark or "."
    if not _SPELLINGS[mark].fullmatch(plain):
        other = f" with '{mark}' for decimals, as the others are" if is_number(cell) else ""
        raise ValueError(f"'{cell}' is not a number{other}")
    return Decimal(plain.replace("," if mark == "." else ".", "").replace(",", "."))


def _plain(cell: str) -> str:
    return _GROUP_SPACE.sub("", cell.replace("\u2212", "-"))


def _marks_that_fit(cell: str) -> list[str]:
    plain = _plain(cell)
    return [mark for mark, spelling in _SPELLINGS.items() if spelling.fullmatch(plain)]
