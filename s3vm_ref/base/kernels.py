"""The linear and Gaussian kernels, as matrices."""

import numpy as np

from .arrays import Floats, Rows, blocks
from .distances import as_pair, products
from .validation import check_positive, with_default_float_errors


@with_default_float_errors
def linear_kernel(X: Rows, Z: Rows | None = None) -> Floats:
    """K_ij = x_i . z_j, where Z is X unless it is given."""
    return products(*as_pair(X, Z))


@with_default_float_errors
def gaussian_kernel(D: Floats, width: float, *, out: Floats | None = None) -> Floats:
    """K_ij = exp(-D_ij^2 / width^2), with no factor 2. `out=D` turns distances into K in place."""
    check_positive("width", width)
    return gaussian(np.asarray(D), width, np.empty(np.shape(D)) if out is None else out)


def gaussian(D: Floats, width: float, out: Floats) -> Floats:
    with np.errstate(over="ignore"):  # exp(-infinity) is the right answer
        for rows in blocks(*D.shape):
            np.exp(-np.square(D[rows] / width), out=out[rows])
    return out
