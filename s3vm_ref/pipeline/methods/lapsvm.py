"""The Laplacian SVM: the SVM, on a kernel that a graph deforms. See textbook/beyond/lapsvm.py."""

from dataclasses import replace

import numpy as np

from ...base.arrays import Floats
from ..contract import Problem
from ..guard import unguarded_method
from ..memory import Size, matrix_bytes
from ..multiclass import class_scores


def scores(problem: Problem) -> Floats:
    l, K = len(problem.y), deformed_kernel(problem)
    among_labeled = (K[:l] + K[:l].T) / 2  # Rounding leaves it not quite symmetric.
    return class_scores([binary.svm(among_labeled).score(K[l:]) for binary in problem.binaries])


def deformed_kernel(problem: Problem) -> Floats:
    """The l columns of (I + K M)^-1 K that belong to the labeled rows. The SVM needs no others."""
    K, l, settings = problem.geometry.K, len(problem.y), problem.settings
    W, _ = problem.geometry.neighbour_graph()
    weight = 2 * settings.C * l * settings.smoothness / W.sum()
    M = np.diag(W.sum(axis=1))
    M -= W  # the Laplacian, made in place, because each of these matrices is m x m
    M *= weight
    A = np.matmul(K, M, out=W)
    del M  # The solver takes a copy of A.
    A[np.diag_indices_from(A)] += 1
    return np.linalg.solve(A, K[:, :l])


def memory(size: Size) -> float:
    """In bytes: K, and at most two more matrices at a time."""
    return 3 * matrix_bytes(size.rows)


# The time grows as m^3, so it takes fewer rows than the other methods.
METHOD = replace(unguarded_method(scores), memory=memory, max_rows=10_000)
