"""Label propagation on a graph that the caller has made, where the rows have no features."""

from typing import Any

import numpy as np

from ..base.arrays import Array, Floats, Ints, Rows, dense
from ..base.validation import DoubtWarning, warn, with_default_float_errors
from ..pipeline.kernel import Precomputed
from ..pipeline.limits import check_rows
from ..pipeline.result import Transduction, confidence_of, score_difference
from ..pipeline.transduction import make_problem, settings_for
from ..structure.propagation import with_class_mass
from .induction import Induction
from .prediction import Model


@with_default_float_errors
def induce_on_graph(W: Rows, classes: Array, y: Ints, **options: Any) -> Induction:
    """Equation 1 for the m x m weights W, whose first rows have the class numbers y.

    An edge counts in both directions, with the mean of W_ij and W_ji.
    """
    settings, m, l = settings_for("propagation", **options), W.shape[0], len(y)
    check_rows("propagation", settings, l, m - l)
    problem = make_problem(["propagation"], W, classes, y, settings, None)
    spread = problem.propagate(dense(W + W.T) / 2)
    if problem.asked_shares is not None:
        spread = with_class_mass(spread, problem.asked_shares)

    # Without features, all that an SVM could learn is which class is the commonest.
    shares = np.array(problem.shares, dtype=float)
    commonest = classes[np.full(m - l, shares.argmax())]
    scores: Floats = np.where(spread.reached[:, None], spread.F, shares)
    if not spread.reached.all():
        unreached = f"{np.sum(~spread.reached)} row(s) have no path to a label"
        warn(f"{unreached}, and get the commonest class: label one of them", DoubtWarning)
    labels = classes[scores.argmax(axis=1)]
    confidence = confidence_of(score_difference(spread.F, scores.argmax(axis=1)))
    result = Transduction(
        labels=labels,
        svm_labels=commonest,
        s3vm_labels=None,
        selected=spread.reached,
        classes=classes,
        scores=scores,
        confidence=confidence,
        details=spread,
    )
    model = Model(
        classes=classes,
        X=W,
        F=np.vstack([np.eye(len(classes))[y], scores]),
        confidence=np.append(np.ones(l), confidence),
        precedence=np.arange(m),
        kernel=Precomputed(),
        weights=np.empty((m, 0)),
        biases=np.empty(0),
        method="propagation",
    )
    return Induction(classes, labels, scores, confidence, np.full(m - l, False), result, model)
