"""Step 5, features: turn a file's columns into a matrix, with messages that name its lines."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from ..base.arrays import Floats
from ..base.progress import Progress
from .cells import listed
from .classes import NAME_IT
from .columns import Columns, learn_columns, read_again
from .notes import a_few, cell_doubts, filled_cells, ignore_advice, learning_notes, unseen_values
from .table import Table
from .totals import summary_rows
from .values import (
    FEW_VALUES,
    CellError,
    ColumnValues,
    Decimals,
    FreeText,
    NotANumber,
    UnclearMark,
    read_column,
)

MOST_NUMBERS = 500_000_000  # in the matrix of features: 4 GB


@dataclass(frozen=True)
class Features:
    X: Floats
    columns: Columns
    marks: Mapping[str, str | None]  # for each column of numbers, by its name in this table
    unseen: Mapping[int, str]  # by row, the names of the columns that have a new category there
    notes: list[str]


def learn_features(
    table: Table,
    used: Sequence[int],
    decimals: Decimals,
    scale: str | None,
    progress: Progress,
    label_gaps: int,
) -> Features:
    """`label_gaps` counts the gaps of a label column that was only guessed, and is otherwise 0."""
    by_name = _read(table, used, decimals, progress)
    columns = learn_columns(by_name, scale)
    _check_width(table, columns)
    notes = [f"Columns used: {listed(columns.names, most=20)}.", *learning_notes(by_name)]
    read = [by_name.pop(name) for name in columns.names]
    notes += a_few(
        f"warning: column {name!r} could also hold the labels; if it does, {NAME_IT}"
        for name, column in zip(columns.names, read)
        if label_gaps and _could_be_labels(column.values, label_gaps)
    )
    return _features(table, columns, read, notes, learning=True)


def repeat_features(
    table: Table, columns: Columns, decimals: Decimals, progress: Progress
) -> Features:
    """The features as they were made for another table."""
    _check_width(table, columns)
    with _naming_lines(table, can_ignore=False):
        read = read_again(columns, table, decimals, progress)
    notes = []
    if unseen := unseen_values(columns.names, read, table.place):
        if not columns.allow_unseen:
            raise ValueError(f"{unseen}. To label such rows without them, add --allow-unseen")
        notes.append(f"warning: {unseen}. They count as missing")
    return _features(table, columns, read, notes, learning=False)


def _features(
    table: Table, columns: Columns, read: list[ColumnValues], notes: list[str], *, learning: bool
) -> Features:
    doubts = cell_doubts(columns.columns, read, table.place, learning=learning)
    notes += filled_cells(columns.names, read)
    notes += [f"warning: {doubt}" for doubt in (*doubts, *_row_doubts(table, read))]
    names = columns.find(table.names)
    marks = {name: column.decimal for name, column in zip(names, read) if not column.categories}
    unseen: dict[int, str] = {}
    for name, column in zip(names, read):
        for row, _ in column.unseen:
            unseen[row] = f"{unseen[row]}, {name}" if row in unseen else name
    return Features(columns.features(c.values for c in read), columns, marks, unseen, notes)


def _read(
    table: Table, used: Sequence[int], decimals: Decimals, progress: Progress
) -> dict[str, ColumnValues]:
    read, free_texts = {}, []
    # The system gets one large array back when it is freed, but may not get many small ones.
    values = np.empty((len(used), len(table.lines)))
    for done, j in enumerate(used):
        progress(done / len(used))
        with _naming_lines(table, can_ignore=True):
            try:
                column = read_column(table.names[j], table.cells(j), decimals)
                values[done] = column.values
                read[table.names[j]] = replace(column, values=values[done])
            except FreeText as error:
                free_texts.append(error.with_traceback(None))  # which would keep the cells alive
    if free_texts:  # Name every such column at once, so that one more run is enough.
        causes = ", and ".join(_located(table, error) for error in free_texts)
        advice = ignore_advice(*(error.column for error in free_texts))
        raise ValueError(f"{causes}, which recur too seldom to be categories; {advice}")
    return read


@contextmanager
def _naming_lines(table: Table, *, can_ignore: bool) -> Iterator[None]:
    """Say where in the file a bad cell is, and which flag helps."""
    try:
        yield
    except CellError as error:
        advice = ""
        if isinstance(error, UnclearMark):
            advice = ": add --decimal point or --decimal comma"
        elif isinstance(error, NotANumber) and can_ignore:
            advice = f": correct it, delete a row that is no data, or {ignore_advice(error.column)}"
        raise ValueError(_located(table, error) + advice) from None


def _located(table: Table, error: CellError) -> str:
    return f"{table.place(error.row)}, column {error.column!r}: {error.problem}"


def _check_width(table: Table, columns: Columns) -> None:
    if len(table.lines) * columns.width > MOST_NUMBERS:
        raise ValueError(
            f"{len(table.lines):,} rows of {columns.width:,} features are more than "
            f"{MOST_NUMBERS:,} numbers: split the table"
        )


def _could_be_labels(values: Floats, label_gaps: int) -> bool:
    """Few values, and as many gaps as the label column has, or gaps in half of the rows."""
    gaps = np.isnan(values)
    if gaps.sum() < min(label_gaps, len(values) / 2):
        return False
    return 2 <= len(np.unique(values[~gaps])) <= FEW_VALUES


def _row_doubts(table: Table, read: Sequence[ColumnValues]) -> Iterator[str]:
    for row in summary_rows(table, [column.values for column in read if not column.categories]):
        yield (
            f"{table.place(row)} looks like a total or mean of the rows above it, "
            "and was used like any other: if it is their sum, delete it"
        )
    blank = np.flatnonzero(reduce(np.logical_and, (np.isnan(column.values) for column in read)))
    if len(blank):
        yield f"{len(blank)} row(s) have no feature, first on {table.place(blank[0])}"
