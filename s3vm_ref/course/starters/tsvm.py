"""The transductive SVM (chapter 3).

K is the kernel of m = l + u rows. The first l have the labels y, and the other u have none.

1. Train the SVM on the labeled rows, each at the cost C.
2. Assign +1 to the `positives` unlabeled rows that score highest, and -1 to the others.
3. Give an assigned +1 the cost s C_positive and an assigned -1 s C_negative. At first s = 1e-5.
4. Train on all rows. While the lowest assigned +1 scores below the highest assigned -1, by more
   than 1e-4, switch those two labels and train again.
5. If s < 1, double it, but not beyond 1, and go back to step 3.
6. Return the assigned labels and the last SVM.

From chapter 1, `alpha, b = svm(K, labels, costs)` trains, with an array of costs, and
`score(K, labels, alpha, b)` scores. There K has a row for each row to be scored, and a column for
each row that was trained on.
"""

import numpy as np

from s3vm_ref.textbook.svm import score, svm  # noqa: F401


def tsvm(
    K: np.ndarray, y: np.ndarray, C: float, C_positive: float, C_negative: float, positives: int
) -> tuple[np.ndarray, np.ndarray, float]:
    """The u assigned labels, the m entries of alpha, and b. `positives` may be 0, or all u."""
    raise NotImplementedError("write tsvm")
