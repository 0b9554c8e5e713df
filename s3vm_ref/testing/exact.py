"""The S3VM's global optimum, by trying every labeling. It bounds what TSVM can reach."""

from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from ..base.validation import (
    as_both_signs,
    as_square,
    check_count,
    check_range,
    with_default_float_errors,
)
from ..svm import Solution, solve_qp
from .components.tsvm.judge import final_costs

MOST_UNLABELED = 14  # 3,432 labelings at worst


@with_default_float_errors
def exact_s3vm(
    K: ArrayLike, y: ArrayLike, C: float, C_positive: float, C_negative: float, positives: int
) -> Solution:
    """The best solution among all that assign +1 to `positives` of the unlabeled rows.

    The arguments are those of the `tsvm` check. The labels are in `.y`, the objective in `.primal`.
    """
    K, y = as_square("K", K), as_both_signs("y", y)
    u = len(K) - len(y)
    check_range("the number of unlabeled rows", u, 0, MOST_UNLABELED)
    check_count("positives", positives, least=0)
    check_range("positives", positives, 0, u)

    def solve(rows: tuple[int, ...]) -> Solution:
        assigned = np.where(np.isin(np.arange(u), rows), 1, -1)
        costs = final_costs(len(y), assigned, C, C_positive, C_negative)
        return solve_qp(K, np.append(y, assigned), costs)

    return min(map(solve, combinations(range(u), positives)), key=lambda solution: solution.primal)
