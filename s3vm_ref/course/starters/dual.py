"""The SVM, by its dual (chapter 1).

Row i has the label y_i, which is -1 or +1, and the cost C_i. K_ij is the inner product of rows i
and j. The unknowns are a multiplier alpha_i for each row, and the bias b.

    score   f_i = sum_j alpha_j y_j K_ij + b
    dual    maximise  sum_i alpha_i - alpha' Q alpha / 2,  where Q_ij = y_i y_j K_ij,
            subject to  0 <= alpha_i <= C_i  and  y' alpha = 0
"""

import numpy as np
from cvxopt import matrix, solvers  # noqa: F401


def svm(K: np.ndarray, y: np.ndarray, C: np.ndarray) -> tuple[np.ndarray, float]:
    """alpha and b. K is square, and y and C have an entry for each of its rows."""
    alpha = solve_dual(K, y, C)
    return alpha, best_bias(K, y, C, alpha)


def solve_dual(K: np.ndarray, y: np.ndarray, C: np.ndarray) -> np.ndarray:
    """The alpha that maximises the dual, as a flat array.

    solvers.qp(P, q, G, h, A, matrix(0.0), options={"show_progress": False})["x"] is the column a
    that minimises a' P a / 2 + q' a where G a <= h and A a = 0. Wrap each argument in matrix(),
    which needs floats here: y holds integers. A has one row. np.ravel flattens the result.
    """
    raise NotImplementedError("write solve_dual")


def best_bias(K: np.ndarray, y: np.ndarray, C: np.ndarray, alpha: np.ndarray) -> float:
    """A b that minimises sum_i C_i max(0, 1 - y_i f_i).

    That is piecewise linear in b, so try each b at which some y_i f_i is exactly 1.
    """
    raise NotImplementedError("write best_bias")
