"""Read one column's cells as numbers or as categories."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from ...base.arrays import Array, Floats
from ...base.validation import LARGEST_FEATURE
from ..cells.meanings import (
    TELLING_CELLS,
    TRUTHS,
    as_cell,
    final_zeros,
    fold,
    is_marker,
    is_missing,
    listed,
    loose_meaning,
    meaning,
    quoted,
)
from ..cells.numerals import (
    CURRENCIES,
    PERCENT_SIGNS,
    are_no_units,
    evident_mark,
    is_number,
    number_and_unit,
    number_in,
    to_floats,
)

FEW_VALUES = 20  # So many different values can be classes, or categories of which none is rare.
MOST_CATEGORIES = 100  # Each is a feature, so the rarer ones beyond these share one.
RECURRING = 3  # A value in so many cells recurs. Two people can share a name.


class CellError(ValueError):
    """A cell that cannot become a feature. A reader of files can name its line instead."""

    def __init__(self, column: str, row: int, problem: str) -> None:
        super().__init__(f"row {row}, column {column!r}: {problem}")
        self.column, self.row, self.problem = column, row, problem


class FreeText(CellError):
    """Texts that seldom recur, such as names or dates, and so are no categories."""


class NotANumber(CellError):
    """A word among numbers."""


class MixedUnits(CellError):
    """Numbers that cannot be compared as they stand, such as 5 kg and 300 g."""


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
    merged: Sequence[Sequence[str]] = ()  # for each category with several spellings, those
    exact: bool = False  # whether each spelling is a category of its own
    unit: str | None = None  # that the numbers have after them


def read_column(
    name: str, column: ArrayLike, decimals: Decimals, *, exact: bool = False, keep: bool = False
) -> ColumnValues:
    """Read a column as numbers if at least half of its cells are, and else as categories.

    With `exact`, no two spellings are one category. With `keep`, no mix of units is refused.
    """
    cells = numbers_or_cells(name, column)
    if not isinstance(cells, list):
        return read_numbers(name, cells, decimals)
    telling = _telling_cells(cells)
    if 2 * sum(map(is_number, telling)) >= len(telling) and not _are_grades(telling, cells):
        read = read_numbers(name, cells, decimals)
        if not keep:
            _check_signs(name, cells, read)
        return read
    if not keep and (unit := _unit_of(name, cells, telling)):
        return read_numbers(name, cells, decimals, unit)
    exact = exact or _spelling_matters(cells, decimals)
    categories, rare = _find_categories(name, cells, _counts(cells, decimals, exact))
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


def read_numbers(
    name: str, cells: Array | list[str], decimals: Decimals, unit: str | None = None
) -> ColumnValues:
    if isinstance(cells, list):
        if unit:
            parts = {cell: number_and_unit(cell) for cell in set(cells)}
            bare = {cell: both[0] for cell, both in parts.items() if both and both[1] == unit}
            cells = [bare.get(cell, cell) for cell in cells]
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
    return replace(column, unit=unit)


def read_categories(
    cells: Array | list[str],
    decimals: Decimals,
    categories: tuple[str, ...],
    rare: tuple[str, ...],
    exact: bool,
) -> ColumnValues:
    """A value that is in neither tuple counts as missing, and is reported as unseen."""
    if not isinstance(cells, list):
        cells = [as_cell(number, "." if exact else None) for number in cells]
    known = dict.fromkeys(rare, len(categories)) | {text: i for i, text in enumerate(categories)}
    meanings = _meanings(cells, decimals, exact)
    if exact:
        positions = {cell: known.get(meant, np.nan) for cell, meant in meanings.items()}
    else:
        positions = _positions(meanings, known, _known_mark(cells, decimals) or ".")
    values = np.array([positions.get(cell, np.nan) for cell in cells], dtype=np.float64)
    missing = np.flatnonzero(np.isnan(values)).tolist()
    unseen = [(row, meanings[cells[row]]) for row in missing if not is_missing(cells[row])]
    merged = [sorted(alike) for alike in _spellings(meanings).values() if len(alike) > 1]
    return ColumnValues(values, None, (), categories, rare, unseen, sorted(merged), exact)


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


def _check_signs(name: str, cells: Sequence[str], read: ColumnValues) -> None:
    if read.percent_rows:
        check_percent_signs(name, read, np.delete(read.values, read.percent_rows))
    text = "".join(cells)
    signs = sorted((sign for sign in CURRENCIES if sign in text), key=text.index)
    if len(signs) > 1:
        row = next(row for row, cell in enumerate(cells) if signs[1] in cell)
        raise MixedUnits(name, row, f"its numbers have several units, {listed(signs)}")


def _unit_of(name: str, cells: Sequence[str], telling: Sequence[str]) -> str | None:
    """That of a column such as 5M, 19M and 64M. None if it is one of categories."""
    if 2 * sum(number_and_unit(cell) is not None for cell in telling) <= len(telling):
        return None
    parts = {cell: number_and_unit(cell) for cell in dict.fromkeys(cells) if not is_missing(cell)}
    # Zero is the same in any unit, and is often written without one.
    units = {
        cell: both[1] if both else "" for cell, both in parts.items() if number_in(cell, ".") != 0
    }
    different = list(dict.fromkeys(units.values()))
    if len(different) == 1:
        return different[0]
    if are_no_units(set(different) - {""}) or _are_few(_counts(cells, Decimals(), exact=False)):
        return None
    usual = Counter(units.values()).most_common(1)[0][0]
    odd = next(cell for cell, unit in units.items() if unit != usual)
    if not (units[odd] or is_number(odd)):
        raise NotANumber(
            name, cells.index(odd), f"{quoted(odd)} is not a number, unlike its column"
        )
    named = listed(repr(unit) if unit else "none" for unit in different)
    raise MixedUnits(name, cells.index(odd), f"its numbers have several units, {named}")


def _spelling_matters(cells: Sequence[str], decimals: Decimals) -> bool:
    """Whether merging the spellings would leave one category, as of AA, Aa and aa, or lose 1.10."""
    groups = list(_spellings(_meanings(cells, decimals, exact=False)).values())
    if len(groups) == 1:
        return len(groups[0]) > 1
    return any(len(set(map(final_zeros, spellings))) > 1 for spellings in groups)


def _spellings(meanings: Mapping[str, str]) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for cell, meant in meanings.items():
        found.setdefault(meant, set()).add(cell.strip())
    return found


def _positions(meanings: Mapping[str, str], known: dict[str, int], mark: str) -> dict[str, float]:
    """Of each cell's category. An older model holds its categories in a stricter spelling."""
    known = {meaning(text, "."): i for text, i in known.items()} | known
    if known.keys() <= TRUTHS.keys():
        known |= {TRUTHS[word]: i for word, i in known.items()}
    positions = {}
    for cell, meant in meanings.items():
        strictest_first = fold(cell), meaning(cell, mark), meant
        positions[cell] = next((known[text] for text in strictest_first if text in known), np.nan)
    return positions


def _telling_cells(cells: Sequence[str]) -> list[str]:
    """Cells that are not missing, from all over the column."""
    spaced = [cell for cell in cells[:: 1 + len(cells) // TELLING_CELLS] if not is_missing(cell)]
    return spaced or [cell for cell in dict.fromkeys(cells) if not is_missing(cell)][:TELLING_CELLS]


def _are_grades(telling: Sequence[str], cells: Sequence[str]) -> bool:
    """Few values that all repeat, with a word among them, as in 2, 3, 4 and "5 or more"."""
    if len(set(telling)) > FEW_VALUES or all(map(is_number, set(telling))):
        return False
    counts = _counts(cells, Decimals(), exact=False)
    # A dash, or a spreadsheet's error such as #REF!, is no word: it stands for an absent number.
    return len(counts) <= FEW_VALUES and all(
        count > 1 and re.match(r"[^#]*\w", value) for value, count in counts.items()
    )


def _meanings(cells: Sequence[str], decimals: Decimals, exact: bool) -> dict[str, str]:
    """The meaning of each different cell that is not missing."""
    mark = _known_mark(cells, decimals) or "."
    filled = (cell for cell in set(cells) if not is_marker(cell))
    return {cell: cell.strip() if exact else loose_meaning(cell, mark) for cell in filled}


def _counts(cells: Sequence[str], decimals: Decimals, exact: bool) -> Counter[str]:
    """How many cells have each meaning."""
    spellings, counts = Counter(cells), Counter[str]()
    for cell, meant in _meanings(cells, decimals, exact).items():
        counts[meant] += spellings[cell]
    return counts


def _are_few(counts: Counter[str]) -> bool:
    """Two values, or a few that are used twice on average."""
    return len(counts) <= min(FEW_VALUES, max(2, counts.total() / 2))


def _find_categories(
    name: str, cells: Sequence[str], counts: Counter[str]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The values that get a feature each, and the rare ones that share one."""
    if _are_few(counts):
        return tuple(sorted(counts)), ()
    filled = counts.total()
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
