"""Read a column's cells as numbers."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from ...base.arrays import Array, Floats
from ...base.quoting import listed
from ...base.validation import LARGEST_FEATURE
from ..cells.meanings import is_missing, quoted
from ..cells.numerals import (
    CURRENCIES,
    PERCENT_SIGNS,
    evident_mark,
    is_number,
    number_and_unit,
    number_in,
    to_floats,
)
from .values import (
    CellError,
    ColumnValues,
    Decimals,
    MixedUnits,
    NotANumber,
    UnclearMark,
    known_mark,
)


def read_numbers(
    name: str, cells: Array | list[str], decimals: Decimals, unit: str | None = None
) -> ColumnValues:
    if isinstance(cells, list):
        if unit:
            parts = {cell: number_and_unit(cell) for cell in set(cells)}
            bare = {cell: both[0] for cell, both in parts.items() if both and both[1] == unit}
            cells = [bare.get(cell, cell) for cell in cells]
        text = "".join(cells)
        mark = known_mark(cells, decimals) or _needed_mark(name, cells, text, decimals.doubtful)
        percent_rows: Sequence[int] = ()
        if any(sign in text for sign in PERCENT_SIGNS):
            percent_rows = [row for row, cell in enumerate(cells) if PERCENT_SIGNS & set(cell)]
        column = ColumnValues(_numbers(name, cells, mark or "."), mark, percent_rows)
    elif cells.dtype in (np.float16, np.float32):
        # Through its digits, their 0.1 stays 0.1, and does not become 0.10000000149.
        column = ColumnValues(cells.astype(str).astype(np.float64))
    else:
        column = ColumnValues(cells.astype(np.float64, copy=False))
    too_large = np.flatnonzero(abs(column.values) >= LARGEST_FEATURE)
    if len(too_large):
        problem = f"the number is too large; the limit is {LARGEST_FEATURE:g}"
        raise CellError(name, too_large[0], problem)
    return replace(column, unit=unit)


def check_percent_signs(name: str, read: ColumnValues, others: Floats) -> None:
    """Refuse 12% beside `others` such as 15, which are likely to be percentages as well."""
    typical = abs(float(np.median(read.values[read.percent_rows])))
    # A number that is ten times as large is nearer to the percentage than to the share.
    if np.any(abs(others) > max(1, 10 * typical)):
        problem = (
            "12% is read as 0.12, but this column also has, or was learned from, what look like "
            "percentages without the sign"
        )
        raise MixedUnits(name, read.percent_rows[0], problem)


def check_signs(name: str, cells: Sequence[str], read: ColumnValues) -> None:
    """Refuse a column that mixes currencies, or percentages with and without their sign."""
    if read.percent_rows:
        check_percent_signs(name, read, np.delete(read.values, read.percent_rows))
    text = "".join(cells)
    signs = sorted((sign for sign in CURRENCIES if sign in text), key=text.index)
    if len(signs) > 1:
        row = next(row for row, cell in enumerate(cells) if signs[1] in cell)
        raise MixedUnits(name, row, f"its numbers have several units, {listed(signs)}")


def _needed_mark(name: str, cells: Sequence[str], text: str, doubtful: str) -> str | None:
    """The mark that any cell shows, if some cell's value depends on it. `text` joins the cells."""
    if not any(mark in text for mark in doubtful):
        return None
    if mark := evident_mark(cells):
        return mark
    for row, cell in enumerate(cells):
        if any(mark in cell for mark in doubtful) and is_number(cell):
            raise UnclearMark(name, row, f"{quoted(cell)} could have decimals or thousands")
    return None


def _numbers(name: str, cells: Sequence[str], mark: str) -> Floats:
    """NaN for a missing cell. Any other cell that is no number is refused."""
    values = to_floats(cells, mark)
    missing = cache(is_missing)
    for row in np.flatnonzero(~np.isfinite(values)).tolist():
        cell = cells[row]
        if missing(cell) or number_in(cell, mark) is not None:
            continue
        if is_number(cell):
            problem = f"does not have the decimal mark {mark!r} of the other numbers"
            raise CellError(name, row, f"{quoted(cell)} {problem}")
        raise NotANumber(name, row, f"{quoted(cell)} is not a number, unlike its column")
    return values
