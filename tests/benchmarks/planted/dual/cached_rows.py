"""The SVM dual, from a kernel matrix or from rows with a cache of kernel rows."""

import numpy as np

from .pair_solver import Solver

MATRIX_BUGS = [
    "shrinking without a final check",
    "shrunk gradients not rebuilt",
    "iteration cap",
    "gives up at zero curvature",
    "stops at a small step",
    "bias from all support vectors",
    "zero bias without free rows",
    "tolerance grows with the cost",
    "ridge on the diagonal",
    "single-precision kernel",
    "small alphas dropped",
    "warm start kept between calls",
]
ROW_BUGS = [
    "evicted row keeps its slot",
    "last block of support vectors skipped",
    "rows not centred",
    "bias not moved back after centring",
    "small kernel values dropped",
    "single-precision rows",
    "cache of another width kept between calls",
]
TOLERANCE = 1e-6
CACHE_ROWS = 512
BLOCK = 256

_last_beta = {}
_last_cache = {}


class StoredKernel:
    def __init__(self, K):
        self.K, self.diagonal = K, K.diagonal().copy()

    def row(self, i):
        return self.K[i]

    def times(self, beta):
        return self.K @ beta


class CachedKernel:
    """Computes rows on demand, and keeps the latest in a ring of slots."""

    def __init__(self, X, kernel, width, bug):
        self.X, self.linear, self.width, self.bug = X, kernel == "linear", width, bug
        self.norms = np.einsum("ij,ij->i", X, X)
        self.diagonal = self.norms if self.linear else np.ones(len(X))
        self.slots = np.empty((min(CACHE_ROWS, len(X)), len(X)))
        self.slot_of, self.owners, self.misses = {}, {}, 0

    def compute(self, rows):
        products = self.X[rows] @ self.X.T
        if self.linear:
            return products
        scale = self.norms[rows, None] + self.norms
        squares = np.maximum(scale - 2 * products, 0)
        if self.bug != "rows not centred" and scale.max() > 1e4 * self.width**2:
            i, j = np.nonzero(squares < 1e-4 * scale)
            squares[i, j] = ((self.X[rows[i]] - self.X[j]) ** 2).sum(axis=1)
        values = np.exp(-squares / self.width**2)
        if self.bug == "small kernel values dropped":
            values[values < 1e-3] = 0
        return values

    def row(self, i):
        if i not in self.slot_of:
            slot = self.misses % len(self.slots)
            self.misses += 1
            if self.bug != "evicted row keeps its slot":
                self.slot_of.pop(self.owners.get(slot), None)
            self.slot_of[i], self.owners[slot] = slot, i
            self.slots[slot] = self.compute(np.array([i]))[0]
        return self.slots[self.slot_of[i]]

    def times(self, beta):
        support = np.flatnonzero(beta)
        if self.bug == "last block of support vectors skipped" and len(support) > BLOCK:
            support = support[: len(support) // BLOCK * BLOCK]
        if self.linear:
            return self.X @ (beta[support] @ self.X[support])
        total = np.zeros(len(beta))
        for start in range(0, len(support), BLOCK):
            rows = support[start : start + BLOCK]
            total += beta[rows] @ self.compute(rows)
        return total


class StaleKernel(CachedKernel):
    """Serves the rows of an earlier call on the same data, whatever its width was."""

    def __init__(self, X, kernel, width, bug):
        super().__init__(X, kernel, width, bug)
        key = (kernel, X.shape, hash(X.tobytes()))
        if key not in _last_cache:
            _last_cache.clear()
        self.known = _last_cache.setdefault(key, {})

    def compute(self, rows):
        for i in set(rows) - self.known.keys():
            self.known[i] = super().compute(np.array([i]))[0]
        return np.array([self.known[i] for i in rows])


def from_matrix(K, y, C, bug=None):
    K = np.asarray(K, dtype=float)
    if bug == "single-precision kernel":
        K = K.astype(np.float32).astype(float)
    if bug == "ridge on the diagonal":
        K = K + 1e-6 * K.diagonal().mean() * np.eye(len(K))
    tolerance = 1e-3 * np.max(C) if bug == "tolerance grows with the cost" else TOLERANCE
    warm = bug == "warm start kept between calls"
    start = _last_beta.get(len(y)) if warm else None
    beta, bias = Solver(StoredKernel(K), y, C, start, bug).solve(max(tolerance, TOLERANCE))
    if warm:
        _last_beta[len(y)] = beta
    alpha = np.abs(beta)
    if bug == "small alphas dropped":
        alpha[alpha < 1e-6] = 0
    return alpha, bias


def from_rows(X, y, C, kernel, width, bug=None):
    X = np.asarray(X, dtype=np.float32 if bug == "single-precision rows" else float).astype(float)
    centre = np.zeros(X.shape[1]) if bug == "rows not centred" else X.mean(axis=0)
    X -= centre
    kind = StaleKernel if bug == "cache of another width kept between calls" else CachedKernel
    beta, bias = Solver(kind(X, kernel, width, bug), y, C, bug=bug).solve(TOLERANCE)
    if kernel == "linear" and bug != "bias not moved back after centring":
        bias -= (beta @ X) @ centre
    return np.abs(beta), bias


PROGRAMS = [("matrix", from_matrix, MATRIX_BUGS), ("rows", from_rows, ROW_BUGS)]
