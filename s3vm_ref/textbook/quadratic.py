"""A solver for the SVM's dual. It knows nothing of SVMs, and you can skip it at a first reading."""

import numpy as np
from cvxopt import matrix, solvers, sparse, spdiag

# Much tighter than cvxopt's defaults, because the fast solvers are tested against this one.
OPTIONS = {"show_progress": False, "abstol": 0.0, "reltol": 1e-12, "feastol": 1e-9}


def minimise_quadratic(
    P: np.ndarray, q: np.ndarray, upper: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The z that minimises z' P z / 2 + q' z, where 0 <= z_i <= upper_i and weights' z = 0.

    P must have no negative eigenvalue. If it has one, or its entries are huge, or all the weights
    are 0, cvxopt may stop with "Rank(A) < p or Rank([P; A; G]) < n". A NaN gives "domain error".
    """
    # cvxopt oversteps tiny bounds, so its unknowns are a_i = z_i / upper_i, between 0 and 1.
    # Dividing the objective and the equation by the largest bound moves no optimum. It keeps the
    # numbers near 1, where cvxopt is most accurate.
    largest = upper.max()
    P_for_a = np.outer(upper, upper) * P / largest
    q_for_a = upper * q / largest
    # cvxopt takes the equation as A a = 0, and the bounds as G a <= h: -a <= 0 and a <= 1.
    A = np.array([weights * upper / largest])
    identity = spdiag([1.0] * len(q))
    G = sparse([-identity, identity])
    h = np.repeat([0.0, 1.0], len(q))
    found = solvers.qp(
        matrix(P_for_a), matrix(q_for_a), G, matrix(h), matrix(A), matrix(0.0), options=OPTIONS
    )
    return upper * np.ravel(found["x"]).clip(0, 1)  # Rounding can leave a_i just outside.
