"""Read one column's cells as numbers or as categories."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from unicodedata import normalize

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats
from ..base.validation import LARGEST_FEATURE
from .numerals import evident_mark, is_number, parse, to_floats

MISSING = frozenset({"", "?", "na", "n/a", "#n/a", "<na>", "nan", "null", "\\n", "''"})
MOST_CATEGORIES = 20
SAMPLE = 1000  # This many cells show what kind of column they come from.


def key(text: str) -> str:
    """What is left of a name or a label when spaces, letter case and glyph form do not count."""
    return " ".join(normalize("NFKC", text).split()).casefold()


def is_missing(cell: str) -> bool:
    return key(cell) in MISSING


class CellError(ValueError):
    """A cell that cannot become a feature. A reader of files can name its line instead."""

    def __init__(self, column: str, row: int, problem: str) -> None:
        super().__init__(f"row {row}, column {column!r}: {problem}")
        self.column, self.row, self.problem = column, row, problem


class FreeText(CellError):
    """Too many different texts to be categories, as with names or dates."""


class NotANumber(CellError):
    """A word among numbers."""


class UnclearMark(CellError):
    """A number such as 1,250, with nothing to show what its mark means."""


@dataclass(frozen=True)
class Decimals:
    """What is known of the decimal mark, apart from what a column's own cells show."""

    given: str | None = None  # outranks the cells
    likely: str | None = None  # for cells that leave it open
    doubtful: str = ","  # the marks that need one of those to be read at all


@dataclass(frozen=True)
class Reading:
    values: Floats  # a number, or a position in `categories`; NaN where the cell is missing
    categories: tuple[str, ...] = ()
    decimal: str | None = None


def read_column(
    name: str, column: ArrayLike, decimals: Decimals, categories: tuple[str, ...] | None = None
) -> Reading:
    """Read with these categories, as numbers if there are none, or as the cells suggest if None."""
    if not isinstance(column, list) or set(map(type, column)) != {str}:
        array = np.asarray(column)
        if array.ndim != 1:
            raise ValueError(f"column {name!r} must have 1 dimension, not shape {array.shape}")
        if array.dtype.kind in "fiu" and not categories:
            return _checked(name, Reading(array.astype(np.float64)))
        column = list(map(_as_text, array.tolist()))
    cells: list[str] = column
    sample = _sample(cells)
    if categories is None:
        words = 2 * sum(map(is_number, sample)) < len(sample)
        categories = _categories(name, cells) if words or _are_grades(sample, cells) else ()
    if categories:
        return Reading(_positions(name, cells, categories), categories)
    mark = decimals.given or evident_mark(sample) or decimals.likely
    mark = mark or _needed_mark(name, cells, decimals.doubtful)
    return _checked(name, Reading(_numbers(name, cells, mark or "."), decimal=mark))


def _as_text(value: object) -> str:
    if isinstance(value, float) and not value.is_integer():
        return f"{value:.16e}"  # It loses no digit, and is not taken for grouped thousands.
    return "" if value is None else str(value).removesuffix(".0" * isinstance(value, float))


def _sample(cells: Sequence[str]) -> list[str]:
    """Cells that are not missing, from all over the column."""
    spread = [cell for cell in cells[:: 1 + len(cells) // SAMPLE] if not is_missing(cell)]
    return spread or [cell for cell in dict.fromkeys(cells) if not is_missing(cell)][:SAMPLE]


def _are_grades(sample: Sequence[str], cells: Sequence[str]) -> bool:
    """Few values that all recur, with a word among them, as in 2, 3, 4 and "5 or more"."""
    kinds = set(sample)
    if len(kinds) > MOST_CATEGORIES or all(map(is_number, kinds)):
        return False
    counts = {cell: n for cell, n in Counter(cells).items() if not is_missing(cell)}
    # A dash or a spreadsheet's error stands for a number that is absent.
    return len(counts) <= MOST_CATEGORIES and all(
        n > 1 and (is_number(cell) or re.match(r"[^#]*\w", cell)) for cell, n in counts.items()
    )


def _categories(name: str, cells: Sequence[str]) -> tuple[str, ...]:
    keys = {cell: key(cell) for cell in set(cells)}
    present = [row for row, cell in enumerate(cells) if keys[cell] not in MISSING]
    categories = set(keys.values()) - MISSING
    if len(categories) > min(MOST_CATEGORIES, max(2, len(present) / 2)):
        problem = f"{_shown(cells[present[0]])} is one of {len(categories)} different texts"
        raise FreeText(name, present[0], problem)
    return tuple(sorted(categories))


def _positions(name: str, cells: Sequence[str], categories: Sequence[str]) -> Floats:
    known = dict.fromkeys(MISSING, np.nan) | {text: i for i, text in enumerate(categories)}
    positions = {cell: known.get(key(cell), -1) for cell in set(cells)}
    values = np.array([positions[cell] for cell in cells], dtype=np.float64)
    for row in np.flatnonzero(values == -1)[:1]:
        problem = f"{_shown(cells[row])} is a new category; the known ones are "
        raise CellError(name, row, problem + ", ".join(categories))
    return values


def _needed_mark(name: str, cells: Sequence[str], doubtful: str) -> str | None:
    """The mark that some cell shows, if any cell's value depends on it."""
    text = "".join(cells)
    if not any(mark in text for mark in doubtful):
        return None
    if mark := evident_mark(cells):
        return mark
    for row, cell in enumerate(cells):
        if any(mark in cell for mark in doubtful) and is_number(cell):
            raise UnclearMark(name, row, f"{_shown(cell)} could have decimals or thousands")
    return None


def _numbers(name: str, cells: Sequence[str], mark: str) -> Floats:
    values = to_floats(cells, mark)
    missing = cache(is_missing)
    for row in np.flatnonzero(~np.isfinite(values)).tolist():
        cell = cells[row]
        if missing(cell) or parse(cell, mark) is not None:
            continue
        if is_number(cell):
            problem = f"does not have the decimal mark {mark!r} of the other numbers"
            raise CellError(name, row, f"{_shown(cell)} {problem}")
        raise NotANumber(name, row, f"{_shown(cell)} is not a number, unlike its column")
    return values


def _checked(name: str, reading: Reading) -> Reading:
    for row in np.flatnonzero(abs(reading.values) >= LARGEST_FEATURE)[:1]:
        raise CellError(name, row, f"the number is too large; the limit is {LARGEST_FEATURE:g}")
    return reading


def _shown(cell: str) -> str:
    return repr(cell if len(cell) <= 60 else cell[:60] + "...")
