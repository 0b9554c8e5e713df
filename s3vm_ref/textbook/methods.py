"""The five methods of the paper's tables, from rows to labels."""

import numpy as np

from .kernels import distances, gaussian_kernel, linear_kernel, mean_distance
from .kmeans import kmeans, random_centres
from .rules import s3vm_c, s3vm_p, s3vm_us
from .svm import score, sign, svm
from .tsvm import balance, tsvm


def predict(
    X_labeled: np.ndarray,
    y: np.ndarray,
    X_unlabeled: np.ndarray,
    method: str = "s3vm-us",
    kernel: str = "gaussian",  # or "linear", the paper's other one
    C: float = 10.0,  # The cost of a slack: our choice. The paper sets it for each data set.
    width: float | None = None,  # of the Gaussian kernel; by default delta, the mean distance
    k: int = 50,  # the paper's number of clusters, for S3VM-c
    eta: float = 0.1,  # the paper's: S3VM-p takes the S3VM's label for at most this share of U
    epsilon: float = 0.1,  # the paper's: S3VM-us trusts the tree if |t| is at least this share of m
) -> np.ndarray:
    """-1 or +1 for each unlabeled row, by "svm", "tsvm", "s3vm-c", "s3vm-p" or "s3vm-us"."""
    X, y = np.vstack([X_labeled, X_unlabeled], dtype=float), np.array(y)
    l, u = len(y), len(X_unlabeled)
    D = distances(X, X)
    delta = mean_distance(D)
    if kernel == "gaussian":
        K = gaussian_kernel(D, delta if width is None else width)
    elif kernel == "linear":
        K = linear_kernel(X)
    else:
        raise ValueError(f"there is no kernel {kernel!r}")

    # The SVM is trained on the labeled rows alone.
    alpha, b = svm(K[:l, :l], y, np.full(l, C))
    y_svm = sign(score(K[l:, :l], y, alpha, b))
    if method == "svm":
        return y_svm

    # TSVM is trained on all rows.
    C_positive, C_negative, positives = balance(y, u, C)
    assigned, alpha, b = tsvm(K, y, C, C_positive, C_negative, positives)
    y_s3vm = sign(score(K[l:], np.append(y, assigned), alpha, b))
    if method == "tsvm":
        return y_s3vm

    # Each rule chooses between those two answers, by something else that the rows show.
    if method == "s3vm-c":
        return s3vm_c(y_svm, y_s3vm, y, kmeans(X, random_centres(X, k, seed=0)))
    if method == "s3vm-p":
        # The paper gives no width for its graph. A narrow one keeps labels within their groups.
        W = gaussian_kernel(D, delta / 4)
        return s3vm_p(y_svm, y_s3vm, y, W, eta)
    if method == "s3vm-us":
        return s3vm_us(y_svm, y_s3vm, y, D, epsilon)
    raise ValueError(f"there is no method {method!r}")
