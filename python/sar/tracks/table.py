# SPDX-License-Identifier: GPL-3.0-or-later
"""The one reader of CSV and its relatives: it finds the delimiter, header and rows."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Collection, Sequence
from decimal import Decimal
from statistics import median_high, median_low
from typing import NamedTuple, TypeVar

from .values import decimal_mark, is_blank, is_number, is_stamp, to_number

Column = str | int
Value = TypeVar("Value")


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def words(name: str) -> list[str]:
    """'Time (ms)', 'time_ms' and 'timeMs' are all ['time', 'ms']."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", re.sub("[\xb5\u03bc]", "u", name))
    spaced = re.sub("[\xb0\xba]", " deg ", spaced)
    spaced = re.sub(r"(?<!\w)-(?=[SW]\b)", " negative ", spaced)
    return re.findall(r"[^\W_]+", spaced.lower())


class Table:
    """Rows of values under any number of title and header rows."""

    def __init__(self, text: str, decimal: str | None = None) -> None:
        if decimal not in (None, ".", ","):
            raise ValueError(f"decimal must be '.' or ',', not {decimal!r}")
        if "\0" in text:
            raise ValueError("it is not a text file; save it as CSV")
        rows = _split(text)
        start = _first_data_row(rows)
        self.titles = rows[:start]
        self.rows = _without_notes(rows[start:], self.titles)
        self.width = max(len(row.cells) for row in self.rows)
        self._decimal = decimal
        self._header: Row | None = None

    def column(self, wanted: Column) -> int:
        """Finds a column by its number, counted from 1, or its name.

        A name may begin with words from the rows above the header: 'Position X'.
        """
        if isinstance(wanted, int):
            if not 1 <= wanted <= self.width:
                raise ValueError(f"there is no column {wanted}; they count from 1 to {self.width}")
            return wanted - 1
        name = words(wanted)

        def is_stacked(column: int, found: list[str]) -> bool:
            above = {word for row in self.titles for word in words(row.cell(column))}
            return name[-len(found) :] == found and above.issuperset(name)

        column = self._find(
            f"'{wanted}'",
            lambda _, found: "".join(found) == "".join(name),
            lambda _, found: found[: len(name)] == name,
            is_stacked,
        )
        if column is None:
            raise ValueError(f"no column is named '{wanted}'; {self.describe_columns()}")
        return column

    def guess(self, what: str, names: Collection[str], units: Collection[str]) -> int | None:
        """The column with one of these names and perhaps a unit, or else with such a word."""
        return self._find(
            what,
            lambda _, found: found[0] in names and all(word in units for word in found[1:]),
            lambda _, found: any(word in names for word in found),
        )

    def _find(self, what: str, *tests: Callable[[int, list[str]], bool]) -> int | None:
        for row in [self._header] if self._header else self._full_headers():
            for test in tests:
                names = enumerate(map(words, row.cells))
                found = [column for column, name in names if name and test(column, name)]
                if len(found) > 1:
                    numbers = ", ".join(str(column + 1) for column in found[:8])
                    raise ValueError(
                        f"{what} may be any of the columns {numbers} of line {row.line}; "
                        "choose one in columns, by name or number"
                    )
                if found:
                    self._use_header(row)
                    return found[0]
        return None

    def _use_header(self, header: Row) -> None:
        self._header = header
        # What has a digit or is blank under the header is damaged data, not a row of units.
        damaged = [row for row in self.titles if row.line > header.line and _may_be_data(row)]
        self.titles = [row for row in self.titles if row not in damaged]
        self.rows = damaged + self.rows
        for row in self.rows:
            if any(map(is_number, row.cells[len(header.cells) :])):
                raise ValueError(
                    f"line {row.line} has {len(row.cells)} values under {len(header.cells)} "
                    "names; name every column, and if commas mark decimals, put semicolons "
                    "between values"
                )

    def _full_headers(self) -> list[Row]:
        """Nearest first. A title that is narrower than the table names no column."""
        width = median_low(len(row.cells) for row in self.rows)
        full = [row for row in reversed(self.titles) if 2 * len(row.cells) > width]
        return sorted(full, key=_is_comment)

    def describe_columns(self) -> str:
        for row in [self._header] if self._header else self._full_headers():
            more = ", ..." if len(row.cells) > 12 else ""
            return f"line {row.line} has {', '.join(row.cells[:12])}{more}"
        return "the file has no header, so its columns have only numbers"

    def label(self, column: int) -> list[str]:
        """The words of a column's name, and of any row of units below it."""
        headers = self._full_headers()
        last = headers.index(self._header) if self._header else 0
        return [word for row in headers[: last + 1] for word in words(row.cell(column))]

    def numbers(self, column: int) -> list[Decimal | None]:
        mark = (
            self._decimal
            or decimal_mark(row.cell(column) for row in self.rows)
            or decimal_mark(cell for row in _sample(self.rows) for cell in row.cells)
        )
        return self.parse([column], lambda cell: to_number(cell, mark))

    def parse(self, columns: Sequence[int], read: Callable[[str], Value]) -> list[Value | None]:
        """Reads these columns, joined, in each row. A blank cell gives None."""
        values = []
        for row in self.rows:
            cells = [row.cell(column) for column in columns]
            try:
                values.append(None if any(map(is_blank, cells)) else read(" ".join(cells)))
            except ValueError as error:
                raise ValueError(f"line {row.line}, column {columns[0] + 1}: {error}") from None
        return values


def _is_value(cell: str) -> bool:
    return is_number(cell) or is_stamp(cell)


def _is_comment(row: Row) -> bool:
    return row.cell(0).startswith(("#", "%", "//")) and not is_blank(row.cell(0))


def _may_be_data(row: Row) -> bool:
    has_digit = bool(re.search(r"\d", "".join(row.cells)))
    return not _is_comment(row) and (has_digit or all(map(is_blank, row.cells)))


def _sample(items: list[Value]) -> list[Value]:
    return items[:: 1 + len(items) // 100]


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        spaced = " ".join(line.split()) if delimiter == " " else line
        cells = next(csv.reader([spaced], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error as error:
        raise ValueError(f"it is not a table: {error}") from None
    cells = [cell.strip().strip("'\u200b") for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _delimiter(lines: list[str]) -> str:
    sample = [line for line in _sample(lines) if re.search(r"\d", line)]

    def mostly(test: Callable[[str], object]) -> bool:
        return 2 * sum(bool(test(line)) for line in sample) > len(sample)

    for mark in "\t;|":
        if mostly(re.compile(re.escape(mark)).search):
            return mark
    # Under a header of one name, a lone comma is part of the value.
    header = next((line for line in lines if not re.search(r"\d", line)), ",")
    if "," not in header and mostly(lambda line: is_number(line.strip())):
        return ";"
    if mostly(lambda line: sum(map(is_number, line.split())) > 3):
        return " " if not mostly(lambda line: ", " in line) else ","
    is_spaced = mostly(lambda line: "," not in line and not _is_value(line.strip(' "')))
    return " " if is_spaced else ","


def _split(text: str) -> list[Row]:
    lines = text.split("\n")
    delimiter = _delimiter([line for line in lines if line.strip()])
    if delimiter == " ":
        lines = [re.sub(r"^([#%]) +", r"\1", line) for line in lines]
    rows = [Row(number, _cells(line, delimiter)) for number, line in enumerate(lines, 1)]
    return [row for row in rows if row.cells]


def _first_data_row(rows: list[Row]) -> int:
    """Titles and headers have more text than the usual row, or no values."""

    def values(row: Row) -> int:
        return 0 if _is_comment(row) else sum(map(_is_value, row.cells))

    def texts(row: Row) -> int:
        return sum(not is_blank(cell) and not _is_value(cell) for cell in row.cells)

    sample = [row for row in _sample(rows) if values(row)]
    if not sample:
        raise ValueError("it has no rows of numbers")
    usual_texts = median_low(map(texts, sample))
    usual_values = median_high(map(values, sample))
    start = next(
        (
            index
            for index, row in enumerate(rows)
            if texts(row) <= usual_texts and values(row) >= min(2, usual_values)
        ),
        0,
    )
    # A damaged or part-blank row just below the header is data too, not a title.
    while start > 0 and values(rows[start - 1]) > texts(rows[start - 1]) - usual_texts:
        start -= 1
    return start


def _without_notes(rows: list[Row], titles: list[Row]) -> list[Row]:
    """Leaves out comments, repeated headers, and lines of words such as a footer."""
    repeats = {tuple(row.cells) for row in titles}

    def is_note(row: Row) -> bool:
        first = row.cell(0)
        is_prose = not (first.lstrip("+-.")[:1].isdigit() or is_blank(first) or _is_value(first))
        return (
            _is_comment(row)
            or tuple(row.cells) in repeats
            or (is_prose and not any(map(is_number, row.cells)))
        )

    kept = [row for row in rows if not is_note(row)]
    if kept and all(len(row.cells) == 1 for row in kept):
        # In a single column, a word stands where a value should.
        inside = (row for row in rows if kept[0].line <= row.line <= kept[-1].line)
        kept = [row for row in inside if not _is_comment(row) and tuple(row.cells) not in repeats]
    if not kept:
        raise ValueError("it has no rows of numbers")
    return kept
