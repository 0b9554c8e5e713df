"""Kernels as the solver sees them: a square block, or a weighted sum of rows.

The dual's coefficients sum to zero, so centring a kernel changes only the bias, by `shift @ beta`.
"""

import numpy as np

ROW_BUGS = [
    "evicted row keeps its cache slot",
    "expanded distances without centring",
    "features after the last full vector dropped",
    "small kernel values flushed to zero",
    "exponent of the fast exp wraps",
    "rows stored in single precision",
    "bias left in centred coordinates",
    "low-variance directions truncated",
]
LANES = 8
CACHE_ROWS = 512
TILE = 128


class Stored:
    """A kernel matrix held whole."""

    def __init__(self, K, bug=None):
        if bug == "kernel stored in single precision":
            K = np.asarray(K, np.float32)
        K = np.asarray(K, float)
        self.shift = K.mean(axis=0)
        self.K = K - self.shift - (self.shift - self.shift.mean())[:, None]

    def block(self, rows):
        return self.K[np.ix_(rows, rows)]

    def combine(self, rows, weights):
        if 4 * len(rows) < len(self.K):
            return weights @ self.K[rows]
        return np.bincount(rows, weights, len(self.K)) @ self.K


class Linear:
    """The linear kernel, kept as its factor."""

    def __init__(self, X, bug=None):
        mean = X.mean(axis=0)
        self.X = X - mean
        self.shift = self.X @ mean
        if bug == "bias left in centred coordinates":
            self.shift[:] = 0
        if bug == "low-variance directions truncated":
            left, singular, _ = np.linalg.svd(self.X, full_matrices=False)
            self.X = left * np.where(singular > 1e-3 * singular[0], singular, 0)

    def block(self, rows):
        return self.X[rows] @ self.X[rows].T

    def combine(self, rows, weights):
        return self.X @ (weights @ self.X[rows])


class Gaussian:
    """The Gaussian kernel, computed by tiles into a cache that evicts the least recently used."""

    def __init__(self, X, width, bug=None):
        if bug != "expanded distances without centring":
            X = X - X.mean(axis=0)
        m = len(X)
        self.X, self.bug = X / width, bug
        self.norms = np.einsum("ij,ij->i", self.X, self.X)
        self.shift = np.zeros(m)
        self.cache = np.empty((min(m, CACHE_ROWS), m))
        self.owner = np.full(len(self.cache), m)
        self.last_used = np.zeros(len(self.cache), int)
        self.slot = np.full(m + 1, -1)  # The extra entry owns the empty slots.

    def _compute(self, rows, columns):
        A, B = self.X[rows], self.X[columns]
        norms = self.norms[rows, None] + self.norms[columns]
        squared = np.maximum(norms - 2 * A @ B.T, 0)
        if self.bug != "expanded distances without centring" and self.norms.max() > 1e4:
            i, j = np.nonzero(squared < 50 + 1e-12 * norms)
            squared[i, j] = ((A[i] - B[j]) ** 2).sum(axis=1)
        if self.bug == "exponent of the fast exp wraps":
            power = -squared / np.log(2)
            whole = np.floor(power).astype(np.int64)
            return np.ldexp(np.exp2(power - whole), -(-whole % 1024))
        values = np.exp(-np.minimum(squared, 200))
        if self.bug == "small kernel values flushed to zero":
            values[values < 1e-3] = 0
        return values

    def _fetch(self, rows):
        now = self.last_used.max() + 1
        held = self.slot[rows] >= 0
        self.last_used[self.slot[rows[held]]] = now
        missing = rows[~held]
        slots = np.argsort(self.last_used, kind="stable")[: len(missing)]
        if self.bug != "evicted row keeps its cache slot":
            self.slot[self.owner[slots]] = -1
        self.owner[slots], self.slot[missing], self.last_used[slots] = missing, slots, now
        self.cache[slots] = self._compute(missing, slice(None))
        return self.cache[self.slot[rows]]

    def block(self, rows):
        return self._compute(rows, rows)

    def combine(self, rows, weights):
        total = np.zeros(len(self.X))
        for start in range(0, len(rows), TILE):
            tile = slice(start, start + TILE)
            total += weights[tile] @ self._fetch(rows[tile])
        return total


def of_rows(X, kernel, width, bug=None):
    if bug == "rows stored in single precision":
        X = np.asarray(X, np.float32)
    X = np.asarray(X, float)
    if bug == "features after the last full vector dropped" and X.shape[1] > LANES:
        X = X[:, : X.shape[1] // LANES * LANES]
    return Linear(X, bug) if kernel == "linear" else Gaussian(X, width, bug)
