"""Consensus: this project's own method, which is not in the paper.

TSVM must be told how many of the unlabeled rows are positive, and a few labels say little about
that. So train it at five ratios, and change the SVM's label only where nearly all five contradict
it and the dendrogram of S3VM-us does not object.
"""

import math
from fractions import Fraction

import numpy as np

from ..linkage import single_linkage
from ..paths import path_lengths
from ..svm import score, sign
from ..tsvm import tsvm

QUANTILES = (0.05, 0.25, 0.75, 0.95)  # the ends of the likeliest 90% and 50% of the ratios


def five_ratios(y: np.ndarray) -> list[float]:
    """The share of positives in y, and four other shares that could well have given y."""
    positives, negatives = np.sum(y > 0), np.sum(y < 0)
    r = np.linspace(0, 1, 100_001)  # every share, to five digits
    likelihood = r**positives * (1 - r) ** negatives
    chance_below = np.cumsum(likelihood) / np.sum(likelihood)
    return [positives / len(y)] + [r[chance_below >= q][0] for q in QUANTILES]


def five_tsvms(K: np.ndarray, y: np.ndarray, C: float) -> np.ndarray:
    """The candidates: a row for each of the five ratios, with TSVM's labels for all m rows."""
    u = len(K) - len(y)
    candidates = []
    for r in five_ratios(y):
        # These are the costs and the count of `balance` in tsvm.py, for the share r.
        assigned, alpha, b = tsvm(K, y, C, C * (1 - r) / r, C, int(r * u + 0.5))
        candidates.append(sign(score(K, np.append(y, assigned), alpha, b)))
    return np.array(candidates)


def consensus(
    y_svm: np.ndarray, candidates: np.ndarray, y: np.ndarray, D: np.ndarray, epsilon: float
) -> np.ndarray:
    """The SVM's labels for U, changed where the candidates and the distances D speak for it."""
    l, u = len(y), len(y_svm)
    # Step 1: the rows on which four fifths of the candidates contradict the SVM, or all do.
    against = np.sum(candidates[:, l:] != y_svm, axis=0)
    disputed, unanimous = against / len(candidates) >= 4 / 5, against == len(candidates)
    # Step 2: the tree supports a change if the other class is nearer in it than the SVM's.
    p, n = path_lengths(single_linkage(D), y)
    support = np.where(y_svm > 0, p[l:] - n[l:], n[l:] - p[l:])
    unopposed = support >= 0
    confident = support >= Fraction(str(epsilon)) * (l + u)  # as in S3VM-us
    # Step 3: where the classes overlap, the candidates get labeled rows wrong. They are credible
    # with under half the errors that always guessing the commoner class would make.
    errors = np.sum(candidates[:, :l] != y) / len(candidates)
    credible = 2 * errors + 1 <= min(np.sum(y > 0), np.sum(y < 0))
    # Step 4: a dispute over fewer than sqrt(u) rows is the size of sampling noise.
    substantial = np.sum(unanimous & unopposed) >= math.sqrt(u)
    # Step 5: the weaker the candidates' case, the more a row needs in order to change.
    if credible and substantial:
        changed = disputed & unopposed
    elif credible:
        changed = disputed & confident
    else:
        changed = unanimous & confident
    return np.where(changed, -y_svm, y_svm)
