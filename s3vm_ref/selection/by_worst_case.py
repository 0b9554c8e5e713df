"""S4VM's rule (Li and Zhou 2011): gain most over the SVM, whichever candidate is the truth.

A candidate is a labeling of the unlabeled rows. Suppose that it is the truth. An answer then gains
each row that it has right and the SVM wrong, and loses each row that is the other way round. Its
worth is gain - risk * loss, and the rule seeks the answer whose least worth is greatest.

If one candidate is the true labeling and risk >= 1, the answer is at least as accurate as the SVM.
Steps 1 to 3, in svm/separators.py, find the candidates. The plain form is textbook/beyond/s4vm.py.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import cvxopt
import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats, Ints
from ..base.validation import as_signs, check_range, with_default_float_errors
from .choice import Choice, as_candidates

RISK = 3.0  # the published lambda
UNDECIDED = 1e-6  # cvxopt's answer for a label that should be 0 lies nearer to 0 than this.
CVXOPT_OPTIONS = {"show_progress": False, "abstol": 1e-10, "reltol": 1e-9}  # far finer than that


@dataclass(frozen=True)
class WorstCaseChoice(Choice):
    """`selected` marks the rows whose label differs from the SVM's."""

    against: Ints  # for each row, the number of candidates that contradict the SVM
    relaxed: Floats  # the best answer if a label may be any number from -1 to 1
    worst_gain: float  # the least worth of that answer, rounded; below 0 the SVM's labels stand


@with_default_float_errors
def s4vm(y_svm: ArrayLike, candidates: ArrayLike, risk: float = RISK) -> WorstCaseChoice:
    """The labels that gain most over the SVM's, whichever of the candidates is the truth.

    `candidates` has a labeling in each row. A loss weighs `risk` (lambda) times a gain.
    """
    check_range("risk", risk, 0)
    y_svm = as_signs("y_svm", y_svm)
    return by_worst_case(y_svm, as_candidates(candidates, len(y_svm)), risk)


def by_worst_case(y_svm: Ints, candidates: Ints, risk: float = RISK) -> WorstCaseChoice:
    # Step 4: an answer y changes row i to the degree (1 - y_svm_i y_i) / 2. That is worth 1 if
    # candidate k contradicts the SVM there, and -risk if not. Summed, it is c_k . y + d_k.
    c = ((1 + risk) * candidates + (risk - 1) * y_svm) / 4
    d = ((1 - risk) * len(y_svm) - (1 + risk) * (candidates @ y_svm)) / 4
    relaxed = maximise_least(c, d)

    # Step 5: round first and test afterwards, or the guarantee is lost.
    changed = relaxed * y_svm < -UNDECIDED
    contradicts = candidates != y_svm
    gain, loss = np.sum(changed & contradicts, axis=1), np.sum(changed & ~contradicts, axis=1)
    worst_gain = float(np.min(gain - risk * loss))
    selected = changed if worst_gain >= 0 else np.full(len(y_svm), False)
    labels = np.where(selected, -y_svm, y_svm)
    return WorstCaseChoice(labels, selected, contradicts.sum(axis=0), relaxed, worst_gain)


def maximise_least(c: Floats, d: Floats) -> Floats:
    """The y in [-1, 1]^u that maximises the least of the c_k . y + d_k, as a linear program."""
    # Entries of y with the same column of c are interchangeable, so they share one variable.
    columns, group, sizes = np.unique(c, axis=1, return_inverse=True, return_counts=True)
    groups = len(sizes)
    scale = max(1, abs(c).sum(axis=1).max())  # It keeps the worths near 1, which suits cvxopt.
    # cvxopt minimises objective . x where G x <= h. Our x is y and then z, the least worth:
    # maximise z, subject to z - c_k . y <= d_k, y <= 1 and -y <= 1.
    worth_rows = np.column_stack([-columns * sizes / scale, np.ones(len(c))])
    bound_rows = np.eye(groups, groups + 1)
    G = cvxopt.sparse(cvxopt.matrix(np.vstack([worth_rows, bound_rows, -bound_rows])))
    h = cvxopt.matrix(np.append(d / scale, np.ones(2 * groups)))
    objective = cvxopt.matrix(np.append(np.zeros(groups), -1.0))
    x = _solve(objective, G, h)
    return np.asarray(x[group.ravel()].clip(-1, 1))


def _solve(objective: Any, G: Any, h: Any) -> Floats:
    """The best x. If cvxopt breaks down near a degenerate optimum, try its coarser defaults."""
    for options in (CVXOPT_OPTIONS, {"show_progress": False}):
        with suppress(ArithmeticError, ValueError):
            answer = cvxopt.solvers.lp(objective, G, h, options=options)
            if answer["status"] == "optimal":
                return np.ravel(answer["x"])
    raise ValueError("cvxopt could not solve S4VM's linear program: try a lower risk")
