"""The two forms of a method's input, and whether every right program can answer it."""

import numpy as np

from ....base.arrays import Floats, Mask
from ...engine.cases import Case
from ...engine.matrices import distance_matrix, squared_distances
from ..propagation.inputs import LONGEST_WALK
from ..propagation.judge import harmonic_scores
from .guards import default_graph

# W's diagonal changes no score. But it lengthens the walks, and a direct solve that keeps it loses
# as many digits as they have.
LONGEST_WALK_WITH_DIAGONAL = 1e9


def joined(case: Case) -> Case:
    """The case with all its rows in X, as the parts of a method take them."""
    rest = {name: case[name] for name in ("y", "kernel", "width", "C")}
    return {"X": np.vstack([case["X_labeled"], case["X_unlabeled"]]), **rest}


def parted(case: Case) -> Case:
    """The reverse of `joined`."""
    X, y = case["X"], case["y"]
    settings = {name: case[name] for name in ("kernel", "width", "C")}
    return {"X_labeled": X[: len(y)], "y": y, "X_unlabeled": X[len(y) :], **settings}


def is_fair(method: str, case: Case) -> bool:
    """Whether any right program can answer a joined case."""
    if np.all(case["X"] == case["X"][0]):
        return False  # The mean distance is 0.
    return method != "s3vm-p" or not _too_remote(case["X"], len(case["y"])).any()


def _too_remote(X: Floats, l: int) -> Mask:
    """The unlabeled rows that are too weakly linked in S3VM-p's graph for some right solver."""
    with np.errstate(all="ignore"):
        W = default_graph(distance_matrix(X))
        np.fill_diagonal(W, 0)
        graph = harmonic_scores(W, np.zeros(l, dtype=np.int64))
        stays = 1 + 1 / W[l:].sum(axis=1)  # the steps for which a walk stays put, with the diagonal
        too_long = (graph.walk > LONGEST_WALK) | (graph.walk * stays > LONGEST_WALK_WITH_DIAGONAL)
    return np.asarray(too_long | ~graph.reached)


def drawn_in(X: Floats, l: int) -> Floats:
    """The rows, with any that is too remote moved halfway to a labeled row until it is not."""
    X = X.copy()
    for _ in range(20):  # By then it is a million times nearer.
        remote = l + np.flatnonzero(_too_remote(X, l))
        if not len(remote):
            break
        nearest = squared_distances(X[remote], X[:l]).argmin(axis=1)
        X[remote] = (X[remote] + X[nearest]) / 2
    return X
