"""Principal components: a row's places along the directions in which the rows spread most."""

import numpy as np

from ..base.arrays import Floats, Rows, blocks, dense, is_sparse
from ..kernels import products

MOST_COLUMNS = 128  # A wider row is replaced by this many components.


def few_columns(X: Rows, rng: np.random.Generator) -> Floats:
    """Dense rows with nearly the distances of X. A dense X should lie around the origin."""
    if X.shape[1] <= MOST_COLUMNS:
        return dense(X)
    # The principal directions of a sample S are S' v / sqrt(e), where S S' v = e v.
    sample = X[rng.permutation(X.shape[0])[: 8 * MOST_COLUMNS]]
    eigenvalues, vectors = np.linalg.eigh(products(sample, sample))
    kept = np.flatnonzero(eigenvalues >= 1e-12 * eigenvalues[-1])[-MOST_COLUMNS:]  # not rounding
    coefficients = vectors[:, kept]
    if eigenvalues[-1] > 0:  # Otherwise the sample's rows are all equal.
        coefficients /= np.sqrt(eigenvalues[kept])
    if not is_sparse(X):
        return np.asarray(X @ (sample.T @ coefficients))
    # Sparse rows may have too many columns for the directions to be held.
    parts = blocks(X.shape[0], sample.shape[0], entries=2**21)
    return np.vstack([products(X[rows], sample) @ coefficients for rows in parts])
