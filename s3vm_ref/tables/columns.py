"""How a table's columns become features: learned from one table, and applied to any other.

A table is a mapping from a column's name to its cells, such as a dict or a DataFrame.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from ..base.arrays import Floats, Rows
from ..base.progress import Progress, unreported
from ..base.scaling import SCALINGS, origin_and_spread
from ..base.validation import any_error_state, as_rows, check_choice
from .cells import Decimals, Reading, key, read_column

NO_HINT = Decimals()
# By default a feature spans at least this many standard deviations: see docs/defaults.md.
DEVIATIONS = 5


@dataclass(frozen=True)
class Column:
    """A column of numbers gives one feature, and one of categories a feature for each."""

    name: str
    categories: tuple[str, ...]
    decimal: str | None  # the mark that its numbers were read with, if they needed one
    fill: tuple[float, ...]  # for a missing cell; like the next two, a value for each feature
    origin: tuple[float, ...]
    spread: tuple[float, ...]

    def __post_init__(self) -> None:
        numbers = np.array([self.fill, self.origin, self.spread], dtype=np.float64)
        fits = numbers.shape == (3, len(self.categories) or 1) and np.isfinite(numbers).all()
        texts = all(isinstance(text, str) for text in (self.name, *self.categories))
        if not (fits and texts and numbers[2].all() and self.decimal in (None, ".", ",")):
            raise ValueError(f"column {self.name!r} is not described completely")

    @classmethod
    def learn(cls, name: str, reading: Reading, scale: str | None) -> "Column":
        present = reading.values[~np.isnan(reading.values)]
        if len(present) == 0:
            raise ValueError(f"column {name!r} is empty")
        fill = _unscaled(present, len(reading.categories)).mean(axis=0)
        filled = _unscaled(reading.values, len(reading.categories), fill)
        origin, spread = origin_and_spread(filled, scale or "minmax")
        if scale is None:
            # By its range alone, a column with few values would outweigh every bell-shaped one.
            # A category counts as if its 0 and 1 were one deviation apart.
            deviation = 1.0 if reading.categories else origin_and_spread(filled, "standard")[1]
            spread = np.maximum(spread, DEVIATIONS * deviation)
        numbers = (tuple(part.tolist()) for part in (fill, origin, spread))
        return cls(name, reading.categories, reading.decimal, *numbers)

    def features(self, values: Floats) -> Floats:
        filled = _unscaled(values, len(self.categories), np.array(self.fill))
        return np.asarray((filled - np.array(self.origin)) / np.array(self.spread))


def _names(table: Mapping[Any, Any]) -> list[Any]:
    if not hasattr(table, "keys"):
        raise ValueError("table must be a DataFrame, or map each column's name to its cells")
    return list(table.keys())


def _unscaled(values: Floats, categories: int, fill: Floats | float = 0.0) -> Floats:
    column = values[:, None]
    one_hot = column == np.arange(categories)
    return np.where(np.isnan(column), fill, one_hot if categories else column)


@dataclass(frozen=True)
class Columns:
    """How a table becomes features, as in `label`: numbers, categories, gaps and scaling."""

    columns: tuple[Column, ...]

    @classmethod
    @any_error_state
    def learn(cls, table: Mapping[Any, Any], scale: str | None = None) -> "Columns":
        """Use every column. `scale` is one of SCALINGS, or None for the default."""
        if scale is not None:
            check_choice("scale", scale, SCALINGS)
        names = _names(table)
        readings = ((str(name), read_column(str(name), table[name], NO_HINT)) for name in names)
        return cls(tuple(Column.learn(name, reading, scale) for name, reading in readings))

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def width(self) -> int:
        """The number of features."""
        return sum(len(column.fill) for column in self.columns)

    @any_error_state
    def encode(
        self,
        table: Mapping[Any, Any],
        decimals: Decimals = NO_HINT,
        progress: Progress = unreported,
    ) -> Floats:
        """The features of a table that has these columns, in any order and among any others."""
        return self.features(r.values for r in read_again(self, table, decimals, progress))

    def find(self, names: Sequence[Any]) -> list[Any]:
        """Each column's name among these. Spaces and letter case count only to break a tie."""
        alike: dict[str, list[Any]] = {}
        for name in names:
            alike.setdefault(key(str(name)), []).append(name)
        found, missing, own = [], [], set(self.names)
        for wanted in self.names:
            similar = alike.get(key(wanted), [])
            exact = [name for name in similar if str(name) == wanted]
            matches = exact or [name for name in similar if str(name) not in own]
            if len(matches) > 1:
                raise ValueError(f"{len(matches)} columns are named {wanted!r}: rename the others")
            found += matches
            missing += [] if matches else [repr(wanted)]
        if missing:
            present = ", ".join(map(str, names))
            raise ValueError(f"there is no column {' or '.join(missing)}; the table has {present}")
        return found

    def features(self, values: Iterable[Floats]) -> Floats:
        """The matrix for each column's `Reading.values`, filled a column at a time."""
        X, first = np.empty((0, self.width)), 0
        for column, read in zip(self.columns, values):
            if first == 0:
                X = np.empty((len(read), self.width))
            if len(read) != len(X):
                raise ValueError(f"column {column.name!r} has {len(read)} cells, not {len(X)}")
            X[:, first : first + len(column.fill)] = column.features(read)
            first += len(column.fill)
        return X

    def to_json(self) -> dict[str, Any]:
        return {"kind": "table", "columns": [asdict(column) for column in self.columns]}


def read_again(
    columns: Columns, table: Mapping[Any, Any], decimals: Decimals, progress: Progress
) -> Iterator[Reading]:
    """Each of these columns in another table, read as it was when they were learned."""
    # A file shows one mark for all its columns, unless the learned file itself mixed them.
    mixed = {".", ","} <= {column.decimal for column in columns.columns}
    for done, (column, name) in enumerate(zip(columns.columns, columns.find(_names(table)))):
        progress(done / len(columns.columns))
        likely = column.decimal if mixed else decimals.likely or column.decimal
        hint = replace(decimals, likely=likely)
        yield read_column(str(name), table[name], hint, column.categories)


@dataclass(frozen=True)
class SparseColumns:
    """The columns of a sparse matrix that some row used. They are stretched, and not shifted."""

    indices: tuple[int, ...]
    spread: tuple[float, ...]

    def __post_init__(self) -> None:
        indices, spread = np.array(self.indices), np.array(self.spread, dtype=np.float64)
        rising = indices.dtype.kind == "i" and indices.ndim == 1 and np.all(np.diff(indices) > 0)
        if not (rising and indices.shape == spread.shape and np.all(spread > 0)):
            raise ValueError("sparse columns need rising indices, each with a positive spread")

    @classmethod
    @any_error_state
    def learn(cls, X: Rows, scale: str | None = None) -> "SparseColumns":
        indices = tuple(np.unique(X.tocsr().indices).tolist())
        used = cls(indices, (1.0,) * len(indices)).encode(X)
        return cls(indices, tuple(origin_and_spread(used, scale or "none")[1].tolist()))

    @property
    def width(self) -> int:
        return len(self.indices)

    @any_error_state
    def encode(self, X: Rows) -> Rows:
        """The features of a sparse matrix of any width. Its other columns are left out."""
        X = as_rows("X", X)
        known = np.isin(X.indices, self.indices)
        columns = np.searchsorted(self.indices, X.indices[known])
        starts = np.append(0, np.cumsum(known))[X.indptr]
        data = X.data[known] * (1 / np.array(self.spread))[columns]
        return type(X)((data, columns, starts), shape=(X.shape[0], self.width))

    def to_json(self) -> dict[str, Any]:
        return {"kind": "sparse", **asdict(self)}


def columns_from_json(record: Any) -> Columns | SparseColumns:
    """The inverse of `to_json`. Anything else raises a ValueError."""

    def frozen(fields: Mapping[str, Any]) -> dict[str, Any]:
        return {name: tuple(v) if isinstance(v, list) else v for name, v in fields.items()}

    try:
        if record["kind"] == "sparse":
            return SparseColumns(tuple(record["indices"]), tuple(record["spread"]))
        check_choice("kind", record["kind"], ("table", "sparse"))
        return Columns(tuple(Column(**frozen(column)) for column in record["columns"]))
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise ValueError(f"the record of the columns is damaged: {error}") from None
