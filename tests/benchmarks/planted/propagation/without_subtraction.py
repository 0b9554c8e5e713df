"""The harmonic solution by block elimination, which never subtracts. Unreached rows get 0."""

import numpy as np

from ..squares import squared

BUGS = (
    "nearest_neighbours_only",
    "small_weights_dropped",
    "single_precision_weights",
    "last_class_by_subtraction",
)


def absorb(A, B):
    """Where a walk ends, given the weights A among its states and B to its exits."""
    if len(A) <= 1:
        total = B.sum(1, keepdims=True)
        return B / np.where(total > 0, total, 1)
    h, rest = len(A) // 2, len(A) - len(A) // 2
    first = absorb(A[:h, :h], np.c_[A[:h, h:], B[:h]])
    through = A[h:, :h] @ first
    second = absorb(A[h:, h:] + through[:, :rest], B[h:] + through[:, rest:])
    return np.r_[first[:, rest:] + first[:, :rest] @ second, second]


def propagation(X, y, width, bug=None):
    known = len(y)
    W = np.exp(-squared(X, X) / width**2)
    np.fill_diagonal(W, 0)
    if bug == "nearest_neighbours_only" and len(X) > 128:
        kept = np.partition(W, -128, axis=1)[:, [-128]] <= W
        W *= kept | kept.T
    if bug == "small_weights_dropped":
        W[W < 1e-8] = 0
    if bug == "single_precision_weights":
        W = W.astype(np.float32).astype(float)
    A, B = W[known:, known:], W[known:, :known] @ np.eye(int(y.max()) + 1)[y.astype(int)]
    F = absorb(A, B)
    if bug == "last_class_by_subtraction":
        F[:, -1] = 1 - F[:, :-1].sum(1)
    return F


PROGRAMS = [("rows", propagation, BUGS)]
