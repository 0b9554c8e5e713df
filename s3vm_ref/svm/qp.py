"""The reference solver: the textbook's call of cvxopt, with its input and its answer checked."""

from numpy.typing import ArrayLike

from ..textbook.svm import solve_dual
from .dual import BADLY_SCALED, Solution, as_dual, check_kernel, with_best_bias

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
    check_kernel(K, sample=len(y))
    try:
        alpha = solve_dual(K, y, C)
    except (ArithmeticError, ValueError) as error:
        raise ValueError(BADLY_SCALED) from error
    solution = with_best_bias(y, C, alpha, K @ (y * alpha))
    # cvxopt's status is "unknown" for good and bad iterates alike, so the certificate decides.
    if not max(abs(solution.gap), abs(y @ alpha)) <= LARGEST_RELATIVE_GAP * solution.primal:
        raise ValueError(BADLY_SCALED)
    return solution
