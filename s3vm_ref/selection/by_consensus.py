"""Consensus: this project's own rule, not the paper's. docs/consensus.md has the evidence.

Much of TSVM's harm comes from fixing the class ratio from a handful of labels. So the candidates
are TSVMs at every ratio that those labels leave plausible, and only their consensus counts.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Ints, Mask, exact
from ..base.validation import any_error_state, as_both_signs, as_signs, check_range
from ..structure.dendrogram import Dendrogram
from ..structure.paths import as_labeled_tree, measure_paths
from .choice import Choice, as_candidates

QUANTILES = (0.05, 0.25, 0.75, 0.95)


@dataclass(frozen=True)
class ConsensusChoice(Choice):
    against: Ints  # for each unlabeled row, the number of candidates that contradict the SVM
    S: Mask  # a quorum does
    t: Ints  # as in S3VM-us
    errors: float  # the candidates' mean number of errors on the labeled rows
    credible: bool
    substantial: bool


@any_error_state
def plausible_ratios(y: ArrayLike) -> list[float]:
    """Quantiles of Beta(positives + 1, negatives + 1), the posterior of the positive share."""
    y = as_both_signs("y", y)
    return ratio_quantiles(int(np.sum(y > 0)), int(np.sum(y < 0)))


def ratio_quantiles(positives: float, negatives: float) -> list[float]:
    edges = np.linspace(0, 1, 20_001)
    r = (edges[:-1] + edges[1:]) / 2
    log_density = positives * np.log(r) + negatives * np.log(1 - r)
    below = np.append(0, np.cumsum(np.exp(log_density - log_density.max())))
    return [float(np.interp(q * below[-1], below, edges)) for q in QUANTILES]


def consensus(
    y_svm: ArrayLike,
    candidates: ArrayLike,
    y: ArrayLike,
    tree: Dendrogram | ArrayLike,
    epsilon: float = 0.1,
) -> ConsensusChoice:
    """Change the SVM's labels that nearly all candidates contradict, if the dendrogram allows.

    Each row of `candidates` is one S3VM's prediction for all m rows, the labeled ones first.
    """
    check_range("epsilon", epsilon, 0)
    tree, y = as_labeled_tree(tree, y)
    y_svm = as_signs("y_svm", y_svm, tree.m - len(y))
    return by_consensus(y_svm, as_candidates(candidates, tree.m), y, tree, epsilon)


def quorum(candidates: int) -> int:
    """How many of the candidates it takes to dispute a row: four in five."""
    return -(-4 * candidates // 5)


def by_consensus(
    y_svm: Ints, T: Ints, y: Ints, tree: Dendrogram, epsilon: float
) -> ConsensusChoice:
    l, m, paths = len(y), tree.m, measure_paths(tree, y)
    # Step 1: dispute a row only if the SVM is wrong about it at nearly every class ratio.
    against = np.sum(T[:, l:] != y_svm, axis=0)
    S, unanimous = against >= quorum(len(T)), against == len(T)
    # Step 2: the dendrogram is the second witness. Most often it has no opinion, and t is 0.
    t = (paths.n - paths.p)[l:]
    support = -y_svm * t
    # Step 3: if the classes overlap, the gap that the candidates found is not between them. Then
    # they fail to halve the errors that always guessing the commoner class makes on the labels.
    errors = float(np.sum(T[:, :l] != y) / len(T))
    credible = bool(2 * errors + 1 <= min(np.sum(y > 0), np.sum(y < 0)))
    # Step 4: a dispute over fewer than sqrt(u) rows is the size of sampling noise.
    substantial = bool(np.sum(unanimous & (support >= 0)) ** 2 >= m - l)
    # Step 5: only credible candidates may overrule a dissenter. A strong case then needs just no
    # objection from the tree; any other needs its confident support.
    needed = 0 if credible and substantial else math.ceil(exact(epsilon) * m)
    selected = (S if credible else unanimous) & (support >= needed)
    labels = np.where(selected, -y_svm, y_svm)
    return ConsensusChoice(labels, selected, against, S, t, errors, credible, substantial)
