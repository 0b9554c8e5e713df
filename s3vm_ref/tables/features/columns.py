"""How a table's columns become features: learned from one table, and applied to any other.

A table is a mapping from a column's name to its cells, such as a dict or a DataFrame of pandas.
Those of polars and Arrow are converted to that.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import narwhals
import numpy as np

from ...base.arrays import Floats
from ...base.progress import Progress, unreported
from ...base.quoting import listed
from ...base.validation import DoubtWarning, check_choice, warn, with_default_float_errors
from ...scaling import SCALINGS
from ..cells.meanings import fold, plain_name
from .column import Column
from .non_features import numbers_the_rows
from .notes import cell_warnings, missing_codes_in_words, unseen_values
from .reading import read_column
from .values import ColumnValues, Decimals, FreeText, MixedUnits

NO_HINT = Decimals()
EMPTY = "is empty"


@dataclass(frozen=True)
class Columns:
    """How a table becomes features, as in `label`: numbers and categories, filled and scaled."""

    columns: tuple[Column, ...]
    allow_unseen: bool = False  # A category that was not learned is missing, and not refused.

    @classmethod
    @with_default_float_errors
    def learn(
        cls,
        table: Mapping[Any, Any],
        scale: str | None = None,
        *,
        keep: Collection[str] = (),
        exact_text: bool = False,
    ) -> "Columns":
        """Use every column that is not empty, and does not just number the rows.

        `scale` is one of SCALINGS; None is the default. The columns named in `keep` are used as
        they are, with any far numbers. With `exact_text`, each spelling is a category of its own.
        """
        if scale is not None:
            check_choice("scale", scale, SCALINGS)
        table = as_mapping(table)
        names = {str(name): name for name in _names(table)}
        if isinstance(keep, str) or not set(keep) <= set(names):
            raise ValueError(f"keep must list some of the columns {listed(names)}, not {keep!r}")
        try:
            read = {
                name: read_column(name, table[own], NO_HINT, exact=exact_text, keep=name in keep)
                for name, own in names.items()
            }
        except FreeText as error:
            remedy = "which recur too seldom to be categories; leave the column out of the table"
            raise ValueError(f"{error}, {remedy}") from None
        except MixedUnits as error:
            remedy = f"write them all in one way, or pass keep=[{error.column!r}] if that is meant"
            raise ValueError(f"{error}: {remedy}") from None
        columns, left_out = learn_columns(read, scale, keep)
        for name, reason in left_out.items():
            remedy = "" if reason == EMPTY else f"; to use it, pass keep=[{name!r}]"
            warn(f"column {name!r} {reason} and was left out{remedy}", DoubtWarning)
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
        """2 x width: the least and the greatest value that each feature can take.

        They are infinite, except in a model saved in format 2, whose columns cut off far numbers.
        Encoding minus and plus infinity shows where.
        """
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
        read = read_again(self, as_mapping(table), decimals, progress)
        if unseen := unseen_values(self.names, read, _row):
            if not self.allow_unseen:
                raise ValueError(f"{unseen}. With allow_unseen=True, such cells count as missing")
            warn(f"{unseen}. They count as missing", DoubtWarning)
        _warn_of_cells(self, read, learning=False)
        return self.features(column.values for column in read)

    def find(self, names: Sequence[Any]) -> list[Any]:
        """Each column's name among these: its own, or else one that differs in spaces or case."""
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
        """The matrix for each column's numbers, or positions among its categories, or NaN."""
        values = list(values)
        X, filled = np.empty((len(values[0]), self.width)), 0
        for column, read in zip(self.columns, values):
            if len(read) != len(X):
                raise ValueError(f"column {column.name!r} has {len(read)} cells, not {len(X)}")
            for feature in column.features(read):
                X[:, filled] = feature
                filled += 1
        return X

    def to_json(self) -> dict[str, Any]:
        return {"kind": "table", "columns": [asdict(column) for column in self.columns]}


def learn_columns(
    read: Mapping[str, ColumnValues], scale: str | None, keep: Collection[str]
) -> tuple[Columns, dict[str, str]]:
    """The columns that are used, and for each other one the reason why it is not."""
    left_out = {name: EMPTY for name in read if np.isnan(read[name].values).all()}
    filled = [name for name in read if name not in left_out]
    if not filled:
        raise ValueError("no column is left to use as a feature")
    reasons = {name: numbers_the_rows(name, read[name]) for name in filled if name not in keep}
    numbering = {name: reason for name, reason in reasons.items() if reason}
    if len(numbering) < len(filled):  # If there is nothing else, such numbers must be meant.
        left_out |= numbering
    used = (name for name in filled if name not in left_out)
    columns = tuple(Column.learn(name, read[name], scale, name in keep) for name in used)
    return Columns(columns), left_out


def as_mapping(table: Any) -> Any:
    """A table of polars or Arrow as a dict of its columns. Anything else stays as it is."""
    if hasattr(table, "keys"):
        return table
    frame = narwhals.from_native(table, eager_only=True, pass_through=True)
    if not isinstance(frame, narwhals.DataFrame):
        return table
    # As an array, a column of floats keeps its precision; any other keeps its values as a list.
    return {
        c.name: c.to_numpy() if c.dtype.is_float() else c.to_list() for c in frame.iter_columns()
    }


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
    codes = missing_codes_in_words(columns.columns, read, _row)
    for warning in (*codes, *cell_warnings(columns.columns, read, _row, learning=learning)):
        warn(warning, DoubtWarning)
