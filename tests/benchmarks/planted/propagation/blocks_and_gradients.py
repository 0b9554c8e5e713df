"""The harmonic solution, by block elimination and by conjugate gradients."""

import numpy as np
from scipy import sparse

ELIMINATED_BUGS = [
    "weights in single precision",
    "tiny weights dropped",
    "pivot by subtraction",
    "epsilon added to the pivot",
    "reach found in a few sweeps",
    "last class taken as the remainder",
]
ITERATED_BUGS = [
    "small residual trusted",
    "iterations capped without a fallback",
    "all classes stop with the first",
    "graph cut to its heaviest neighbours",
    "self-loops counted in the degree only",
]
# Probabilities are held as multiples of ONE, so that the weakest links do not underflow.
ONE = 2.0**480


def reached(W, labeled, bug=None):
    """Return which unlabeled rows have a path to one of the first `labeled` rows."""
    linked, seen = W > 0, np.arange(len(W)) < labeled
    frontier = seen.copy()
    for _ in range(32 if bug == "reach found in a few sweeps" else len(W)):
        frontier = linked[:, frontier].any(axis=1) & ~seen
        if not frontier.any():
            break
        seen |= frontier
    return seen[labeled:]


def _system(W, y, bug):
    """Return the reached rows, their weights to each other, and their weights to each class."""
    y = np.asarray(y, int)
    live = reached(W, len(y), bug)
    rows = len(y) + np.flatnonzero(live)
    inner = W[np.ix_(rows, rows)]
    np.fill_diagonal(inner, 0)
    return live, inner, W[rows, : len(y)] @ np.eye(y.max() + 1)[y]


def _absorb(rows, bug):
    """Given n rows of n inner weights and then exits, return where a walk from each row exits.

    Nothing is subtracted, so a weak link keeps its digits beside strong ones.
    """
    n = len(rows)
    if n == 1:
        pivot = rows[0, 1:].sum()
        if bug == "pivot by subtraction":
            pivot = ONE - rows[0, 0]
        if bug == "epsilon added to the pivot":
            pivot += 1e-12 * ONE
        return rows[:, 1:] * ONE / (pivot or 1)
    half = n // 2
    first = _absorb(rows[:half], bug)
    second = _absorb(rows[half:, half:] + rows[half:, :half] @ first / ONE, bug)
    return np.vstack([first[:, n - half :] + first[:, : n - half] @ second / ONE, second])


def _eliminate(inner, exits, bug):
    rows = np.hstack([inner, exits])
    if not len(rows):
        return exits
    return _absorb(rows * ONE / rows.sum(axis=1, keepdims=True), bug) / ONE


def eliminated(W, y, bug=None):
    W = np.asarray(W, float)
    if bug == "weights in single precision":
        W = W.astype(np.float32).astype(float)
    if bug == "tiny weights dropped":
        W = np.where(1e-10 * W.max() < W, W, 0)
    live, inner, exits = _system(W, y, bug)
    F = np.zeros((len(live), exits.shape[1]))
    F[live] = _eliminate(inner, exits, bug)
    if bug == "last class taken as the remainder":
        F[:, -1] = 1 - F[:, :-1].sum(axis=1)
    return F


def _ratio(above, below):
    return np.divide(above, below, out=np.zeros_like(above), where=below > 0)


def _conjugate_gradients(inner, degree, sides, bug):
    x, residual = np.zeros_like(sides), sides.copy()
    direction = residual / degree
    energy = (residual * direction).sum(axis=0)
    enough = np.any if bug == "all classes stop with the first" else np.all
    for _ in range(200):
        image = degree * direction - inner @ direction
        step = _ratio(energy, (direction * image).sum(axis=0))
        x += step * direction
        residual -= step * image
        scaled = residual / degree
        if enough(np.abs(scaled[:, :-1]).max(axis=0) < 1e-13):
            return x, True
        before, energy = energy, (residual * scaled).sum(axis=0)
        direction = scaled + _ratio(energy, before) * direction
    return x, False


def iterated(W, y, bug=None):
    W = np.asarray(W, float)
    if bug == "graph cut to its heaviest neighbours" and len(W) > 128:
        keep = np.partition(W, -128, axis=1)[:, -128, None] <= W
        W = W * (keep | keep.T)
    live, inner, exits = _system(W, y, bug)
    F = np.zeros((len(live), exits.shape[1]))
    if not live.any():
        return F
    if bug == "self-loops counted in the degree only":
        exits = np.column_stack([exits, W.diagonal()[len(y) :][live]])
    degree = (inner.sum(axis=1) + exits.sum(axis=1))[:, None]
    graph = sparse.csr_matrix(inner) if np.count_nonzero(inner) < inner.size / 10 else inner
    # The last column is a walk's expected length, which turns the residual into an error bound.
    sides = np.hstack([exits, degree])
    with np.errstate(all="ignore"):
        x, converged = _conjugate_gradients(graph, degree, sides, bug)
        residual = np.abs((sides + graph @ x) / degree - x).max(axis=0)
        error = 2 * np.abs(x[:, -1]).max() * (residual[:-1].max() + 1e-15)
    accepted = {
        "small residual trusted": residual[:-1].max() < 1e-8,
        "iterations capped without a fallback": not converged,
        "all classes stop with the first": converged and residual[:-1].min() < 1e-12,
    }
    if accepted.get(bug) or (residual[-1] < 0.5 and error < 1e-8 and degree.min() > 1e-280):
        F[live] = np.clip(x[:, : F.shape[1]], 0, 1)
    else:
        F[live] = _eliminate(inner, exits, None)[:, : F.shape[1]]
    return F


PROGRAMS = [("matrix", eliminated, ELIMINATED_BUGS), ("matrix", iterated, ITERATED_BUGS)]
