"""Algorithms 1 to 3. Each takes two machines' labels for U, and picks one of them for each row.

y_svm holds the labels of the SVM, which saw only the labeled rows. y_s3vm holds those of a
semi-supervised SVM, such as TSVM. The step numbers are the paper's.
"""

from fractions import Fraction

import numpy as np

from .linkage import single_linkage
from .paths import path_lengths
from .propagation import harmonic


def s3vm_c(
    y_svm: np.ndarray, y_s3vm: np.ndarray, y: np.ndarray, clusters: np.ndarray
) -> np.ndarray:
    """Algorithm 1: trust the S3VM in a cluster where it has the SVM's majority, but larger."""
    # The paper does not single out labeled rows. Here they count with their true label.
    all_svm, all_s3vm = np.append(y, y_svm), np.append(y, y_s3vm)
    labels = all_svm.copy()
    # Step 1: k-means has given each of the m rows a cluster.
    for i in np.unique(clusters):
        rows = np.flatnonzero(clusters == i)
        # Step 2: a machine's label bias lb is its majority label, and its confidence cf is the
        # number of rows by which that label leads.
        lb_svm, cf_svm = np.sign(all_svm[rows].sum()), abs(all_svm[rows].sum())
        lb_s3vm, cf_s3vm = np.sign(all_s3vm[rows].sum()), abs(all_s3vm[rows].sum())
        # Step 3: the same bias, with more confidence.
        if lb_svm == lb_s3vm and cf_s3vm > cf_svm:
            labels[rows] = all_s3vm[rows]
    return labels[len(y) :]


def s3vm_p(
    y_svm: np.ndarray, y_s3vm: np.ndarray, y: np.ndarray, W: np.ndarray, eta: float
) -> np.ndarray:
    """Algorithm 2: trust the S3VM on the rows where propagation agrees with it most confidently."""
    # Step 1: propagation's label y_lp, and its confidence h: how far that label's score leads.
    F_l = np.column_stack([(y + 1) / 2, (1 - y) / 2])  # a column for +1, then one for -1
    F_u = harmonic(W, F_l)
    y_lp, h = np.sign(F_u[:, 0] - F_u[:, 1]), abs(F_u[:, 0] - F_u[:, 1])
    # Step 2: h turns negative where the S3VM disagrees.
    h = y_s3vm * y_lp * h
    h[F_u.sum(axis=1) == 0] = -1  # Not in the paper: a row that no label reaches is no evidence.
    c = int(np.sum(h >= 0))  # the rows on which propagation does not oppose the S3VM
    # Step 3: the S3VM labels the top min(eta u, c) rows, and the SVM the others.
    # eta u is rounded down. In floats 0.58 * 50 is 28.999..., so an exact Fraction is used.
    eta_u = int(Fraction(str(eta)) * len(F_u))
    top = np.argsort(-h, kind="stable")[: min(eta_u, c)]
    labels = y_svm.copy()
    labels[top] = y_s3vm[top]
    return labels


def s3vm_us(
    y_svm: np.ndarray, y_s3vm: np.ndarray, y: np.ndarray, D: np.ndarray, epsilon: float
) -> np.ndarray:
    """Algorithm 3: the rows on which the dendrogram is confident vote for one machine."""
    l, u = len(y), len(y_svm)
    # Step 1: the rows on which the two machines disagree.
    S = [i for i in range(u) if y_svm[i] != y_s3vm[i]]
    # Step 2: cluster all m rows, by their distances D.
    merges = single_linkage(D)
    # Step 3: t is positive where a labeled positive is nearer in the tree than a labeled negative.
    p, n = path_lengths(merges, y)
    t = n[l:] - p[l:]
    # Step 4: the rows of S on which the tree is confident.
    threshold = Fraction(str(epsilon)) * (l + u)  # In floats 0.28 * 25 is a little over 7.
    B = [i for i in S if abs(t[i]) >= threshold]
    # Step 5: the machine that agrees more with t labels all of B. A tie goes to the S3VM.
    winner = y_s3vm if y_s3vm[B] @ t[B] >= y_svm[B] @ t[B] else y_svm
    # Step 6: the SVM labels the rest.
    return np.array([winner[i] if i in B else y_svm[i] for i in range(u)])
