"""Turn a table's columns into features, and say what was done to them."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce

import numpy as np

from ..base.arrays import Floats
from ..base.progress import Progress
from .cells import (
    MOST_CATEGORIES,
    CellError,
    Decimals,
    FreeText,
    NotANumber,
    Reading,
    UnclearMark,
    read_column,
)
from .classes import NAME_IT, near_twins
from .columns import Column, Columns, read_again
from .numerals import is_number
from .table import Table
from .totals import summary_rows

MOST_NUMBERS = 500_000_000  # in the matrix of features: 4 GB


def learn_features(
    table: Table,
    used: Sequence[int],
    decimals: Decimals,
    scale: str | None,
    progress: Progress,
    unlabeled: int,
) -> tuple[Columns, Floats, list[str]]:
    """`unlabeled` counts the gaps of a label column that was only guessed, and is otherwise 0."""
    readings = _read(table, used, decimals, progress)
    notes = [note for name, reading in readings.items() for note in _notes(name, reading)]
    readings = {name: r for name, r in readings.items() if not np.isnan(r.values).all()}
    if not readings:
        raise ValueError("no column is left to use as a feature")
    notes += [
        f"warning: column {name!r} could also hold the labels; if it does, {NAME_IT}"
        for name, reading in readings.items()
        if unlabeled and _is_rival(reading.values, unlabeled)
    ]
    notes += _row_warnings(table, readings.values())
    columns = Columns(tuple(Column.learn(name, r, scale) for name, r in readings.items()))
    _check_width(columns, len(table.lines))
    X = columns.features(readings.pop(name).values for name in columns.names)
    return columns, X, [f"Columns used: {', '.join(columns.names)}.", *notes]


def repeat_features(
    table: Table, columns: Columns, decimals: Decimals, progress: Progress
) -> tuple[Floats, dict[str, str], list[str]]:
    """The features as they were made for another table, each number column's mark, and notes."""
    _check_width(columns, len(table.lines))
    names = columns.find(table.names)
    with _naming_lines(table, can_ignore=False):
        readings = dict(zip(names, read_again(columns, table, decimals, progress)))
    notes = [note for name, reading in readings.items() for note in _filled(name, reading)]
    notes += _row_warnings(table, readings.values())
    marks = {name: r.decimal or "." for name, r in readings.items() if not r.categories}
    return columns.features(readings.pop(name).values for name in names), marks, notes


def _check_width(columns: Columns, rows: int) -> None:
    if rows * columns.width > MOST_NUMBERS:
        raise ValueError(
            f"{rows:,} rows of {columns.width:,} features are more than {MOST_NUMBERS:,} numbers: "
            "split the table"
        )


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
            advice = f": correct it, delete a row that is no data, or {_ignore(error.column)}"
        raise ValueError(_located(table, error) + advice) from None


def _read(
    table: Table, used: Sequence[int], decimals: Decimals, progress: Progress
) -> dict[str, Reading]:
    readings, texts = {}, []
    for done, j in enumerate(used):
        progress(done / len(used))
        with _naming_lines(table, can_ignore=True):
            try:
                readings[table.names[j]] = read_column(table.names[j], table.cells(j), decimals)
            except FreeText as error:
                texts.append(error.with_traceback(None))
    if texts:  # Name every such column at once, so that one more run is enough.
        causes = ", and ".join(_located(table, error) for error in texts)
        names = (error.column for error in texts)
        raise ValueError(f"{causes}, too many to be categories; {_ignore(*names)}")
    return readings


def _notes(name: str, reading: Reading) -> Iterator[str]:
    values = reading.values
    if np.isnan(values).all():
        yield f"Column {name!r} is empty and was left out."
        return
    if reading.categories:
        yield f"Column {name!r} was one-hot encoded: {', '.join(reading.categories)}."
        yield from near_twins(reading.categories, f"column {name!r}")
        if 0 < sum(map(is_number, reading.categories)) < len(reading.categories):
            yield f"warning: column {name!r} has words, so its numbers were read as categories too"
    elif _numbers_rows(name, values):
        yield f"warning: column {name!r} only numbers the rows; {_ignore(name)}"
    yield from _filled(name, reading)


def _filled(name: str, reading: Reading) -> Iterator[str]:
    if missing := np.isnan(reading.values).sum():
        yield f"Column {name!r}: {missing} missing cell(s) filled with the mean."


def _is_rival(values: Floats, unlabeled: int) -> bool:
    """Few values, and as many gaps as the label column has, or gaps in half of the rows."""
    gaps = np.isnan(values)
    sparse = gaps.sum() >= min(unlabeled, len(values) / 2)
    return bool(sparse) and 2 <= len(np.unique(values[~gaps])) <= MOST_CATEGORIES


def _numbers_rows(name: str, values: Floats) -> bool:
    """Whole numbers that never recur, and that are consecutive or have a name such as "id"."""
    if len(values) < 5 or not np.all(values == np.rint(values)):
        return False
    is_id = re.fullmatch(r"(.*[\W_])?id|index", name, re.IGNORECASE)
    return bool(is_id or np.ptp(values) == len(values) - 1) and len(np.unique(values)) == len(
        values
    )


def _row_warnings(table: Table, readings: Collection[Reading]) -> Iterator[str]:
    for row in summary_rows(table, [r.values for r in readings if not r.categories]):
        yield (
            f"warning: line {table.lines[row]} looks like a total or mean of the rows above it, "
            "and was used like any other: if it is their sum, delete it"
        )
    blank = np.flatnonzero(reduce(np.logical_and, (np.isnan(r.values) for r in readings)))
    if len(blank):
        yield f"warning: {len(blank)} row(s) have no feature, first on line {table.lines[blank[0]]}"


def _located(table: Table, error: CellError) -> str:
    return f"line {table.lines[error.row]}, column {error.column!r}: {error.problem}"


def _ignore(*names: str) -> str:
    quoted = " ".join(name if name.isidentifier() else f'"{name}"' for name in names)
    return f"leave {'them' if len(names) > 1 else 'the column'} out with --ignore {quoted}"
