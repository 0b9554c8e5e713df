"""Blend's regression (chapter 10).

K is a kernel of m = l + u rows, of which the first l are labeled. Y has a row for each of those,
and a column for each of the c classes. K_ll is the block of K with the labeled rows and columns,
and K_ul the block with the unlabeled rows and the labeled columns. I is the identity matrix.

    A = K_ll + noise I        alpha = A^-1 Y        scores F = K_ul alpha
    log evidence = -(c - 1) / 2 * (log det A + l log(the sum over all i and k of Y_ik alpha_ik))
"""

import numpy as np


def regress(K: np.ndarray, Y: np.ndarray, noise: float) -> tuple[np.ndarray, float]:
    """F, with u rows and c columns, and the log evidence. Logarithms are natural ones.

    np.linalg.solve(A, Y) is A^-1 Y, and np.linalg.slogdet(A)[1] is log det A.
    """
    raise NotImplementedError("write regress")
