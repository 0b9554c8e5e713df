"""The inputs of `s3vm-c`."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from ....base.arrays import Ints, renumbered
from ...engine.cases import EVERY_SIZE, HUGE, SMALL, UP_TO_5000, Case, Kind, one_in, pick, repeated
from ...engine.samples import Sample, real_kinds
from ...engine.tiny import tiny_problem
from ..kmeans.inputs import kmeans_on
from ..kmeans.judge import run_lloyd
from ..rule import tiny_labels


def tiny_s3vm_c(rng: Generator, m: int, extreme: bool) -> Case:
    case = tiny_labels(rng, m, tiny_problem(rng, m)[1])
    # A cluster is taken only if the S3VM leans further the SVM's way, which chance seldom has.
    if one_in(2, rng):
        case["y_s3vm"][:] = 1 if case["y_svm"].sum() + case["y"].sum() > 0 else -1
    return case | {"clusters": renumbered(rng.integers(pick(rng, 1, 2, 3, 4), size=m))}


def _votes(rng: Generator, clusters: Ints, y: Ints) -> Case:
    """Two machines that lean to a label in each cluster: alike, or one more than the other."""
    own, u = clusters[len(y) :], len(clusters) - len(y)
    k = clusters.max() + 1
    lean = rng.choice([-1, 1], k)[own]

    def machine(*strengths: float) -> Ints:
        """Each cluster draws a strength: the chance that a row gets the label it leans to."""
        return np.asarray(lean * np.where(rng.random(u) < rng.choice(strengths, k)[own], 1, -1))

    y_svm = machine(0.5, 0.6, 0.7, 0.9)
    if one_in(2, rng):
        return {"y_svm": y_svm, "y_s3vm": machine(0.3, 0.6, 0.99, 0.99), "y": y}
    # The SVM's labels, shuffled within each cluster. Then a cluster's first row may be flipped.
    y_s3vm = np.empty_like(y_svm)
    y_s3vm[np.argsort(own, kind="stable")] = y_svm[np.lexsort((rng.random(u), own))]
    first_rows = np.unique(own, return_index=True)[1]
    y_s3vm[first_rows] *= rng.choice([-1, -1, 1], len(first_rows))
    return {"y_svm": y_svm, "y_s3vm": y_s3vm, "y": y}


def _clustered(how_many: Callable[[int], int], rng: Generator, m: int) -> Case:
    """Some numbers below `how_many` may go unused, as when k-means empties a cluster."""
    clusters = rng.integers(how_many(m), size=m)
    if one_in(3, rng):
        clusters[m // 4 :].sort()
    y = np.append([1, -1], rng.choice([-1, 1], pick(rng, 2, 8, m // 3)))
    return _votes(rng, clusters, y) | {"clusters": clusters}


def _one_cluster(rng: Generator, m: int) -> Case:
    """One cluster, in which the S3VM is unanimous and the SVM is not, by a little or by a lot.

    Its votes grow with m, until they overflow a narrow integer.
    """
    label = pick(rng, 1, -1)
    y_svm = np.full(m - 2, label)
    y_svm[: pick(rng, 1, m // 3)] = -label
    labels = {"y_svm": y_svm, "y_s3vm": np.full(m - 2, label), "y": np.array([1, -1])}
    return labels | {"clusters": np.zeros(m, dtype=np.int64)}


def s3vm_c_on(rng: Generator, sample: Sample) -> Case:
    clusters = run_lloyd(**kmeans_on(rng, sample)).clusters
    return _votes(rng, clusters, sample.signs(min(10, len(clusters) // 2))) | {"clusters": clusters}


S3VM_C_KINDS = [
    *real_kinds(s3vm_c_on),
    Kind("large", "50 clusters", EVERY_SIZE, partial(_clustered, lambda m: min(50, m // 4))),
    Kind("large", "large clusters", repeated(HUGE, 2), partial(_clustered, lambda m: 3)),
    Kind("large", "many clusters", UP_TO_5000, partial(_clustered, lambda m: m - 1 - m // 20)),
    Kind("hard", "one cluster", repeated((SMALL[0], *HUGE), 3), _one_cluster),
]
