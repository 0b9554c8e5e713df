"""Kernels (chapter 2). Turn the rows into the K that the SVM needs.

Row i of X is x_i, and |x| is the Euclidean length of x.

    distance          D_ij = |x_i - x_j|
    linear kernel     K_ij = x_i . x_j
    Gaussian kernel   K_ij = exp(-D_ij^2 / width^2)
"""

import numpy as np

from s3vm_ref.textbook.svm import svm


def svm_on_rows(
    X: np.ndarray, y: np.ndarray, C: np.ndarray, kernel: str, width: float
) -> tuple[np.ndarray, float]:
    """Chapter 1's SVM, on the kernel that is named "linear" or "gaussian"."""
    K = linear_kernel(X) if kernel == "linear" else gaussian_kernel(distances(X, X), width)
    return svm(K, y, C)


def distances(X: np.ndarray, Z: np.ndarray) -> np.ndarray:
    """The array whose entry [i, j] is the distance from row i of X to row j of Z."""
    raise NotImplementedError("write distances")


def linear_kernel(X: np.ndarray) -> np.ndarray:
    """K, as a square array."""
    raise NotImplementedError("write linear_kernel")


def gaussian_kernel(D: np.ndarray, width: float) -> np.ndarray:
    """K, as an array of the shape of D."""
    raise NotImplementedError("write gaussian_kernel")
