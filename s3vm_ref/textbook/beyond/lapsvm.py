"""The Laplacian SVM (Belkin, Niyogi and Sindhwani, 2006): an SVM whose scores vary little between
rows that a graph joins. W holds the graph's weights among all m rows, and f their scores.

    minimise  |w|^2 / 2  +  C sum_i max(0, 1 - y_i f_i)  +  C l smoothness f' L f / sum_ij W_ij

The first sum is over the l labeled rows. L is the graph's Laplacian, for which f' L f is the sum
of W_ij (f_i - f_j)^2 over all pairs i < j. `smoothness` is their gamma_I: it weighs that penalty
against the mean slack.

Write the last term as f' M f / 2. The bias drops out of it, so the first and the last term together
are a new squared norm of w. The problem is then a plain SVM, for the kernel that has that norm.
"""

import numpy as np

from ..svm import score, svm


def lapsvm(K: np.ndarray, W: np.ndarray, y: np.ndarray, C: float, smoothness: float) -> np.ndarray:
    """The scores f of all m rows."""
    l, m = len(y), len(K)
    # Step 1: the penalty's matrix.
    L = np.diag(W.sum(axis=1)) - W
    M = 2 * C * l * smoothness * L / W.sum()
    # Step 2: the deformed kernel. With K = Phi Phi', the new squared norm is
    # w' (I + Phi' M Phi) w. Its kernel is Phi (I + Phi' M Phi)^-1 Phi', which is (I + K M)^-1 K.
    deformed = np.linalg.inv(np.eye(m) + K @ M) @ K
    # Step 3: the SVM on the labeled rows.
    alpha, b = svm(deformed[:l, :l], y, np.full(l, C))
    return score(deformed[:, :l], y, alpha, b)
