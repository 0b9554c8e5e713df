"""S3VM-us, to be repaired (chapter 9).

The first l of m = l + u rows have the labels y. For the other u, the SVM predicts y_svm and the
S3VM predicts y_s3vm. D holds the distances between the m rows. The tree gives each row the path
lengths p_i and n_i, and t_i = n_i - p_i.

B holds the rows on which the machines disagree and |t_i| >= epsilon m. A machine's vote is the sum
over B of its label times t_i. The S3VM labels all of B unless its vote is less than the SVM's, and
the SVM labels every other row.
"""

import numpy as np

from s3vm_ref.textbook.linkage import single_linkage
from s3vm_ref.textbook.paths import path_lengths


def s3vm_us(
    y_svm: np.ndarray, y_s3vm: np.ndarray, y: np.ndarray, D: np.ndarray, epsilon: float
) -> np.ndarray:
    """This gets chapter 7's example right, and has three bugs. Let the grader lead you to each."""
    p, n = path_lengths(single_linkage(D), y)
    t = (n - p)[len(y) :]
    B = (y_svm != y_s3vm) & (abs(t) >= epsilon * len(t))
    if y_s3vm[B] @ t[B] > y_svm[B] @ t[B]:
        return np.where(B, y_s3vm, y_svm)
    return y_svm
