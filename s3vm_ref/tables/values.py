"""Read one column's cells as numbers or as categories."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Array, Floats
from ..base.validation import LARGEST_FEATURE
from .cells import TRUTHS, as_cell, fold, is_missing, meaning, quoted
from .numerals import PERCENT_SIGNS, evident_mark, is_number, number_in, to_floats

FEW_VALUES = 20  # So many different values can be classes, or categories of which none is rare.
MOST_CATEGORIES = 100  # Each is a feature, so the rarer ones beyond these share one.
RECURRING = 3  # A value in so many cells recurs. Two people can share a name.
TELLING_CELLS = 1000  # So many cells show what kind of column they come from.


class CellError(ValueError):
    """A cell that cannot become a feature. A reader of files can name its line instead."""

    def __init__(self, column: str, row: int, problem: str) -> None:
        super().__init__(f"row {row}, column {column!r}: {problem}")
        self.column, self.row, self.problem = column, row, problem


class FreeText(CellError):
    """Texts that seldom recur, such as names or dates, and so are no categories."""


class NotANumber(CellError):
    """A word among numbers."""


class UnclearMark(CellError):
    """A number such as 1,250, with nothing to show what its mark means."""


@dataclass(frozen=True)
class Decimals:
    """What is known of the decimal mark, apart from what a column's own cells show."""

    given: str | None = None  # by the user; it outranks the cells
    likely: str | None = None  # as the file's other columns show it
    doubtful: str = ","  # A number with one of these marks is refused unless the mark is known.
    usual: str | None = None  # in files with this one's separator


@dataclass(frozen=True)
class ColumnValues:
    """A column that was read. One without categories holds numbers."""

    values: Floats  # a number, or a position in `categories`; NaN where the cell is missing
    decimal: str | None = None
    percent_rows: Sequence[int] = ()  # those whose number has a percent sign
    categories: tuple[str, ...] = ()
    rare: tuple[str, ...] = ()  # These all have the position after the last category.
    unseen: Sequence[tuple[int, str]] = ()  # the row and the value of each cell that is neither


def read_column(name: str, column: ArrayLike, decimals: Decimals) -> ColumnValues:
    """Read a column as numbers if at least half of its cells are, and else as categories."""
    cells = numbers_or_cells(name, column)
    if isinstance(cells, list):
        telling = _telling_cells(cells)
        if 2 * sum(map(is_number, telling)) < len(telling) or _are_grades(telling, cells):
            return read_categories(cells, decimals, *_find_categories(name, cells, decimals))
    return read_numbers(name, cells, decimals)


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


def read_numbers(name: str, cells: Array | list[str], decimals: Decimals) -> ColumnValues:
    if isinstance(cells, list):
        text = "".join(cells)
        mark = _known_mark(cells, decimals) or _needed_mark(name, cells, text, decimals.doubtful)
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
    return column


def read_categories(
    cells: Array | list[str], decimals: Decimals, categories: tuple[str, ...], rare: tuple[str, ...]
) -> ColumnValues:
    """A value that is in neither tuple counts as missing, and is reported as unseen."""
    if not isinstance(cells, list):
        cells = [as_cell(number, None) for number in cells]
    known = dict.fromkeys(rare, len(categories)) | {text: i for i, text in enumerate(categories)}
    # A model of format 1 has its categories as they were spelled, and not their meanings.
    known = {meaning(text, "."): i for text, i in known.items()} | known
    if known.keys() <= TRUTHS.keys():
        known |= {TRUTHS[word]: i for word, i in known.items()}
    meanings = _meanings(cells, decimals)
    positions = {
        cell: known.get(fold(cell), known.get(meant, np.nan)) for cell, meant in meanings.items()
    }
    values = np.array([positions.get(cell, np.nan) for cell in cells], dtype=np.float64)
    gaps = np.flatnonzero(np.isnan(values)).tolist()
    unseen = [(row, meanings[cells[row]]) for row in gaps if cells[row] in meanings]
    return ColumnValues(values, categories=categories, rare=rare, unseen=unseen)


def _telling_cells(cells: Sequence[str]) -> list[str]:
    """Cells that are not missing, from all over the column."""
    spaced = [cell for cell in cells[:: 1 + len(cells) // TELLING_CELLS] if not is_missing(cell)]
    return spaced or [cell for cell in dict.fromkeys(cells) if not is_missing(cell)][:TELLING_CELLS]


def _are_grades(telling: Sequence[str], cells: Sequence[str]) -> bool:
    """Few values that all repeat, with a word among them, as in 2, 3, 4 and "5 or more"."""
    if len(set(telling)) > FEW_VALUES or all(map(is_number, set(telling))):
        return False
    counts = _counts(cells, Decimals())
    # A dash, or a spreadsheet's error such as #REF!, is no word: it stands for an absent number.
    return len(counts) <= FEW_VALUES and all(
        count > 1 and re.match(r"[^#]*\w", value) for value, count in counts.items()
    )


def _meanings(cells: Sequence[str], decimals: Decimals) -> dict[str, str]:
    """The meaning of each different cell that is not missing."""
    mark = _known_mark(cells, decimals) or "."
    return {cell: meaning(cell, mark) for cell in set(cells) if not is_missing(cell)}


def _counts(cells: Sequence[str], decimals: Decimals) -> Counter[str]:
    """How many cells have each meaning."""
    spellings, counts = Counter(cells), Counter[str]()
    for cell, meant in _meanings(cells, decimals).items():
        counts[meant] += spellings[cell]
    return counts


def _find_categories(
    name: str, cells: Sequence[str], decimals: Decimals
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The values that get a feature each, and the rare ones that share one."""
    counts = _counts(cells, decimals)
    filled = counts.total()
    if len(counts) <= min(FEW_VALUES, max(2, filled / 2)):
        return tuple(sorted(counts)), ()
    by_count = sorted(counts, key=lambda value: (-counts[value], value))
    recurring = [value for value in by_count if counts[value] >= RECURRING]
    common = recurring[:MOST_CATEGORIES]
    # Most names do not recur. Identifiers may, but then the commonest fill few of the cells.
    are_names = sum(counts[value] for value in recurring) <= filled / 2
    are_identifiers = sum(counts[value] for value in common) < filled / 4
    if are_names or are_identifiers:
        row = next(row for row, cell in enumerate(cells) if not is_missing(cell))
        raise FreeText(name, row, f"{quoted(cells[row])} is one of {len(counts)} different texts")
    return tuple(sorted(common)), tuple(sorted(by_count[len(common) :]))


def _known_mark(cells: Sequence[str], decimals: Decimals) -> str | None:
    return decimals.given or evident_mark(_telling_cells(cells)) or decimals.likely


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
