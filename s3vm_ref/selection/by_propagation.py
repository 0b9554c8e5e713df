"""Algorithm 2, S3VM-p: trust the S3VM where label propagation agrees with it most confidently."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats, Ints, Mask, exact
from ..base.validation import check_range
from ..structure.propagation import Propagation
from .choice import Choice, as_predictions


@dataclass(frozen=True)
class PropagationChoice(Choice):
    h: Floats  # propagation's confidence in the S3VM's label; negative where it disagrees
    c: int  # the number of rows that could be chosen
    reached: Mask  # False where no path in the graph leads to a labeled row


def s3vm_p(
    y_svm: ArrayLike, y_s3vm: ArrayLike, propagation: Propagation, eta: float = 0.1
) -> PropagationChoice:
    """Algorithm 2: take the S3VM's labels for the share `eta` of rows that propagation backs most.

    `propagation` is step 1's result, `propagate(W, y)` for labels y of -1 and +1.
    """
    check_range("eta", eta, 0, 1)
    if propagation.classes.tolist() != [-1, 1]:
        raise ValueError(f"propagation must have classes -1 and +1, not {propagation.classes}")
    y_svm, y_s3vm = as_predictions(y_svm, y_s3vm, len(propagation.F))
    return by_propagation(y_svm, y_s3vm, propagation, eta)


def by_propagation(
    y_svm: Ints, y_s3vm: Ints, propagation: Propagation, eta: float
) -> PropagationChoice:
    u = len(y_svm)
    # Step 2: propagation's label, times its confidence, is its score for +1 less that for -1.
    h = y_s3vm * (propagation.F[:, 1] - propagation.F[:, 0])
    # Unlike the paper, leave out the rows that no label reaches: their h of 0 is no evidence.
    eligible = np.flatnonzero((h >= 0) & propagation.reached)

    # Step 3: the top min(eta u, c). A tie goes to the earlier row.
    ranked = eligible[np.argsort(-h[eligible], kind="stable")]
    selected = np.isin(np.arange(u), ranked[: math.floor(exact(eta) * u)])
    labels = np.where(selected, y_s3vm, y_svm)
    return PropagationChoice(labels, selected, h, len(eligible), propagation.reached)
