"""S3VM-us, the paper's Algorithm 3 (chapters 7 and 8).

The first l of m = l + u rows have the labels y. For the other u, the SVM predicts y_svm and the
S3VM predicts y_s3vm. All labels are -1 or +1. D holds the distances between the m rows.

1. S holds the unlabeled rows on which the machines disagree.
2. `merges = single_linkage(D)` is the tree.
3. `p, n = path_lengths(merges, y)` are its paths, for all m rows, and t_i = n_i - p_i.
4. B holds the rows of S with |t_i| >= epsilon m. That product must be exact, as it is with
   Fraction(str(epsilon)).
5. A machine's vote is the sum over B of its label times t_i. The S3VM labels all of B if its vote
   is at least the SVM's, and otherwise the SVM does.
6. The SVM labels the rest.
"""

from fractions import Fraction  # noqa: F401

import numpy as np

from s3vm_ref.textbook.linkage import single_linkage  # noqa: F401
from s3vm_ref.textbook.paths import path_lengths  # noqa: F401


def s3vm_us(
    y_svm: np.ndarray, y_s3vm: np.ndarray, y: np.ndarray, D: np.ndarray, epsilon: float
) -> np.ndarray:
    """The labels of the u unlabeled rows."""
    raise NotImplementedError("write s3vm_us")
