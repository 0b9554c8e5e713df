"""S4VM's rule (Li and Zhou 2011): gain most over the SVM, whichever candidate is the truth.

If one candidate is the true labeling and risk >= 1, the answer is at least as accurate as the SVM.
"""

from dataclasses import dataclass

import cvxopt
import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats, Ints
from ..base.validation import any_error_state, as_signs, check_range
from .choice import Choice, as_candidates


@dataclass(frozen=True)
class WorstCaseChoice(Choice):
    """`selected` marks the rows whose label differs from the SVM's."""

    against: Ints  # for each row, the number of candidates that contradict the SVM
    relaxed: Floats  # the linear program's answer, in [-1, 1]
    worst_gain: float  # of the rounded answer; if it is negative, the SVM's labels stand


@any_error_state
def s4vm(y_svm: ArrayLike, candidates: ArrayLike, risk: float = 3.0) -> WorstCaseChoice:
    """The labels that gain most over the SVM's, whichever of the candidates is the truth.

    `candidates` has a labeling in each row. A loss weighs `risk` (lambda) times a gain.
    """
    check_range("risk", risk, 0)
    s = as_signs("y_svm", y_svm)
    return by_worst_case(s, as_candidates(candidates, len(s)), risk)


def by_worst_case(s: Ints, T: Ints, risk: float = 3.0) -> WorstCaseChoice:
    # Step 4: if candidate t is the truth, then for an answer y, gain - risk * loss = c . y + d.
    c = ((1 + risk) * T + (risk - 1) * s) / 4
    d = ((1 - risk) * len(s) - (1 + risk) * (T @ s)) / 4
    relaxed = maximise_least(c, d)

    # Step 5: round first and test afterwards, or the guarantee is lost.
    changed = relaxed * s < -1e-6
    gain, loss = np.sum(changed & (s != T), axis=1), np.sum(changed & (s == T), axis=1)
    worst_gain = float(np.min(gain - risk * loss))
    selected = changed & (worst_gain >= 0)
    against = np.sum(s != T, axis=0)
    return WorstCaseChoice(np.where(selected, -s, s), selected, against, relaxed, worst_gain)


def maximise_least(c: Floats, d: Floats) -> Floats:
    """The y in [-1, 1]^u that maximises min_t (c_t . y + d_t), as a linear program."""
    # Rows with the same column of c are interchangeable, so they share one variable.
    columns, group, sizes = np.unique(c, axis=1, return_inverse=True, return_counts=True)
    n, u = len(sizes), max(1, c.shape[1])
    # The variables are y and a floor z: maximise z subject to z <= c_t . y + d_t and |y| <= 1.
    box = np.eye(n, n + 1)
    G = np.vstack([np.column_stack([-columns * sizes / u, np.ones(len(c))]), box, -box])
    h = np.append(d / u, np.ones(2 * n))
    objective = np.append(np.zeros(n), -1.0)
    matrix = cvxopt.matrix
    options = {"show_progress": False, "abstol": 1e-10, "reltol": 1e-9}
    found = cvxopt.solvers.lp(
        matrix(objective), cvxopt.sparse(matrix(G)), matrix(h), options=options
    )
    return np.asarray(np.ravel(found["x"])[group.ravel()].clip(-1, 1))
