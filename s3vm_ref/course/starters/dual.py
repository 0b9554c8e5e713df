"""The SVM, by its dual (chapter 1).

Row i has the label y_i, which is -1 or +1, and the cost C_i. K_ij is the inner product of rows i
and j. The unknowns are a multiplier alpha_i for each row, and the bias b. A prime is a transpose.

    score   f_i = sum_j alpha_j y_j K_ij + b
    dual    maximise  sum_i alpha_i - alpha' Q alpha / 2,  where Q_ij = y_i y_j K_ij,
            subject to  0 <= alpha_i <= C_i  and  y' alpha = 0
"""

import numpy as np

from s3vm_ref.textbook.quadratic import minimise_quadratic  # noqa: F401


def svm(K: np.ndarray, y: np.ndarray, C: np.ndarray) -> tuple[np.ndarray, float]:
    """alpha and b. K is square, and y and C have an entry for each of its rows."""
    alpha = solve_dual(K, y, C)
    return alpha, best_bias(K, y, C, alpha)


def solve_dual(K: np.ndarray, y: np.ndarray, C: np.ndarray) -> np.ndarray:
    """The alpha that maximises the dual, as a flat array.

    minimise_quadratic(P, q, upper, weights) returns the vector z that minimises z' P z / 2 + q' z,
    where 0 <= z_i <= upper_i and weights' z = 0.
    """
    raise NotImplementedError("write solve_dual")


def best_bias(K: np.ndarray, y: np.ndarray, C: np.ndarray, alpha: np.ndarray) -> float:
    """A b that minimises sum_i C_i max(0, 1 - y_i f_i).

    That loss is least at a b that makes some y_i f_i exactly 1. So each row gives one candidate.
    """
    raise NotImplementedError("write best_bias")
