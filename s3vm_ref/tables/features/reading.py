"""Decide whether a column holds numbers or categories, and read it so."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ...base.arrays import Array
from ...base.quoting import listed
from ..cells.meanings import as_cell, is_missing, quoted
from ..cells.numerals import (
    are_no_units,
    is_number,
    number_and_unit,
    number_in,
)
from .categories import are_few, find_categories, meaning_counts, read_categories, spelling_matters
from .numbers import check_signs, read_numbers
from .values import (
    FEW_VALUES,
    ColumnValues,
    Decimals,
    MixedUnits,
    NotANumber,
    sample_of,
)


def read_column(
    name: str, column: ArrayLike, decimals: Decimals, *, exact: bool = False, keep: bool = False
) -> ColumnValues:
    """Read a column as numbers if at least half of its cells are, and else as categories.

    With `exact`, no two spellings are one category. With `keep`, no mix of units is refused.
    """
    cells = numbers_or_cells(name, column)
    if not isinstance(cells, list):
        return read_numbers(name, cells, decimals)
    sample = sample_of(cells)
    if 2 * sum(map(is_number, sample)) >= len(sample) and not _are_grades(sample, cells):
        read = read_numbers(name, cells, decimals)
        if not keep:
            check_signs(name, cells, read)
        return read
    if not keep and (unit := _unit_of(name, cells, sample)):
        return read_numbers(name, cells, decimals, unit)
    exact = exact or spelling_matters(cells, decimals)
    categories, rare = find_categories(name, cells, meaning_counts(cells, decimals, exact))
    return read_categories(cells, decimals, categories, rare, exact)


def numbers_or_cells(name: str, column: ArrayLike) -> Array | list[str]:
    """An array if the column's type is one of numbers, and else the text of each value."""
    if isinstance(column, list) and set(map(type, column)) == {str}:
        return column
    if isinstance(column, np.ma.MaskedArray):
        column = column.tolist()  # with None for each masked value
    # NumPy would turn a list's numbers into texts to match a text, and True into 1 to match NaN.
    mixed = isinstance(column, list | tuple) and any(isinstance(v, str | bool) for v in column)
    array = np.asarray(column, dtype=object if mixed else None)
    if array.ndim != 1:
        raise ValueError(f"column {name!r} must have 1 dimension, not shape {array.shape}")
    return array if array.dtype.kind in "fiu" else [as_cell(value, None) for value in array]


def _unit_of(name: str, cells: Sequence[str], sample: Sequence[str]) -> str | None:
    """That of a column such as 5M, 19M and 64M. None if it is one of categories."""
    if 2 * sum(number_and_unit(cell) is not None for cell in sample) <= len(sample):
        return None
    parts = {cell: number_and_unit(cell) for cell in dict.fromkeys(cells) if not is_missing(cell)}
    # Zero is the same in any unit, and is often written without one.
    units = {
        cell: both[1] if both else "" for cell, both in parts.items() if number_in(cell, ".") != 0
    }
    different = list(dict.fromkeys(units.values()))
    if len(different) == 1:
        return different[0]
    if are_no_units(set(different) - {""}) or are_few(
        meaning_counts(cells, Decimals(), exact=False)
    ):
        return None
    usual = Counter(units.values()).most_common(1)[0][0]
    odd = next(cell for cell, unit in units.items() if unit != usual)
    if not (units[odd] or is_number(odd)):
        raise NotANumber(
            name, cells.index(odd), f"{quoted(odd)} is not a number, unlike its column"
        )
    named = listed(repr(unit) if unit else "none" for unit in different)
    raise MixedUnits(name, cells.index(odd), f"its numbers have several units, {named}")


def _are_grades(sample: Sequence[str], cells: Sequence[str]) -> bool:
    """Few values that all repeat, with a word among them, as in 2, 3, 4 and "5 or more"."""
    if len(set(sample)) > FEW_VALUES or all(map(is_number, set(sample))):
        return False
    counts = meaning_counts(cells, Decimals(), exact=False)
    # A dash, or a spreadsheet's error such as #REF!, is no word: it stands for an absent number.
    return len(counts) <= FEW_VALUES and all(
        count > 1 and re.match(r"[^#]*\w", value) for value, count in counts.items()
    )
