"""S3VM-p, the paper's Algorithm 2 (chapter 7).

The first l of m = l + u rows have the labels y. For the other u, the SVM predicts y_svm and the
S3VM predicts y_s3vm. All labels are -1 or +1. W holds the edge weights between the m rows.

1. Propagate. F_l has the row (1, 0) for a positive and (0, 1) for a negative, and
   `harmonic(W, F_l)` returns such a pair of scores for each unlabeled row.
2. A row's support is h_i = y_s3vm_i (its first score - its second score). c counts the rows with
   h_i >= 0. A row whose scores are both 0 was reached by no label: never count it or take it.
3. The S3VM labels the min(floor(eta u), c) rows of greatest h, disputed or not, and the SVM labels
   the rest. Break ties as you like. eta u must be exact, as it is with Fraction(str(eta)).
"""

from fractions import Fraction  # noqa: F401

import numpy as np

from s3vm_ref.textbook.propagation import harmonic  # noqa: F401


def s3vm_p(
    y_svm: np.ndarray, y_s3vm: np.ndarray, y: np.ndarray, W: np.ndarray, eta: float
) -> np.ndarray:
    """The labels of the u unlabeled rows."""
    raise NotImplementedError("write s3vm_p")
