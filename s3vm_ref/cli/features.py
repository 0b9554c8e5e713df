"""Turn a table's columns into features, and say what was done to them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Rows
from ..validation import LARGEST_FEATURE
from .numerals import evident_mark, is_number, parse
from .table import Table, key

MISSING = frozenset({"", "?", "na", "n/a", "#n/a", "nan", "null"})
MOST_CATEGORIES = 20


@dataclass(frozen=True)
class Features:
    X: Rows
    notes: list[str]
    decimal: str = "."


def read_features(table: Table, columns: Sequence[int], decimal: str | None) -> Features:
    file_mark = decimal or evident_mark(cell for j in columns for cell in table.cells(j))
    present = {
        j: {i: cell for i, cell in enumerate(table.cells(j)) if key(cell) not in MISSING}
        for j in columns
    }
    texts = {j: c for j, c in present.items() if 2 * sum(map(is_number, c.values())) < len(c)}
    _refuse_free_text(table, texts)
    parts, used, notes = [], [], []
    for j, cells in present.items():
        name = table.name(j)
        if not cells:
            notes.append(f"Column {name!r} is empty and was left out.")
            continue
        if j not in texts:
            mark = decimal or evident_mark(cells.values()) or file_mark
            values = _numbers(table, j, cells, mark)
            if len(table.rows) == len(values) > 4 and np.all(np.diff(np.sort(values[:, 0])) == 1):
                notes.append(f"warning: column {name!r} only numbers the rows; {_ignore(name)}")
        else:
            categories, codes = np.unique(list(map(key, cells.values())), return_inverse=True)
            values = np.eye(len(categories))[codes]
            notes.append(f"Column {name!r} was one-hot encoded: {', '.join(categories)}.")
        part = np.tile(values.mean(axis=0), (len(table.rows), 1))
        part[list(cells)] = values
        if missing := len(table.rows) - len(cells):
            notes.append(f"Column {name!r}: {missing} missing cell(s) filled with the mean.")
        parts.append(part)
        used.append(name)
    if not parts:
        raise ValueError("no column is left to use as a feature")
    return Features(
        np.hstack(parts), [f"Columns used: {', '.join(used)}.", *notes], file_mark or "."
    )


def _numbers(table: Table, j: int, cells: dict[int, str], mark: str | None) -> Floats:
    values = []
    for i, cell in cells.items():
        value = parse(cell, mark or ".")
        problem = None
        if not is_number(cell):
            problem = f"is not a number, unlike its column: correct it, or {_ignore(table.name(j))}"
        elif value is None:
            problem = f"does not have the decimal mark {mark!r} of the other numbers"
        elif not abs(value) < LARGEST_FEATURE:
            problem = "is too large"
        elif mark is None and ("," in cell or ("." in cell and table.separator == ";")):
            problem = "could have decimals or thousands: add --decimal point or --decimal comma"
        if problem:
            raise ValueError(f"{table.where(i, j)}: {cell!r} {problem}")
        values.append([value])
    return np.array(values)


def _refuse_free_text(table: Table, texts: dict[int, dict[int, str]]) -> None:
    """Name every such column at once, so that one more run is enough."""
    causes, names = [], []
    for j, cells in texts.items():
        count = len(set(map(key, cells.values())))
        if count > min(MOST_CATEGORIES, max(2, len(cells) / 2)):
            i, example = next(iter(cells.items()))
            causes.append(f"{table.where(i, j)}: {example!r} is one of {count} different texts")
            names.append(table.name(j))
    if names:
        raise ValueError(f"{', and '.join(causes)}, too many to be categories; {_ignore(*names)}")


def _ignore(*names: str) -> str:
    quoted = " ".join(name if name.isidentifier() else f'"{name}"' for name in names)
    return f"leave {'them' if len(names) > 1 else 'the column'} out with --ignore {quoted}"
