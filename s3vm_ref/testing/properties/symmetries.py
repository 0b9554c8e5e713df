"""Changes to a problem after which one would expect the same labels."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from ...base.arrays import Array, Floats, Ints, Mask
from ..strategies import DrawnProblem, problems
from .running import Property
from .ties import labels_of

Labeler: TypeAlias = Callable[[Floats, Ints, Floats], Any]

# A difference is only a tie if it can vanish when the rows are moved by this share of their extent.
NUDGE, NUDGES = 1e-6, 6


def labels_by(method: Labeler, X: Floats, y: Ints) -> Array:
    """The method gets copies, so that it cannot spoil the comparison."""
    return labels_of(method(X[: len(y)].copy(), y.copy(), X[len(y) :].copy()))


# Each of these labels a changed problem, and gives those labels as they read in the original one.


def row_order(method: Labeler, X: Floats, y: Ints) -> Array:
    """Reverse the labeled rows, and the unlabeled ones."""
    L, U = X[: len(y)], X[len(y) :]
    return labels_by(method, np.vstack([L[::-1], U[::-1]]), y[::-1])[::-1]


def class_names(method: Labeler, X: Floats, y: Ints) -> Array:
    """Exchange the names of the classes, so that they sort the other way round."""
    classes = np.unique(y)

    def renamed(labels: Array) -> Array:
        return np.asarray(classes[::-1][np.searchsorted(classes, labels)])

    return renamed(labels_by(method, X, renamed(y)))


def unit(method: Labeler, X: Floats, y: Ints) -> Array:
    """Multiply every value by 1024. A power of two rounds nothing."""
    return labels_by(method, 1024 * X, y)


def origin(method: Labeler, X: Floats, y: Ints) -> Array:
    """Move every row by ten times the extent of the rows."""
    return labels_by(method, X + 10 * np.ptp(X), y)


def rotation(method: Labeler, X: Floats, y: Ints) -> Array:
    """Turn the first two columns by one radian. A single column is mirrored."""
    if X.shape[1] == 1:
        return labels_by(method, -X, y)
    turn = np.eye(X.shape[1])
    turn[:2, :2] = [[np.cos(1), np.sin(1)], [-np.sin(1), np.cos(1)]]
    return labels_by(method, X @ turn, y)


def constant_column(method: Labeler, X: Floats, y: Ints) -> Array:
    """Add a column of ones."""
    return labels_by(method, np.column_stack([X, np.ones(len(X))]), y)


def doubled_column(method: Labeler, X: Floats, y: Ints) -> Array:
    """Add a copy of the first column."""
    return labels_by(method, np.column_stack([X, X[:, 0]]), y)


def copied_row(method: Labeler, X: Floats, y: Ints) -> Array:
    """Add a copy of the first unlabeled row."""
    return labels_by(method, np.vstack([X, X[len(y)]]), y)[:-1]


Change: TypeAlias = Callable[[Labeler, Floats, Ints], Array]
CHANGES: dict[str, Change] = {
    "row order": row_order,
    "class names": class_names,
    "unit": unit,
    "origin": origin,
    "rotation": rotation,
    "constant column": constant_column,
    "doubled column": doubled_column,
    "copied row": copied_row,
}


def changed_rows(change: Change, method: Labeler, X: Floats, y: Ints) -> Mask:
    """The unlabeled rows whose labels change, except at ties.

    A tie may be in a score, but also between two distances or two rows' ranks, where no answer
    shows it. So we nudge the rows randomly, which breaks all ties, and keep what still changes.
    """
    changed = labels_by(method, X, y) != change(method, X, y)
    rng = np.random.default_rng(0)
    for _ in range(NUDGES):
        if changed.any():
            nudged = X + NUDGE * (np.ptp(X) or 1) * rng.normal(size=X.shape)
            changed &= labels_by(method, nudged, y) != change(method, nudged, y)
    return np.asarray(changed)


def _check(name: str, method: Labeler, problem: DrawnProblem) -> None:
    __tracebackhide__ = True  # for pytest
    X, y, change = problem.X, problem.y, CHANGES[name]
    if changed_rows(change, method, X, y).any():
        raise AssertionError(
            f"{name}: {change.__doc__} That changes the labels, and not only at a tie.\n"
            f"  X_labeled: {problem.X_labeled.tolist()}\n"
            f"          y: {y.tolist()}\n"
            f"X_unlabeled: {problem.X_unlabeled.tolist()}\n"
            f"     before: {labels_by(method, X, y).tolist()}\n"
            f"      after: {change(method, X, y).tolist()}"
        )


SYMMETRIES = {name: Property(name, partial(_check, name), problems()) for name in CHANGES}
