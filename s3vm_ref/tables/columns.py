"""How a table's columns become features: learned from one table, and applied to any other.

A table is a mapping from a column's name to its cells, such as a dict or a DataFrame.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from ..base.arrays import Floats
from ..base.progress import Progress, unreported
from ..base.scaling import SCALINGS
from ..base.validation import DoubtWarning, check_choice, warn, with_default_float_errors
from .cells import fold, listed, plain_name
from .column import Column
from .notes import cell_doubts, unseen_values
from .values import ColumnValues, Decimals, read_column

NO_HINT = Decimals()


@dataclass(frozen=True)
class Columns:
    """How a table becomes features, as in `label`: numbers, categories, gaps and scaling."""

    columns: tuple[Column, ...]
    allow_unseen: bool = False  # A category that was not learned is missing, and not refused.

    @classmethod
    @with_default_float_errors
    def learn(cls, table: Mapping[Any, Any], scale: str | None = None) -> "Columns":
        """Use every column that is not empty. `scale` is one of SCALINGS; None is the default."""
        if scale is not None:
            check_choice("scale", scale, SCALINGS)
        read = {str(name): read_column(str(name), table[name], NO_HINT) for name in _names(table)}
        columns = learn_columns(read, scale)
        if empty := [repr(name) for name in read if name not in columns.names]:
            warn(f"empty columns were left out: {listed(empty)}", DoubtWarning)
        _warn_of_cells(columns, [read[name] for name in columns.names], learning=True)
        return columns

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def width(self) -> int:
        """The number of features."""
        return sum(len(column.fill) for column in self.columns)

    def limits(self) -> Floats:
        """2 x width: the least and the greatest value of each feature, at which strays are held."""
        ends = np.array([-np.inf, np.inf])
        limits: list[Floats] = []
        for column in self.columns:
            limits += [ends] * len(column.fill) if column.categories else column.features(ends)
        return np.column_stack(limits)

    def column_of(self, feature: int) -> str:
        """The name of the column from which this feature comes."""
        return [column.name for column in self.columns for _ in column.fill][feature]

    @with_default_float_errors
    def encode(
        self,
        table: Mapping[Any, Any],
        decimals: Decimals = NO_HINT,
        progress: Progress = unreported,
    ) -> Floats:
        """The features of a table that has these columns, in any order and among any others."""
        read = read_again(self, table, decimals, progress)
        if unseen := unseen_values(self.names, read, _row):
            if not self.allow_unseen:
                raise ValueError(f"{unseen}. With allow_unseen=True, such cells count as missing")
            warn(f"{unseen}. They count as missing", DoubtWarning)
        _warn_of_cells(self, read, learning=False)
        return self.features(column.values for column in read)

    def find(self, names: Sequence[Any]) -> list[Any]:
        """Each column's name among these. Spaces and letter case count only to break a tie."""
        alike: dict[str, list[Any]] = {}
        for name in names:
            alike.setdefault(fold(plain_name(str(name))), []).append(name)
        found, missing, own = [], [], set(self.names)
        for wanted in self.names:
            similar = alike.get(fold(plain_name(wanted)), [])
            exact = [name for name in similar if str(name) == wanted]
            matches = exact or [name for name in similar if str(name) not in own]
            if len(matches) > 1:
                raise ValueError(f"{len(matches)} columns are named {wanted!r}: rename the others")
            found += matches
            missing += [] if matches else [repr(wanted)]
        if missing:
            present = listed(names, most=30)
            raise ValueError(f"there is no column {listed(missing)}; the table has {present}")
        return found

    def features(self, values: Iterable[Floats]) -> Floats:
        """The matrix for each column's numbers, or positions among its categories; NaN is a gap."""
        X, filled = np.empty((0, self.width)), 0
        for column, read in zip(self.columns, values):
            if filled == 0:
                X = np.empty((len(read), self.width))
            if len(read) != len(X):
                raise ValueError(f"column {column.name!r} has {len(read)} cells, not {len(X)}")
            for feature in column.features(read):
                X[:, filled] = feature
                filled += 1
        return X

    def to_json(self) -> dict[str, Any]:
        return {"kind": "table", "columns": [asdict(column) for column in self.columns]}


def learn_columns(read: Mapping[str, ColumnValues], scale: str | None) -> Columns:
    filled = [name for name, column in read.items() if not np.isnan(column.values).all()]
    if not filled:
        raise ValueError("no column is left to use as a feature")
    return Columns(tuple(Column.learn(name, read[name], scale) for name in filled))


def read_again(
    columns: Columns, table: Mapping[Any, Any], decimals: Decimals, progress: Progress
) -> list[ColumnValues]:
    """Match another table to these columns, and read each as it was read when they were learned."""
    if {".", ","} <= {column.decimal for column in columns.columns}:
        # The learned file mixed the marks, so one column's mark says nothing of another's.
        decimals = replace(decimals, likely=None, usual=None)
    read: list[ColumnValues] = []
    for column, name in zip(columns.columns, columns.find(_names(table))):
        progress(len(read) / len(columns.columns))
        read.append(column.read(table[name], decimals))
    return read


def _names(table: Mapping[Any, Any]) -> list[Any]:
    if not hasattr(table, "keys"):
        raise ValueError("table must be a DataFrame, or map each column's name to its cells")
    return list(table.keys())


def _row(row: int) -> str:
    return f"row {row}"


def _warn_of_cells(columns: Columns, read: Sequence[ColumnValues], *, learning: bool) -> None:
    for doubt in cell_doubts(columns.columns, read, _row, learning=learning):
        warn(doubt, DoubtWarning)
