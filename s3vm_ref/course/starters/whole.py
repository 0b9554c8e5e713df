"""A whole S3VM-us, from your own parts (chapter 12).

Paste in your answers to dual, kernels, tsvm, linkage, paths and s3vm-us, without their imports from
s3vm_ref. Or import them from your files in this folder, as in `from my_dual import svm`, and change
those files to import from each other too. Then join them:

1. Stack the l labeled rows above the u unlabeled ones. Make their distances D, and their kernel K,
   which is "linear", or "gaussian" with the given width.
2. Train the SVM on the labeled rows, each at the cost C. y_svm is the sign of its scores on U.
3. Let r be the share of positives in y. TSVM assigns +1 to r u rows, rounded with a half going up.
   Its costs are C, C_positive = C (1 - r) / r, and C_negative = C.
4. y_s3vm is the sign of TSVM's scores on U, which need not be the labels that it assigned.
5. S3VM-us chooses between y_svm and y_s3vm, with epsilon = 0.1.
"""

from fractions import Fraction  # noqa: F401

import numpy as np

from s3vm_ref.textbook.quadratic import minimise_quadratic  # noqa: F401
from s3vm_ref.textbook.svm import score, sign  # noqa: F401


def whole_s3vm_us(
    X_labeled: np.ndarray,
    y: np.ndarray,
    X_unlabeled: np.ndarray,
    kernel: str,
    width: float,
    C: float,
) -> dict[str, np.ndarray]:
    """A dict with "y_svm", "assigned", "y_s3vm" and "labels". Each has -1 or +1 for each row of U.

    "labels" is the answer. The other three let the grader say which step went wrong.
    """
    raise NotImplementedError("write whole_s3vm_us")
