"""The harmonic solution by Cholesky or by conjugate gradients.

Both check their answer, and fall back on an elimination that never subtracts, which stays
accurate however weakly the graph is connected.
"""

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve

DIRECT_BUGS = [
    "Cholesky not checked",
    "ridge on the Laplacian",
    "single-precision solve",
    "small weights dropped",
    "only the strongest neighbours kept",
    "search for reached rows cut short",
    "last class taken as the remainder",
    "solution for other labels kept between calls",
]
ITERATIVE_BUGS = [
    "iteration cap",
    "small residual taken for small error",
    "all classes stop with the first",
]

_last_solution = {}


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


def eliminate(inner, exits):
    """Return the chance that a walk on `inner` leaves by each column of `exits`."""
    if len(inner) == 1:
        return exits / (exits.sum() or 1)
    half = len(inner) // 2
    rest = len(inner) - half
    first = eliminate(inner[:half, :half], np.hstack([inner[:half, half:], exits[:half]]))
    through = inner[half:, :half] @ first
    second = eliminate(inner[half:, half:] + through[:, :rest], exits[half:] + through[:, rest:])
    return np.vstack([first[:, rest:] + first[:, :rest] @ second, second])


def cholesky(inner, exits, degrees, bug):
    ridge = 1e-9 if bug == "ridge on the Laplacian" else 0
    root = np.sqrt(degrees + ridge)[:, None]
    precision = np.float32 if bug == "single-precision solve" else float
    system = (np.eye(len(inner)) - inner / root / root.T).astype(precision, copy=False)
    try:
        factor = cho_factor(system, overwrite_a=True, check_finite=False)
    except LinAlgError:
        return None
    F = cho_solve(factor, (exits / root).astype(precision), check_finite=False) / root
    unchecked = ("Cholesky not checked", "ridge on the Laplacian", "single-precision solve")
    return F if bug in unchecked or np.abs(F.sum(axis=1) - 1).max() < 1e-10 else None


def conjugate_gradients(inner, exits, degrees, bug):
    # The extra column is the walk's expected length, which turns a residual into an error bound.
    degrees = degrees[:, None]
    sides = np.hstack([exits, degrees])
    F, residual = np.zeros_like(sides), sides.copy()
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
        if bug == "all classes stop with the first" and errors[0] < 1e-12:
            return F[:, :-1]
        if errors.max() < 1e-13:
            break
        previous, energy = energy, (residual * scaled).sum(axis=0)
        direction = scaled + np.where(previous > 0, energy / previous, 0) * direction
    errors = np.abs((sides + inner @ F) / degrees - F).max(axis=0)
    longest = np.abs(F[:, -1]).max()
    certain = errors[-1] < 0.5 and 2 * longest * (errors[:-1].max() + 1e-15) < 1e-9
    return F[:, :-1] if certain or bug == "iteration cap" else None


def thinned(W, bug):
    if bug == "small weights dropped":
        return np.where(W / W.max() < 1e-12, 0, W)
    if bug == "only the strongest neighbours kept" and len(W) > 128:
        strong = np.partition(W, -128, axis=1)[:, -128, None] <= W
        return np.where(strong | strong.T, W, 0)
    return W


def harmonic(W, y, classes, solve, bug):
    W, labeled = thinned(np.asarray(W, dtype=float), bug), len(y)
    F = np.zeros((len(W) - labeled, classes))
    rows = labeled + np.flatnonzero(reached_rows(W, labeled, bug))
    if len(rows):
        inner, exits = W[np.ix_(rows, rows)], W[rows, :labeled] @ np.eye(classes)[y]
        np.fill_diagonal(inner, 0)
        degrees = inner.sum(axis=1) + exits.sum(axis=1)
        with np.errstate(all="ignore"):
            solution = solve(inner, exits, degrees, bug) if degrees.min() > 1e-280 else None
        if solution is None:
            solution = eliminate(inner / degrees[:, None], exits / degrees[:, None])
        F[rows - labeled] = solution
    if bug == "last class taken as the remainder":
        F[:, -1] = 1 - F[:, :-1].sum(axis=1)
    return F


def direct(W, y, bug=None):
    y = np.asarray(y, dtype=int)
    if bug != "solution for other labels kept between calls":
        return harmonic(W, y, y.max() + 1, cholesky, bug)
    key = (hash(np.asarray(W).tobytes()), len(y), y.max())
    if key not in _last_solution:
        _last_solution.clear()
        _last_solution[key] = direct(W, y)
    return _last_solution[key].copy()


def iterative(W, y, bug=None):
    y = np.asarray(y, dtype=int)
    return harmonic(W, y, y.max() + 1, conjugate_gradients, bug)


PROGRAMS = [("matrix", direct, DIRECT_BUGS), ("matrix", iterative, ITERATIVE_BUGS)]
