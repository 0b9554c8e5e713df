"""The inductive SVM: the baseline, which sees the labeled rows only."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from ..base.arrays import Floats, Ints, sign
from ..base.validation import as_labeled_kernel, with_default_float_errors
from .dual import Solution, Solver
from .solvers import as_costs, solve_qp


@dataclass(frozen=True)
class SVM:
    solution: Solution  # over the l labeled rows
    scores: Floats  # f at the u unlabeled rows

    @property
    def labels(self) -> Ints:
        return sign(self.scores)


@with_default_float_errors
def train_svm(K: ArrayLike, y: ArrayLike, C: ArrayLike, *, solver: Solver = solve_qp) -> SVM:
    """Train on the first l = len(y) rows of the m x m kernel matrix K, and score the others.

    `C` is the cost of a slack: one number, or one for each labeled row.
    """
    K, y = as_labeled_kernel(K, y)
    l = len(y)
    solution = solver(K[:l, :l], y, as_costs(C, l))
    return SVM(solution, solution.score(K[l:, :l]))
