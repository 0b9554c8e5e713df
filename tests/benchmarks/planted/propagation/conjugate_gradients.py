"""The harmonic solution by conjugate gradients.

It checks its answer, and falls back on an elimination that never subtracts, which stays accurate
however weakly the graph is connected.
"""

import numpy as np

from .without_subtraction import absorb

BUGS = (
    "small weights dropped",
    "search for reached rows cut short",
    "iteration cap",
    "small residual taken for small error",
)


def reached_rows(W, labeled, bug=None):
    """Tell for each unlabeled row whether a path joins it to a label."""
    seen = np.arange(len(W)) < labeled
    frontier = np.arange(labeled)
    for _ in range(64 if bug == "search for reached rows cut short" else len(W)):
        frontier = np.flatnonzero(W[frontier].any(axis=0) & ~seen)
        if len(frontier) == 0:
            break
        seen[frontier] = True
    return seen[labeled:]


def conjugate_gradients(inner, exits, degrees, bug):
    # The extra column is the walk's expected length, which turns a residual into an error bound.
    degrees = degrees[:, None]
    targets = np.hstack([exits, degrees])
    F, residual = np.zeros_like(targets), targets.copy()
    direction = residual / degrees
    energy = (residual * direction).sum(axis=0)
    for _ in range(100):
        image = degrees * direction - inner @ direction
        curvature = (direction * image).sum(axis=0)
        step = np.where(curvature > 0, energy / curvature, 0)
        F += step * direction
        residual -= step * image
        scaled = residual / degrees
        errors = np.abs(scaled).max(axis=0)
        if bug == "small residual taken for small error" and errors[:-1].max() < 1e-6:
            return F[:, :-1]
        if errors.max() < 1e-13:
            break
        previous, energy = energy, (residual * scaled).sum(axis=0)
        direction = scaled + np.where(previous > 0, energy / previous, 0) * direction
    errors = np.abs((targets + inner @ F) / degrees - F).max(axis=0)
    longest = np.abs(F[:, -1]).max()
    certain = errors[-1] < 0.5 and 2 * longest * (errors[:-1].max() + 1e-15) < 1e-9
    return F[:, :-1] if certain or bug == "iteration cap" else None


def harmonic(W, y, bug=None):
    labeled, classes = len(y), y.max() + 1
    if bug == "small weights dropped":
        W = np.where(W / W.max() < 1e-12, 0, W)
    F = np.zeros((len(W) - labeled, classes))
    rows = labeled + np.flatnonzero(reached_rows(W, labeled, bug))
    if len(rows):
        inner, exits = W[np.ix_(rows, rows)], W[rows, :labeled] @ np.eye(classes)[y]
        np.fill_diagonal(inner, 0)
        degrees = inner.sum(axis=1) + exits.sum(axis=1)
        solution = None
        if degrees.min() > 1e-280:
            with np.errstate(all="ignore"):
                solution = conjugate_gradients(inner, exits, degrees, bug)
        if solution is None:
            solution = absorb(inner / degrees[:, None], exits / degrees[:, None])
        F[rows - labeled] = solution
    return F


PROGRAMS = [("matrix", harmonic, BUGS)]
