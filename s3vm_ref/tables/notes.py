"""Tell the user what was done to a table's columns, and which cells are in doubt."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from ..base.arrays import Floats
from ..base.scaling import ordinary_range
from .cells import listed, quoted
from .classes import near_twins
from .column import Column
from .numerals import is_number
from .values import ColumnValues

Place: TypeAlias = Callable[[int], str]  # says where a row is: "line 7" in a file, or "row 5"

MOST_NOTES = 5  # of one kind, so that the summary of a wide table fits on a screen
MOST_UNSEEN = 100  # in one column; more than these, and it is the wrong column
SQUEEZE = 200  # A range of so many times that of the bulk is worth a warning.


def a_few(notes: Iterable[str]) -> list[str]:
    """The first notes of one kind, and the number of the others."""
    notes = list(notes)
    if len(notes) <= MOST_NOTES:
        return notes
    return [*notes[: MOST_NOTES - 1], f"The like holds in {len(notes) - MOST_NOTES + 1:,} more."]


def learning_notes(read: Mapping[str, ColumnValues]) -> list[str]:
    kinds = (_emptiness, _one_hot, _doubtful_categories, _row_numbers)
    return [
        note
        for kind in kinds
        for note in a_few(note for name in read for note in kind(name, read[name]))
    ]


def filled_cells(names: Sequence[str], read: Sequence[ColumnValues]) -> list[str]:
    gaps = (int(np.isnan(column.values).sum()) for column in read)
    return a_few(
        f"Column {name!r}: {count} missing cell(s) filled with the mean."
        for name, count in zip(names, gaps)
        if count
    )


def cell_doubts(
    columns: Sequence[Column], read: Sequence[ColumnValues], place: Place, *, learning: bool
) -> list[str]:
    numbers = [pair for pair in zip(columns, read) if not pair[0].categories]
    strays = (_strays(column, cells.values, place, learning) for column, cells in numbers)
    percents = (_percent_signs(column, cells, place, learning) for column, cells in numbers)
    tails = (_long_tail(column.name, cells.values, place) for column, cells in numbers if learning)
    return [doubt for kind in (strays, tails, percents) for doubt in a_few(filter(None, kind))]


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
    arguments = " ".join(name if name.isidentifier() else f'"{name}"' for name in names)
    return f"leave {'them' if len(names) > 1 else 'the column'} out with --ignore {arguments}"


def _emptiness(name: str, column: ColumnValues) -> Iterator[str]:
    if np.isnan(column.values).all():
        yield f"Column {name!r} is empty and was left out."


def _one_hot(name: str, column: ColumnValues) -> Iterator[str]:
    pooled = f"; {len(column.rare):,} rare value(s) share one feature" if column.rare else ""
    if column.categories:
        yield f"Column {name!r} was one-hot encoded: {listed(column.categories)}{pooled}."


def _doubtful_categories(name: str, column: ColumnValues) -> Iterator[str]:
    yield from near_twins(column.categories, f"column {name!r}")
    if 0 < sum(map(is_number, column.categories)) < len(column.categories):
        yield f"warning: column {name!r} has words, so its numbers were read as categories too"


def _row_numbers(name: str, column: ColumnValues) -> Iterator[str]:
    """Whole numbers that never recur, and that are consecutive or have a name such as "id"."""
    values = column.values
    # A few measurements are often consecutive by chance.
    if column.categories or len(values) < 5 or not np.all(values == np.rint(values)):
        return
    called_so = re.fullmatch(r"(.*[\W_])?id|index", name, re.IGNORECASE)
    consecutive = np.ptp(values) == len(values) - 1
    if (called_so or consecutive) and len(np.unique(values)) == len(values):
        yield f"warning: column {name!r} only numbers the rows; {ignore_advice(name)}"


def _strays(column: Column, values: Floats, place: Place, learning: bool) -> str | None:
    held = column.within_limits(values)
    has_limits = held is not values
    if learning and not has_limits:  # A scale that the user chose sets no limits.
        low, high = ordinary_range(values)
        held = np.clip(values, low, high)
    rows = np.flatnonzero(abs(held - values) > 0)
    if len(rows) == 0:
        return None
    first = rows[0]
    others = f", as on {listed(map(place, rows[1:]))}" if len(rows) > 1 else ""
    effect = f"It counts as {held[first]:g}" if has_limits else "It may spoil every label"
    return (
        f"{place(first)}, column {column.name!r}: {values[first]:g} lies far from the column's "
        f"other numbers{others}. {effect}; if it means a missing value, empty the cell"
    )


def _long_tail(name: str, values: Floats, place: Place) -> str | None:
    """Far cells that are no strays, being many or leaving no gap, still set the column's range."""
    least, greatest = ordinary_range(values)
    rows = np.flatnonzero((least <= values) & (values <= greatest))
    low, high = np.quantile(values[rows], [0.05, 0.95], method="nearest")
    if not 0 < SQUEEZE * (high - low) < greatest - least:
        return None
    farthest = rows[abs(values[rows] - low).argmax()]
    return (
        f"{place(farthest)}, column {name!r}: {values[farthest]:g} squeezes the column's other "
        f"numbers together, of which 9 in 10 lie from {low:g} to {high:g}. That may spoil every "
        "label; correct such cells, or take the column's logarithm"
    )


def _percent_signs(column: Column, read: ColumnValues, place: Place, learning: bool) -> str | None:
    """A doubt if 12% stands beside a 12 that is likely to mean the same, here or in the model."""
    if not read.percent_rows:
        return None
    where = f"{place(read.percent_rows[0])}, column {column.name!r}"
    # A number that is ten times as large is nearer to the percentage than to the share.
    typical = abs(float(np.median(read.values[read.percent_rows])))
    if column.version == 1:
        misread = typical > max(1, 10 * abs(column.fill[0]))
        doubt = "a model of format 1 reads 12% as 12, but this one may have learned from 0.12"
    else:
        others = np.delete(read.values, read.percent_rows)
        others = others if learning else np.append(others, column.fill)
        misread = bool(np.any(abs(others) > max(1, 10 * typical)))
        doubt = (
            "12% is read as 0.12, but this column also has, or was learned from, what look like "
            "percentages without the sign; write them all in one way"
        )
    return f"{where}: {doubt}" if misread else None
