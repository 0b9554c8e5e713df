"""The answer to the exercise `whole`: the textbook's `predict`, with every stage's labels."""

import numpy as np

from ...textbook.kernels import distances, gaussian_kernel, linear_kernel
from ...textbook.rules import s3vm_us
from ...textbook.svm import score, sign, svm
from ...textbook.tsvm import balance, tsvm


def whole_s3vm_us(
    X_labeled: np.ndarray,
    y: np.ndarray,
    X_unlabeled: np.ndarray,
    kernel: str,
    width: float,
    C: float,
) -> dict[str, np.ndarray]:
    """The labels of the unlabeled rows, after each step."""
    X, l, u = np.vstack([X_labeled, X_unlabeled]), len(y), len(X_unlabeled)
    D = distances(X, X)
    K = linear_kernel(X) if kernel == "linear" else gaussian_kernel(D, width)

    alpha, b = svm(K[:l, :l], y, np.full(l, C))
    y_svm = sign(score(K[l:, :l], y, alpha, b))

    C_positive, C_negative, positives = balance(y, u, C)
    assigned, alpha, b = tsvm(K, y, C, C_positive, C_negative, positives)
    y_s3vm = sign(score(K[l:], np.append(y, assigned), alpha, b))

    labels = s3vm_us(y_svm, y_s3vm, y, D, epsilon=0.1)
    return {"y_svm": y_svm, "assigned": assigned, "y_s3vm": y_s3vm, "labels": labels}
