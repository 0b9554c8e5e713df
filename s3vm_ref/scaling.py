"""Put columns on a common scale, since distances add them up. `transduce` never does this."""

import numpy as np

from .arrays import Rows, dense, is_sparse
from .validation import as_rows, check_choice

__all__ = ["scale_columns"]

SCALINGS = ("minmax", "standard", "none")


def scale_columns(X: Rows, how: str) -> Rows:
    """Give each column the range [0, 1] ("minmax"), or mean 0 and deviation 1 ("standard").

    Sparse columns are stretched but not shifted, which gives the same distances.
    """
    check_choice("how", how, SCALINGS)
    X = as_rows("X", X)
    if how == "none":
        return X
    low, high = dense(X.min(axis=0)).ravel(), dense(X.max(axis=0)).ravel()
    mean = np.asarray(X.mean(axis=0)).ravel()
    if how == "minmax":
        origin, spread = low, high - low
    elif is_sparse(X):
        origin, spread = mean, np.sqrt(abs(np.asarray(X.power(2).mean(axis=0)).ravel() - mean**2))
    else:
        origin, spread = mean, X.std(axis=0)
    spread = np.where((high > low) & (spread > 0), spread, 1)
    return X.multiply(1 / spread).tocsr() if is_sparse(X) else (X - origin) / spread
