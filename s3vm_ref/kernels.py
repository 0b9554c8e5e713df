"""Distances, their mean delta, and the linear and Gaussian kernels."""

import numpy as np

from .arrays import Floats, Rows, blocks, dense, is_sparse
from .validation import as_rows, check_positive

__all__ = ["distances", "gaussian_kernel", "linear_kernel", "mean_distance"]


def linear_kernel(X: Rows, Z: Rows | None = None) -> Floats:
    """K_ij = x_i . z_j, where Z is X unless it is given."""
    return _products(*_pair(X, Z))


def gaussian_kernel(D: Floats, width: float, *, out: Floats | None = None) -> Floats:
    """K_ij = exp(-D_ij^2 / width^2), with no factor 2. `out=D` turns distances into K in place."""
    check_positive("width", width)
    D = np.asarray(D)
    K = np.empty(D.shape) if out is None else out
    with np.errstate(over="ignore"):  # exp(-infinity) is the right answer
        for rows in blocks(*D.shape):
            np.exp(-np.square(D[rows] / width), out=K[rows])
    return K


def distances(X: Rows, Z: Rows | None = None) -> Floats:
    """D_ij = |x_i - z_j| to about 11 digits, however close the rows or far from the origin."""
    X, Z = _pair(X, Z)
    A, B = centred(X, Z)
    a, b = squared_norms(A), squared_norms(B)
    D = _products(A, B)
    for rows in blocks(*D.shape):
        # |x - z|^2 = |x|^2 + |z|^2 - 2 x.z
        norms = a[rows, None] + b
        D[rows] *= -2
        D[rows] += norms
        # That cancels for close rows, and those decide the dendrogram: subtract them directly.
        i, j = np.divmod(np.flatnonzero(D[rows] < 1e-4 * norms), len(b))
        i += rows.start
        for pairs in blocks(len(i), 1 if is_sparse(X) else X.shape[1]):
            D[i[pairs], j[pairs]] = squared_norms(X[i[pairs]] - Z[j[pairs]])
        np.sqrt(D[rows], out=D[rows])
    return D


def mean_distance(D: Floats) -> float:
    """The paper's delta: the mean of D_ij over all pairs i < j."""
    m = len(D)
    return float(np.sum(D) / max(1, m * (m - 1)))


def squared_norms(X: Rows) -> Floats:
    squares = X.multiply(X).sum(axis=1) if is_sparse(X) else np.einsum("ij,ij->i", X, X)
    return np.asarray(squares).ravel()


def centred(X: Rows, Z: Rows) -> tuple[Rows, Rows]:
    """X and Z, moved so that Z lies around the origin. A sparse Z stays where it is."""
    if is_sparse(Z) or len(Z) == 0:
        return X, Z
    # A median, unlike a mean, keeps whole numbers exact and ignores an outlier.
    centre = np.median(Z[:: 1 + len(Z) // 100], axis=0)
    moved = Z - centre
    return (moved if X is Z else dense(X) - centre), moved


def _pair(X: Rows, Z: Rows | None) -> tuple[Rows, Rows]:
    if Z is None or Z is X:
        X = as_rows("X", X)
        return X, X
    X, Z = as_rows("X", X), as_rows("Z", Z)
    if X.shape[1] != Z.shape[1]:
        raise ValueError(f"X has {X.shape[1]} columns, but Z has {Z.shape[1]}")
    sparse = type(X) if is_sparse(X) else type(Z) if is_sparse(Z) else np.asarray
    return sparse(X), sparse(Z)


def _products(X: Rows, Z: Rows) -> Floats:
    if not is_sparse(X):
        return np.asarray(X @ Z.T)
    products, columns = np.empty((X.shape[0], Z.shape[0])), Z.T.tocsr()
    for rows in blocks(*products.shape):
        products[rows] = dense(X[rows] @ columns)
    return products
