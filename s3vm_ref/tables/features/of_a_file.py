"""Turn a file's columns into a matrix, with messages that name its lines."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np

from ...base.arrays import Mask, Rows
from ...base.progress import Progress
from ...base.quoting import listed
from ..file_options import Options
from ..layout.table import Table
from .columns import EMPTY, Columns, learn_columns, read_again
from .non_features import came_with_the_labels
from .notes import (
    a_few,
    cell_warnings,
    filled_cells,
    ignore_advice,
    keep_advice,
    learning_notes,
    missing_codes_in_words,
    narrowed_jumps,
    unseen_values,
)
from .reading import read_column
from .sparse_columns import SparseColumns
from .values import CellError, ColumnValues, Decimals, FreeText, MixedUnits, NotANumber, UnclearMark

MOST_NUMBERS = 500_000_000  # in the matrix of features: 4 GB


@dataclass(frozen=True)
class Features:
    """A file's matrix, and what there is to say about it."""

    X: Rows
    columns: Columns | SparseColumns  # how X was made from the file
    notes: list[str]
    # The decimal mark of each column of numbers, by its name in this table
    marks: Mapping[str, str | None] = field(default_factory=dict)
    # By row, the names of the columns that have a new category there
    unseen: Mapping[int, str] = field(default_factory=dict)


def learn_features(
    table: Table,
    used: Sequence[int],
    labeled: Mask,
    decimals: Decimals,
    scale: str | None,
    options: Options,
    progress: Progress,
) -> Features:
    """Learn how the `used` columns become features. `labeled` marks the rows that have a label."""
    # 1. Read each column, unless it only tells the labeled rows from the others.
    by_name, left_out, free_texts = {}, {}, []
    # The system gets one large array back when it is freed, but may not get many small ones.
    values = np.empty((len(used), len(table.lines)))
    for done, j in enumerate(used):
        progress(done / len(used))
        name, cells = table.names[j], table.cells(j)
        keep = name in options.keep
        if len(used) > 1 and not keep and (reason := came_with_the_labels(cells, labeled)):
            left_out[name] = reason
            continue
        with _naming_lines(table, can_ignore=True):
            try:
                column = read_column(name, cells, decimals, exact=options.exact_text, keep=keep)
                values[done] = column.values
                by_name[name] = replace(column, values=values[done])
            except FreeText as error:
                free_texts.append(error.with_traceback(None))  # which would keep the cells alive
    if free_texts:  # Name every such column at once, so that one more run is enough.
        causes = ", and ".join(_located(table, error) for error in free_texts)
        advice = ignore_advice(*(error.column for error in free_texts))
        raise ValueError(f"{causes}, which recur too seldom to be categories; {advice}")
    if left_out and not by_name:
        name, reason = left_out.popitem()
        raise ValueError(f"no feature is left, since column {name!r} {reason}; {keep_advice(name)}")

    # 2. Learn each one's fill and scale, and say what was done.
    columns, others = learn_columns(by_name, scale, options.keep)
    _check_width(table, columns)
    read = {name: by_name[name] for name in columns.names}
    notes = [f"Columns used: {listed(columns.names, most=20)}."]
    notes += a_few(
        f"Column {name!r} {reason} and was left out"
        + ("." if reason == EMPTY else f"; {keep_advice(name)}.")
        for name, reason in (left_out | others).items()
    )
    notes += learning_notes({name: read[name] for name in read if name not in options.keep})
    return _features(table, columns, list(read.values()), notes, learning=True)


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
    """The matrix of the columns that were read, with notes on their missing and far cells."""
    warnings = cell_warnings(columns.columns, read, table.place, learning=learning)
    notes += filled_cells(columns.names, read)
    changes = missing_codes_in_words(columns.columns, read, table.place)
    if learning:
        changes += narrowed_jumps(columns.columns, read, table.place)
    # Each names its line, except one in which `a_few` counts the rest.
    notes += [f"On {note}." if note.startswith("line") else note for note in changes]
    if learning and changes:
        notes.append("To use a column's numbers as they are, name it in --keep.")
    notes += [f"warning: {warning}" for warning in (*warnings, *_blank_rows(table, read))]
    names = columns.find(table.names)
    marks = {name: column.decimal for name, column in zip(names, read) if not column.categories}
    unseen: dict[int, str] = {}
    for name, column in zip(names, read):
        for row, _ in column.unseen:
            unseen[row] = f"{unseen[row]}, {name}" if row in unseen else name
    return Features(columns.features(c.values for c in read), columns, notes, marks, unseen)


@contextmanager
def _naming_lines(table: Table, *, can_ignore: bool) -> Iterator[None]:
    """Say where in the file a bad cell is, and which flag helps."""
    try:
        yield
    except CellError as error:
        advice = ""
        if isinstance(error, UnclearMark):
            advice = ": add --decimal point or --decimal comma"
        elif isinstance(error, MixedUnits):
            advice = ": write them all in one way"
            if can_ignore:
                advice += f", or {ignore_advice(error.column)}; {keep_advice(error.column)}"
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


def _blank_rows(table: Table, read: Sequence[ColumnValues]) -> Iterator[str]:
    blank = np.flatnonzero(reduce(np.logical_and, (np.isnan(column.values) for column in read)))
    if len(blank):
        yield f"{len(blank)} row(s) have no feature, first on {table.place(blank[0])}"
