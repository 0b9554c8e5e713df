"""How the rows of an SVMlight file become features. Column j of a matrix is the file's index j."""

from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ...base.arrays import Floats, Rows, is_sparse
from ...base.quoting import listed
from ...base.validation import DoubtWarning, as_rows, warn, with_default_float_errors
from ...scaling import origin_and_spread
from .outliers import is_code, missing_codes, range_of_meant_codes


@dataclass(frozen=True)
class SparseColumns:
    """The columns of a sparse matrix that some row used. They are stretched, and not shifted."""

    indices: tuple[int, ...]
    spread: tuple[float, ...]
    codes: tuple[tuple[int, float, float], ...] = ()  # an index, a code for "missing", its fill

    def __post_init__(self) -> None:
        indices, spread = np.array(self.indices), np.array(self.spread, dtype=np.float64)
        whole = indices.dtype.kind == "i" and indices.ndim == 1
        rising = whole and np.all(np.diff(indices, prepend=-1) > 0)
        if not (rising and indices.shape == spread.shape and np.all(spread > 0)):
            raise ValueError("sparse columns need rising indices, each with a positive spread")
        if self.codes and not np.isfinite(np.reshape(self.codes, (len(self.codes), 3))).all():
            raise ValueError("a code needs an index, a value and a fill")

    @classmethod
    @with_default_float_errors
    def learn(
        cls, X: Rows, scale: str | None = None, keep: Collection[int] = ()
    ) -> "SparseColumns":
        """At the indices in `keep`, no number is a code for a missing value."""
        X = X.tocsr()
        indices = tuple(np.unique(X.indices).tolist())
        codes = tuple(code for code in _missing_codes(X) if code[0] not in keep)
        used = cls(indices, (1.0,) * len(indices), codes).select(X)[0]
        return cls(indices, tuple(origin_and_spread(used, scale or "none")[1].tolist()), codes)

    @property
    def width(self) -> int:
        return len(self.indices)

    def limits(self) -> Floats:
        return np.tile([[-np.inf], [np.inf]], self.width)

    def column_of(self, feature: int) -> str:
        return str(self.indices[feature])

    @with_default_float_errors
    def encode(self, X: Rows) -> Rows:
        """The features of a matrix of any width, sparse or dense."""
        from scipy.sparse import csr_matrix

        X = as_rows("X", X)
        # A file with the indices 1 to 5 needs six columns here, but scikit-learn loads it as five,
        # numbered 0 to 4. Those must move up by one. A sparse matrix may also have five columns
        # because no row uses index 5, so it moves only if it uses column 0.
        is_one_short = self.indices[0] > 0 and X.shape[1] == self.indices[-1]
        shift = 1 if is_one_short and (not is_sparse(X) or 0 in X.indices) else 0
        X = X if is_sparse(X) else csr_matrix(X)
        shape = (X.shape[0], X.shape[1] + shift)
        features, warnings = self.select(
            type(X)((X.data, X.indices + shift, X.indptr), shape=shape)
        )
        for warning in warnings:
            warn(warning, DoubtWarning)
        return features

    def select(self, X: Rows) -> tuple[Rows, list[str]]:
        """These columns of a CSR matrix, scaled, and a warning if it uses any others."""
        known = np.isin(X.indices, self.indices)
        columns = np.searchsorted(self.indices, X.indices[known])
        # Each row now starts at the number of known entries before it.
        starts = np.append(0, np.cumsum(known))[X.indptr]
        data = X.data.astype(np.float64)
        fills = {(index, code): fill for index, code, fill in self.codes}
        if fills:
            for entry in np.flatnonzero(is_code(data)):
                data[entry] = fills.get((X.indices[entry], data[entry]), data[entry])
        data = data[known] * (1 / np.array(self.spread))[columns]
        new = np.unique(X.indices[~known])
        warning = f"{len(new)} feature(s) are new to the model and were left out: {listed(new)}"
        features = type(X)((data, columns, starts), shape=(X.shape[0], self.width))
        return features, [warning] if len(new) else []

    def to_json(self) -> dict[str, Any]:
        return {"kind": "sparse", **asdict(self)}


def _missing_codes(X: Rows) -> Iterator[tuple[int, float, float]]:
    """Each index, code for "missing", and mean of the other cells, counting the implicit zeros."""
    suspects = np.unique(X.indices[is_code(X.data)])
    entries = np.flatnonzero(np.isin(X.indices, suspects))
    entries = entries[np.argsort(X.indices[entries])]
    by_index = np.split(X.data[entries], np.searchsorted(X.indices[entries], suspects[1:]))
    for index, values in zip(suspects.tolist(), by_index):
        values = np.append(values, np.zeros(X.shape[0] - len(values)))
        missing = missing_codes(values, range_of_meant_codes(values))
        for code in np.unique(values[missing]).tolist():
            yield index, code, float(values[~missing].mean())
