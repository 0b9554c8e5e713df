"""The inputs of `s3vm-us`.

A row's t is the merge step at which it meets a labeled negative, less that for a positive. B holds
the disputed rows with |t| >= epsilon m. The S3VM wins the vote, and labels B, if its labels times t
sum to 0 or more over B.
"""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from ....base.arrays import Floats, Ints
from ...engine.cases import Case, pick, repeated
from ...engine.matrices import distance_matrix
from ...engine.precision import Precision
from ...engine.samples import Sample, kind
from ...engine.tiny import tiny_problem, tiny_share
from ..linkage.inputs import tree_kinds
from ..paths.inputs import full_bytes, some_signs
from ..rule import all_disputed, tiny_labels
from .judge import t_range

# 0.28 * 25 is 7, but more in floating point. On this widening chain every t occurs once.
EXACT_THRESHOLD = all_disputed(23) | {"X": np.c_[[0.0, 24, *range(1, 24)]] ** 2, "epsilon": 0.28}


def _t(y: Ints, X: Floats) -> Ints:
    """Each unlabeled row's t. Where heights are so nearly tied that it is open, the greatest."""
    _, greatest = t_range(y, distance_matrix(X), Precision(tolerance=0))
    return greatest


def tiny_s3vm_us(rng: Generator, m: int, extreme: bool) -> Case:
    X, y = tiny_problem(rng, m, extreme)
    sizes_of_t = set(abs(_t(y, X)).tolist())

    def interest(epsilon: float) -> tuple[bool, bool]:
        """Best is a threshold that some row lies exactly on, and next one that some row passes."""
        return epsilon * m in sizes_of_t - {0}, epsilon * m <= max(sizes_of_t)

    epsilon = max((tiny_share(partial(pick, rng), m) for _ in range(4)), key=interest)
    return tiny_labels(rng, m, y) | {"X": X, "epsilon": epsilon}


def s3vm_us_on(rng: Generator, sample: Sample) -> Case:
    """The labels are all that the judge sees, so they are made to hang on every t."""
    m, y = len(sample.X), some_signs(rng, sample)
    t = _t(y, sample.X)

    # Some row is just inside B, or just outside it.
    threshold = abs(rng.choice(t[t != 0])) + pick(rng, 0, 0, 1) if t.any() else 1
    threshold = pick(rng, threshold, threshold, 1, np.ceil(m / 10))  # The last is the default.
    # Exactly on the threshold if four decimals can spell that, and else just below it.
    epsilon = float(
        threshold / m if 10_000 * threshold % m == 0 else round((threshold - 0.5) / m, 7)
    )

    disputed = rng.random(len(t)) < pick(rng, 1, 1, 0.7)
    y_s3vm, in_B = np.where(t >= 0, 1, -1), disputed & (abs(t) >= threshold)
    vote = pick(rng, "won", "won", "just won", "just won", "just lost", "lost")
    if vote.startswith("just"):
        y_s3vm[in_B] *= _balancing_signs(abs(t[in_B]))
    if vote.endswith("lost"):
        y_s3vm *= -1  # A sum of 0 stays 0, and then the case tests the tie.
    y_svm = np.where(disputed, -y_s3vm, y_s3vm)
    return {"y_svm": y_svm, "y_s3vm": y_s3vm, "y": y, "X": sample.X, "epsilon": epsilon}


def _balancing_signs(weights: Ints) -> Ints:
    """Signs under which the weights sum to 0, or to a little more."""
    signs, total = np.ones_like(weights), 0
    for i in np.argsort(-weights):
        signs[i] = -1 if total > 0 else 1
        total += signs[i] * weights[i]
    return signs if total >= 0 else -signs


# One case shows less here than in the other checks, so each size comes up twice.
S3VM_US_KINDS = [replace(one, sizes=repeated(one.sizes, 2)) for one in tree_kinds(s3vm_us_on)]
S3VM_US_KINDS += [kind("large", "256 labels a class", (600, 600), full_bytes, s3vm_us_on)]
