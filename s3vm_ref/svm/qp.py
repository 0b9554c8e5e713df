"""The reference solver: the dual, handed whole to cvxopt's interior-point method."""

import cvxopt
import numpy as np
from numpy.typing import ArrayLike

from .dual import BADLY_SCALED, Solution, as_dual, check_kernel, with_best_bias

# cvxopt replaces its global options by these, so they must be complete.
OPTIONS = {"show_progress": False, "abstol": 0.0, "reltol": 1e-12, "feastol": 1e-9, "maxiters": 100}
LARGEST_RELATIVE_GAP = 1e-5


def solve_qp(
    K: ArrayLike,
    y: ArrayLike,
    C: ArrayLike,
    *,
    start: Solution | None = None,
    tolerance: float = 1e-9,
) -> Solution:
    """Solve the dual for a kernel matrix K, labels y of -1 and +1, and costs C, in O(m^3).

    Each solve starts afresh and goes as far as it can, so `start` and `tolerance` have no effect.
    """
    K, y, C = as_dual(K, y, C)
    m = len(y)
    check_kernel(K, sample=m)

    # cvxopt minimises a' P a / 2 + q' a subject to G a <= h and A a = b. Its variable here is
    # a_i = alpha_i / C_i, in [0, 1], because it oversteps bounds as tiny as TSVM's first ones.
    P = np.outer(y * C, y * C) * K / C.max()
    q = -C / C.max()
    G = cvxopt.spmatrix([-1.0] * m + [1.0] * m, range(2 * m), [*range(m), *range(m)])
    h = np.repeat([0.0, 1.0], m)
    A = (y * C / C.max())[None, :]
    matrix = cvxopt.matrix
    try:
        found = cvxopt.solvers.qp(
            matrix(P), matrix(q), G, matrix(h), matrix(A), matrix(0.0), options=OPTIONS
        )
    except (ArithmeticError, ValueError) as error:
        raise ValueError(BADLY_SCALED) from error

    alpha = C * np.clip(np.ravel(found["x"]), 0, 1)
    solution = with_best_bias(y, C, alpha, K @ (y * alpha))
    # cvxopt's status is "unknown" for good and bad iterates alike, so the certificate decides.
    if not max(abs(solution.gap), abs(y @ alpha)) <= LARGEST_RELATIVE_GAP * solution.primal:
        raise ValueError(BADLY_SCALED)
    return solution
