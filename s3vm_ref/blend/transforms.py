"""Two ways to stretch the rows, so that other differences between them count. No label is read."""

from collections.abc import Callable

import numpy as np

from ..base.arrays import Floats, Rows, blocks, dense, draw_rows
from ..kernels import centred, products
from ..scaling import origin_and_spread
from ..textbook.beyond.blend import COMPONENTS, MOST_WHITENED_COLUMNS, RIDGE
from . import sizes

ROUNDING = 1e-12  # A variance below this share of the greatest is a rounding error.
FEWEST_SAMPLED = 1000  # rows that show the principal directions of very wide ones: 20 for each


def whitening(X: Rows) -> Callable[[Rows], Floats]:
    """A function that whitens any of these rows, so that no copy of them all is needed."""
    origin, spread = origin_and_spread(X, "standard")
    variances, directions = _eigen_of_covariance(X, origin, spread)
    stretch = directions / np.sqrt(variances + RIDGE)
    return lambda rows: (dense(rows) - origin) / spread @ stretch


def principal(X: Rows, seed: int) -> Floats:
    """The rows' first principal components, each divided by the square root of its deviation."""
    m, d = X.shape
    unit = float(np.max(dense(X.max(axis=0)) - dense(X.min(axis=0))))  # In it no square underflows.
    if unit == 0:  # All rows are the same.
        return np.zeros((m, 1))
    if d <= MOST_WHITENED_COLUMNS:
        origin = np.asarray(X.mean(axis=0)).ravel()
        variances, directions = _eigen_of_covariance(X, origin, unit)
        variances, directions = variances[-COMPONENTS:], directions[:, -COMPONENTS:]
        Z = np.empty((m, len(variances)))
        for rows in blocks(m, d, entries=2**20):
            Z[rows] = (dense(X[rows]) - origin) / unit @ directions
    else:
        variances, Z = _wide_components(centred(X, X)[0] / unit, seed)
    # The power 1/4 of a variance is the root of a deviation. A ridge keeps it away from 0.
    Z /= (variances + RIDGE * variances.sum() / min(d, COMPONENTS)) ** 0.25
    return Z


def _eigen_of_covariance(X: Rows, origin: Floats, unit: Floats | float) -> tuple[Floats, Floats]:
    """The variances of (X - origin) / unit along its principal directions, the greatest last."""
    covariance = np.zeros((X.shape[1], X.shape[1]))
    for rows in blocks(X.shape[0], X.shape[1], entries=2**20):
        Z = (dense(X[rows]) - origin) / unit
        covariance += Z.T @ Z / X.shape[0]
    variances, directions = np.linalg.eigh(covariance)
    return variances.clip(min=0), directions


def _wide_components(X: Rows, seed: int) -> tuple[Floats, Floats]:
    """The variances and components of rows whose covariance matrix would be too large.

    If S is a centred sample of the rows and S S' v = e v, then S' v / sqrt(e) is a principal
    direction. A small table is its own sample. Every component is off by a constant, which changes
    no distance.
    """
    m = X.shape[0]
    sample = X[draw_rows(m, max(FEWEST_SAMPLED, sizes.landmark_count(m)), seed)]
    G = products(sample, sample)
    G -= G.mean(axis=0)
    G -= G.mean(axis=1, keepdims=True)
    eigenvalues, vectors = np.linalg.eigh(G)
    kept = np.flatnonzero(eigenvalues > ROUNDING * abs(eigenvalues[-1]))[-COMPONENTS:]
    if len(kept) == 0:  # The sample's rows are all the same.
        return np.ones(1), np.zeros((m, 1))
    coefficients = vectors[:, kept] / np.sqrt(eigenvalues[kept])
    if isinstance(X, np.ndarray):
        return eigenvalues[kept] / len(G), X @ (sample.T @ coefficients)
    # Sparse rows may have too many columns for the directions to be held.
    parts = [products(X[rows], sample) @ coefficients for rows in blocks(m, len(G), entries=2**21)]
    return eigenvalues[kept] / len(G), np.vstack(parts)
