"""Put columns on a common scale, since distances add them up. `transduce` never does this."""

import numpy as np

from .base.arrays import Floats, Rows, dense, is_sparse
from .base.validation import as_rows, check_choice, with_default_float_errors

__all__ = ["SCALINGS", "scale_columns"]

SCALINGS = ("minmax", "standard", "none")


@with_default_float_errors
def scale_columns(X: Rows, how: str) -> Rows:
    """Give each column the range [0, 1] ("minmax"), or mean 0 and deviation 1 ("standard").

    Sparse columns are stretched but not shifted, which gives the same distances.
    """
    check_choice("how", how, SCALINGS)
    X = as_rows("X", X)
    if how == "none":
        return X
    origin, spread = origin_and_spread(X, how)
    return X.multiply(1 / spread).tocsr() if is_sparse(X) else (X - origin) / spread


def origin_and_spread(X: Rows, how: str) -> tuple[Floats, Floats]:
    """What to subtract from each column, and what then to divide it by."""
    if how == "none":
        return np.zeros(X.shape[1]), np.ones(X.shape[1])
    low, high = dense(X.min(axis=0)).ravel(), dense(X.max(axis=0)).ravel()
    mean = np.asarray(X.mean(axis=0)).ravel()
    if how == "minmax":
        origin, spread = low, high - low
    else:
        # In units of a power of two near each column's size, squares neither vanish nor round anew.
        # frexp gives the size's exponent e, and ldexp makes 2^e. The clip keeps 1 / unit finite.
        unit = np.ldexp(1.0, np.frexp(np.maximum(-low, high))[1].clip(min=-1000))
        if is_sparse(X):  # The variance is the mean square less the squared mean.
            squares = np.asarray(X.multiply(1 / unit).power(2).mean(axis=0)).ravel()
            origin, spread = mean, unit * np.sqrt(abs(squares - (mean / unit) ** 2))
        else:
            origin, spread = mean, unit * (X / unit).std(axis=0)
    return origin, np.where((high > low) & (spread > 0), spread, 1)
