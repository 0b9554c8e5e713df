"""Consensus: this project's own rule, not the paper's. docs/consensus.md has the evidence.

Much of TSVM's harm comes from fixing the class ratio from a handful of labels. So we train TSVMs at
several ratios that those labels leave plausible. They are the candidates, and only what nearly all
of them say counts. The plain form is textbook/beyond/consensus.py.
"""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Ints, Mask, exact
from ..base.validation import as_both_signs, as_signs, check_range, with_default_float_errors
from ..structure.dendrogram import Dendrogram
from ..structure.paths import as_labeled_tree, measure_paths
from .choice import Choice, as_candidates

QUANTILES = (0.05, 0.25, 0.75, 0.95)  # the ends of the likeliest 90% and 50% of the ratios
QUORUM = Fraction(4, 5)  # of the usual five candidates, all but one
SLICES = 20_000  # of [0, 1], for the integral of a density: the quantiles get about five digits


@dataclass(frozen=True)
class ConsensusChoice(Choice):
    against: Ints  # for each unlabeled row, the number of candidates that contradict the SVM
    S: Mask  # the disputed rows: at least four fifths of the candidates do
    t: Ints  # as in S3VM-us: positive where the dendrogram says +1, and 0 where it has no opinion
    errors: float  # the candidates' mean number of errors on the labeled rows
    credible: bool  # those errors are few
    substantial: bool  # the candidates all dispute many rows, unopposed by the dendrogram


@with_default_float_errors
def plausible_ratios(y: ArrayLike) -> list[float]:
    """Four shares of positives that the labels y could well have been drawn from.

    If every share was as likely beforehand, it now follows Beta(positives + 1, negatives + 1).
    These are its 5, 25, 75 and 95% quantiles.
    """
    y = as_both_signs("y", y)
    return ratio_quantiles(int(np.sum(y > 0)), int(np.sum(y < 0)))


def ratio_quantiles(positives: float, negatives: float) -> list[float]:
    """Integrate the density r^positives (1 - r)^negatives, and see where it reaches each share."""
    edges = np.linspace(0, 1, SLICES + 1)
    r = (edges[:-1] + edges[1:]) / 2
    log_density = positives * np.log(r) + negatives * np.log(1 - r)
    density = np.exp(log_density - log_density.max())  # Scaled, or many labels would underflow.
    mass_below = np.append(0, np.cumsum(density))
    return [float(np.interp(q * mass_below[-1], mass_below, edges)) for q in QUANTILES]


def consensus(
    y_svm: ArrayLike,
    candidates: ArrayLike,
    y: ArrayLike,
    tree: Dendrogram | ArrayLike,
    epsilon: float = 0.1,
) -> ConsensusChoice:
    """Change the SVM's labels that nearly all candidates contradict, if the dendrogram allows.

    Each row of `candidates` is one S3VM's prediction for all m rows, the labeled ones first.
    `tree` and `epsilon` are as for `s3vm_us`.
    """
    check_range("epsilon", epsilon, 0)
    tree, y = as_labeled_tree(tree, y)
    y_svm = as_signs("y_svm", y_svm, tree.m - len(y))
    return by_consensus(y_svm, as_candidates(candidates, tree.m), y, tree, epsilon)


def quorum(candidates: int) -> int:
    """How many of the candidates it takes to dispute a row."""
    return math.ceil(QUORUM * candidates)


def by_consensus(
    y_svm: Ints, candidates: Ints, y: Ints, tree: Dendrogram, epsilon: float
) -> ConsensusChoice:
    l, u = len(y), len(y_svm)
    # Step 1: dispute a row only if nearly all the candidates contradict the SVM.
    against = np.sum(candidates[:, l:] != y_svm, axis=0)
    S, unanimous = against >= quorum(len(candidates)), against == len(candidates)
    # Step 2: ask the dendrogram. It supports a change if its t has the other sign than the SVM.
    paths = measure_paths(tree, y)
    t = paths.n[l:] - paths.p[l:]
    support = -y_svm * t
    # Step 3: if the classes overlap, the gap that the candidates found is not between them. So
    # believe them only if, on the labeled rows, they make under half as many errors as always
    # guessing the commoner class. They must clear that bar by half an error, so a tie fails.
    errors = float(np.sum(candidates[:, :l] != y) / len(candidates))
    errors_of_guessing = min(np.sum(y > 0), np.sum(y < 0))
    credible = bool(2 * errors + 1 <= errors_of_guessing)
    # Step 4: a dispute over fewer than sqrt(u) rows is the size of sampling noise.
    substantial = bool(np.sum(unanimous & (support >= 0)) >= math.sqrt(u))
    # Step 5: the weaker the candidates' case, the more a row needs in order to change.
    confident = support >= math.ceil(exact(epsilon) * (l + u))
    if credible and substantial:
        selected = S & (support >= 0)
    elif credible:
        selected = S & confident
    else:
        selected = unanimous & confident
    labels = np.where(selected, -y_svm, y_svm)
    return ConsensusChoice(labels, selected, against, S, t, errors, credible, substantial)
