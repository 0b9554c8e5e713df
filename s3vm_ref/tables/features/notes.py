"""Tell the user what was done to a table's columns, and which cells are in doubt."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from ...base.arrays import Floats, Mask
from ...base.quoting import as_argument, listed
from ..cells.meanings import quoted
from ..cells.numerals import are_no_units, is_number, number_and_unit
from ..cells.spelling import near_spellings
from .column import Column
from .non_features import are_consecutive
from .outliers import is_code, narrowing_of
from .values import ColumnValues

Place: TypeAlias = Callable[[int], str]  # says where a row is: "line 7" in a file, or "row 5"

MOST_NOTES = 5  # of one kind, so that the summary of a wide table fits on a screen
MOST_UNSEEN = 100  # in one column; more than these, and it is the wrong column


def a_few(notes: Iterable[str]) -> list[str]:
    """The first notes of one kind, and the number of the others."""
    notes = list(notes)
    if len(notes) <= MOST_NOTES:
        return notes
    return [*notes[: MOST_NOTES - 1], f"The like holds in {len(notes) - MOST_NOTES + 1:,} more."]


def learning_notes(read: Mapping[str, ColumnValues]) -> list[str]:
    kinds = (_unit, _one_hot, _merged, _doubtful_categories, _consecutive)
    return [
        note
        for kind in kinds
        for note in a_few(note for name in read for note in kind(name, read[name]))
    ]


def filled_cells(names: Sequence[str], read: Sequence[ColumnValues]) -> list[str]:
    counts = (int(np.isnan(column.values).sum()) for column in read)
    return a_few(
        f"Column {name!r}: {count} missing cell(s) filled with the mean."
        for name, count in zip(names, counts)
        if count
    )


def missing_codes_in_words(
    columns: Sequence[Column], read: Sequence[ColumnValues], place: Place
) -> list[str]:
    return a_few(
        f"{_cells(column.name, cells.values, codes, place)}, and was read as a missing cell"
        for column, cells in zip(columns, read)
        if (codes := column.are_codes(cells.values)).any()
    )


def narrowed_jumps(
    columns: Sequence[Column], read: Sequence[ColumnValues], place: Place
) -> list[str]:
    return a_few(
        f"{_cells(column.name, cells.values, _far(column, cells), place)}, and was drawn in"
        for column, cells in zip(columns, read)
        if column.narrowing
    )


def cell_warnings(
    columns: Sequence[Column], read: Sequence[ColumnValues], place: Place, *, learning: bool
) -> list[str]:
    warnings = []
    for column, cells in zip(columns, read):
        warnings += [
            f"{place(row)}, column {column.name!r}: {why}" for row, why in column.warnings(cells)
        ]
        if learning and not (column.categories or column.kept):
            warnings += filter(None, [_far_numbers(column, cells, place)])
    return a_few(warnings)


def unseen_values(names: Sequence[str], read: Sequence[ColumnValues], place: Place) -> str:
    """Every category that a model has not seen, with its first place. Empty if there is none."""
    parts = []
    for name, column in zip(names, read):
        first_rows: dict[str, int] = {}
        for row, value in column.unseen:
            first_rows.setdefault(value, row)
        if first_rows:
            values = (f"{quoted(value)} ({place(row)})" for value, row in first_rows.items())
            parts.append(
                f"column {name!r} has the new categories {listed(values, MOST_UNSEEN)}, "
                f"where the model knows {listed(column.categories)}"
            )
    return "; ".join(parts)


def ignore_advice(*names: str) -> str:
    arguments = " ".join(map(as_argument, names))
    return f"leave {'them' if len(names) > 1 else 'the column'} out with --ignore {arguments}"


def keep_advice(name: str) -> str:
    return f"--keep {as_argument(name)} uses it as it is"


def _unit(name: str, column: ColumnValues) -> Iterator[str]:
    if column.unit:
        yield f"Column {name!r} was read as numbers with a unit; {keep_advice(name)}."


def _merged(name: str, column: ColumnValues) -> Iterator[str]:
    if column.merged:
        groups = listed((" = ".join(map(repr, group[:3])) for group in column.merged), most=3)
        yield f"Column {name!r} has spellings that were read alike: {groups}; see --exact-text."


def _one_hot(name: str, column: ColumnValues) -> Iterator[str]:
    pooled = f"; {len(column.rare):,} rare value(s) share one feature" if column.rare else ""
    if column.categories:
        yield f"Column {name!r} was one-hot encoded: {listed(column.categories)}{pooled}."


def _doubtful_categories(name: str, column: ColumnValues) -> Iterator[str]:
    yield from near_spellings(column.categories, f"column {name!r}")
    if 0 < sum(map(is_number, column.categories)) < len(column.categories):
        yield f"warning: column {name!r} has words, so its numbers were read as categories too"
    units = [both[1] for both in map(number_and_unit, column.categories) if both]
    if units and len(units) == len(column.categories) and not are_no_units(set(units)):
        yield f"warning: column {name!r} has several units, so its numbers were read as categories"


def _consecutive(name: str, column: ColumnValues) -> Iterator[str]:
    if are_consecutive(column):
        yield f"warning: column {name!r} may only number the rows; if so, {ignore_advice(name)}"


def _cells(name: str, values: Floats, far: Mask, place: Place) -> str:
    """Where the `far` cells of a column are, for a message."""
    first, *others = np.flatnonzero(far).tolist()
    more = f", as on {listed(map(place, others), most=3)}" if others else ""
    return (
        f"{place(first)}, column {name!r}: {values[first]:g} lies far from the other numbers{more}"
    )


def _far(column: Column, read: ColumnValues) -> Mask:
    return narrowing_of(np.where(column.are_codes(read.values), np.nan, read.values))[1]


def _far_numbers(column: Column, read: ColumnValues, place: Place) -> str | None:
    """Those that a scale of the user's choice leaves where they are, and codes that were kept."""
    far = _far(column, read)
    if column.narrowing:
        far &= is_code(read.values)
    if not far.any():
        return None
    cells = _cells(column.name, read.values, far, place)
    if column.narrowing:
        return f"{cells}, and was read as a number; if it means a missing value, empty the cells"
    return f"{cells}, and may spoil every label; the default scaling would draw it in"
