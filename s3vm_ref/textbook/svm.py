"""The support vector machine: a score f(x) = w . phi(x) + b, whose sign is the label of x.

phi maps a row to features, w weighs them, and the bias b shifts the score. Row i pays the cost C_i
for its slack, the amount by which y_i f(x_i) falls short of 1. The dual is an equivalent problem,
with an unknown alpha_i for each row. It needs only the kernel K_ij = phi(x_i) . phi(x_j), never phi
itself. A prime means the transpose.

    primal  minimise  |w|^2 / 2 + sum_i C_i max(0, 1 - y_i f(x_i))
    dual    maximise  sum_i alpha_i - alpha' Q alpha / 2,  where Q_ij = y_i y_j K_ij,
            subject to  0 <= alpha_i <= C_i  and  y' alpha = 0.  Then w = sum_i alpha_i y_i phi(x_i)
"""

import numpy as np
from cvxopt import matrix, solvers, sparse, spdiag

OPTIONS = {"show_progress": False, "abstol": 0.0, "reltol": 1e-12, "feastol": 1e-9}  # for cvxopt


def svm(K: np.ndarray, y: np.ndarray, C: np.ndarray) -> tuple[np.ndarray, float]:
    """alpha and b, for rows that each have a label in y and a cost in C."""
    alpha = solve_dual(K, y, C)
    return alpha, best_bias(K, y, C, alpha)


def solve_dual(K: np.ndarray, y: np.ndarray, C: np.ndarray) -> np.ndarray:
    """Hand the dual to cvxopt, which minimises a' P a / 2 + q' a where G a <= h and A a = 0."""
    Q = np.outer(y, y) * K
    # cvxopt oversteps tiny bounds, so our unknowns are a_i = alpha_i / C_i, between 0 and 1.
    # Dividing the objective and y' alpha by the largest cost moves no optimum, and saves digits.
    P = np.outer(C, C) * Q / C.max()
    q = -C / C.max()
    identity = spdiag([1.0] * len(y))
    G = sparse([-identity, identity])  # G a <= h says -a <= 0 and a <= 1.
    h = np.repeat([0.0, 1.0], len(y))
    A = np.array([y * C / C.max()])
    found = solvers.qp(matrix(P), matrix(q), G, matrix(h), matrix(A), matrix(0.0), options=OPTIONS)
    return C * np.ravel(found["x"]).clip(0, 1)


def best_bias(K: np.ndarray, y: np.ndarray, C: np.ndarray, alpha: np.ndarray) -> float:
    """The b that makes the primal least, now that alpha has fixed w."""
    unbiased = score(K, y, alpha, 0)
    # The loss is piecewise linear in b, so it is least at a kink: where some y_i f(x_i) is 1.
    kinks = y - unbiased
    losses = np.array([C @ np.maximum(0, 1 - y * (unbiased + b)) for b in kinks])
    # If it is flat between two kinks, any b between them will do. Take the middle.
    best = kinks[np.isclose(losses, losses.min(), rtol=1e-12, atol=0)]
    return (best.min() + best.max()) / 2


def score(K: np.ndarray, y: np.ndarray, alpha: np.ndarray, b: float) -> np.ndarray:
    """f(x_i) = sum_j alpha_j y_j K_ij + b, where i is any row and j is a training row."""
    return K @ (alpha * y) + b


def sign(f: np.ndarray) -> np.ndarray:
    """The label of each score. A score of exactly 0 counts as +1."""
    return np.where(f >= 0, 1, -1)
