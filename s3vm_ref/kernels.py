"""Distances, their mean delta, and the linear and Gaussian kernels."""

import numpy as np

from .base.arrays import Floats, Rows, blocks, dense, is_sparse
from .base.progress import Progress, unreported
from .base.validation import as_rows, check_positive, with_default_float_errors

__all__ = ["distances", "gaussian_kernel", "linear_kernel", "mean_distance"]

# Where a squared distance is under this share of the squared norms, their difference has lost 4 of
# its 16 digits.
CLOSE = 1e-4
TINY, MAGNIFIER = 1e-200, 2.0**400  # Multiplying by a power of two is exact.


@with_default_float_errors
def distances(X: Rows, Z: Rows | None = None) -> Floats:
    """D_ij = |x_i - z_j| to about 11 digits, however close the rows or far from the origin."""
    return euclidean(*as_pair(X, Z))


@with_default_float_errors
def mean_distance(D: Floats) -> float:
    """The paper's delta: the mean of D_ij over all pairs i < j."""
    m = len(D)
    return float(np.sum(D) / max(1, m * (m - 1)))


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


def default_width(D: Floats) -> float:
    """Delta, as the width of a kernel."""
    return mean_distance(D) or 1.0  # If all rows are the same, so are all widths.


def default_width_of_rows(X: Rows) -> float:
    """The same, without holding all the distances, and measuring most pairs only once."""
    m, total = X.shape[0], 0.0
    for rows in blocks(m, m, entries=2**20):
        D = euclidean(X[rows], X[rows.start :])
        total += D[:, : len(D)].sum() + 2 * D[:, len(D) :].sum()  # within the block, and beyond it
    return float(total / max(1, m * (m - 1))) or 1.0


def euclidean(X: Rows, Z: Rows, progress: Progress = unreported) -> Floats:
    """The work of `distances`, on checked rows."""
    X, Z = _both_sparse_or_dense(X, Z)
    A, B = centred(X, Z)
    a, b = squared_norms(A), squared_norms(B)
    if a.sum() + b.sum() < TINY and (A != 0).sum() + (B != 0).sum() > 0:
        # The rows differ, but their squares may round to 0: measure magnified rows instead.
        D = euclidean(A * MAGNIFIER, B * MAGNIFIER, progress)
        return np.divide(D, MAGNIFIER, out=D)
    D = products(A, B)
    for rows in blocks(*D.shape):
        # |x - z|^2 = |x|^2 + |z|^2 - 2 x.z
        norms = a[rows, None] + b
        D[rows] *= -2
        D[rows] += norms
        # That cancels for close rows, and those decide the dendrogram: subtract them directly.
        # This is np.nonzero, but quicker.
        i, j = np.divmod(np.flatnonzero(D[rows] < CLOSE * norms), len(b))
        i += rows.start
        for pairs in blocks(len(i), 1 if is_sparse(X) else X.shape[1]):
            D[i[pairs], j[pairs]] = squared_norms(X[i[pairs]] - Z[j[pairs]])
        np.sqrt(D[rows], out=D[rows])
        progress(rows.start / len(D))
    return D


def products(X: Rows, Z: Rows, out: Floats | None = None) -> Floats:
    """X Z', as a dense array, for rows that are dense or sparse."""
    X, Z = _both_sparse_or_dense(X, Z)
    if not is_sparse(X):
        return np.asarray(np.matmul(X, Z.T, out=out))
    if all(10 * M.nnz >= M.shape[0] * M.shape[1] for M in (X, Z)):
        return products(dense(X), dense(Z), out)  # A tenth full, dense arithmetic is far faster.
    found = np.empty((X.shape[0], Z.shape[0])) if out is None else out
    return _sparse_products(X.tocsr(), Z.T.tocsr(), found)


def _sparse_products(X: Rows, columns: Rows, out: Floats) -> Floats:
    """X @ columns. SciPy's product takes twice as long, because it builds a sparse result.

    Row i of the result is the sum over k of X_ik columns[k]. We list those terms in row i of a
    sparse matrix, and `toarray` adds up the entries that share a place.
    """
    # An entry X_ik makes a term for each entry of columns[k]. Count the most in any row of X.
    terms_before_entry = np.append(0, np.cumsum(np.diff(columns.indptr)[X.indices]))
    most_terms = np.diff(terms_before_entry[X.indptr]).max(initial=0)
    # Each block costs several calls of SciPy, so these are larger than usual.
    for rows in blocks(len(out), max(most_terms, out.shape[1]), entries=2**20):
        block = X[rows]
        terms = columns[block.indices]
        terms.data *= np.repeat(block.data, np.diff(terms.indptr))
        by_row = (terms.data, terms.indices, terms.indptr[block.indptr])
        type(X)(by_row, shape=out[rows].shape).toarray(out=out[rows])
    return out


def squared_norms(X: Rows) -> Floats:
    squares = X.multiply(X).sum(axis=1) if is_sparse(X) else np.einsum("ij,ij->i", X, X)
    return np.asarray(squares).ravel()


def centred(X: Rows, Z: Rows, around: Rows | None = None) -> tuple[Rows, Rows]:
    """X and Z, moved so that the rows `around`, or else Z, lie around the origin.

    A sparse Z stays where it is, since moving it would fill it in.
    """
    around = Z if around is None else around
    if is_sparse(Z) or len(around) == 0:
        return X, Z
    # A median, unlike a mean, keeps whole numbers exact and ignores an outlier. Any point among
    # the rows will do, so about 100 of them are enough.
    centre = np.median(around[:: 1 + len(around) // 100], axis=0)
    moved = Z - centre
    return (moved if X is Z else dense(X) - centre), moved


def as_pair(X: Rows, Z: Rows | None) -> tuple[Rows, Rows]:
    """Both checked. Where Z is None or X itself, one matrix stands for both."""
    same = Z is None or Z is X
    X = as_rows("X", X)
    Z = X if same else as_rows("Z", Z)
    if X.shape[1] != Z.shape[1]:
        raise ValueError(f"X has {X.shape[1]} columns, but Z has {Z.shape[1]}")
    return X, Z


def _both_sparse_or_dense(X: Rows, Z: Rows) -> tuple[Rows, Rows]:
    if type(X) is type(Z):
        return X, Z
    if not (is_sparse(X) or is_sparse(Z)):
        return np.asarray(X), np.asarray(Z)
    sparse_class = type(X) if is_sparse(X) else type(Z)
    return sparse_class(X), sparse_class(Z)
