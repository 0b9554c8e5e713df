"""How the rows of an SVMlight file become features. Column j of a matrix is the file's index j."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ..base.arrays import Floats, Rows, is_sparse
from ..base.scaling import origin_and_spread
from ..base.validation import DoubtWarning, as_rows, warn, with_default_float_errors
from .cells import listed


@dataclass(frozen=True)
class SparseColumns:
    """The columns of a sparse matrix that some row used. They are stretched, and not shifted."""

    indices: tuple[int, ...]
    spread: tuple[float, ...]

    def __post_init__(self) -> None:
        indices, spread = np.array(self.indices), np.array(self.spread, dtype=np.float64)
        whole = indices.dtype.kind == "i" and indices.ndim == 1
        rising = whole and np.all(np.diff(indices, prepend=-1) > 0)
        if not (rising and indices.shape == spread.shape and np.all(spread > 0)):
            raise ValueError("sparse columns need rising indices, each with a positive spread")

    @classmethod
    @with_default_float_errors
    def learn(cls, X: Rows, scale: str | None = None) -> "SparseColumns":
        indices = tuple(np.unique(X.tocsr().indices).tolist())
        used = cls(indices, (1.0,) * len(indices)).select(X.tocsr())[0]
        return cls(indices, tuple(origin_and_spread(used, scale or "none")[1].tolist()))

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
        # If the file counted from 1, a matrix that ends just before its last index counts from 0,
        # as scikit-learn's reader makes it. Only a sparse one may simply have been cut short.
        from_zero = self.indices[0] > 0 and X.shape[1] == self.indices[-1]
        shift = 1 if from_zero and (not is_sparse(X) or 0 in X.indices) else 0
        X = X if is_sparse(X) else csr_matrix(X)
        shape = (X.shape[0], X.shape[1] + shift)
        features, doubts = self.select(type(X)((X.data, X.indices + shift, X.indptr), shape=shape))
        for doubt in doubts:
            warn(doubt, DoubtWarning)
        return features

    def select(self, X: Rows) -> tuple[Rows, list[str]]:
        """These columns of a CSR matrix, stretched, and a doubt if it uses any others."""
        known = np.isin(X.indices, self.indices)
        columns = np.searchsorted(self.indices, X.indices[known])
        starts = np.append(0, np.cumsum(known))[X.indptr]
        data = X.data[known] * (1 / np.array(self.spread))[columns]
        new = np.unique(X.indices[~known])
        doubt = f"{len(new)} feature(s) are new to the model and were left out: {listed(new)}"
        features = type(X)((data, columns, starts), shape=(X.shape[0], self.width))
        return features, [doubt] if len(new) else []

    def to_json(self) -> dict[str, Any]:
        return {"kind": "sparse", **asdict(self)}
