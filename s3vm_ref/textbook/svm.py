"""The support vector machine: a score f(x) = w . phi(x) + b, whose sign is the label of x.

phi maps a row to features, w weighs them, and the bias b shifts the score. The slack of row i is
the amount by which y_i f(x_i) falls short of 1. Other books call it the hinge loss. The row pays
its cost C_i for each unit of slack, and the primal problem adds those payments to |w|^2 / 2.

The dual is an equivalent problem, with an unknown alpha_i for each row, its Lagrange multiplier. It
needs only the kernel K_ij = phi(x_i) . phi(x_j), never phi itself. A prime means the transpose.

    primal  minimise  |w|^2 / 2 + sum_i C_i max(0, 1 - y_i f(x_i))
    dual    maximise  sum_i alpha_i - alpha' Q alpha / 2,  where Q_ij = y_i y_j K_ij,
            subject to  0 <= alpha_i <= C_i  and  y' alpha = 0.  Then w = sum_i alpha_i y_i phi(x_i)
"""

import numpy as np

from .quadratic import minimise_quadratic


def svm(K: np.ndarray, y: np.ndarray, C: np.ndarray) -> tuple[np.ndarray, float]:
    """alpha and b, for rows that each have a label in y and a cost in C."""
    alpha = solve_dual(K, y, C)
    return alpha, best_bias(K, y, C, alpha)


def solve_dual(K: np.ndarray, y: np.ndarray, C: np.ndarray) -> np.ndarray:
    """The alpha that maximises the dual, and so minimises alpha' Q alpha / 2 - sum_i alpha_i."""
    Q = np.outer(y, y) * K
    return minimise_quadratic(P=Q, q=-np.ones(len(y)), upper=C, weights=y)


def best_bias(K: np.ndarray, y: np.ndarray, C: np.ndarray, alpha: np.ndarray) -> float:
    """The b that makes the primal least, now that alpha has fixed w."""
    unbiased = score(K, y, alpha, 0)
    # Only the hinge loss depends on b. Its graph is made of straight pieces, so it is least at a
    # kink. Row i makes a kink at the b that gives it y_i f(x_i) = 1, which is f(x_i) = y_i.
    kinks = y - unbiased
    losses = np.array([C @ np.maximum(0, 1 - y * (unbiased + b)) for b in kinks])
    # If two kinks tie, but for rounding, any b between them will do. Take the middle.
    best = kinks[np.isclose(losses, losses.min(), rtol=1e-12, atol=0)]
    return (best.min() + best.max()) / 2


def score(K: np.ndarray, y: np.ndarray, alpha: np.ndarray, b: float) -> np.ndarray:
    """f(x_i) = sum_j alpha_j y_j K_ij + b, where i is any row and j is a training row."""
    return K @ (alpha * y) + b


def sign(f: np.ndarray) -> np.ndarray:
    """The label of each score. A score of exactly 0 counts as +1."""
    return np.where(f >= 0, 1, -1)
