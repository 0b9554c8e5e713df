"""The seeded cases of `kmeans` and `s3vm-c`."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from ...base.arrays import Floats, Ints
from ..judges.clusters import run_lloyd
from .kind import EVERY_SIZE, HUGE, LARGE, MEDIUM, SMALL, Case, Kind, pick
from .samples import Sample, blobs, duplicates, kind, usual_kinds

MOST_STEPS = 280  # scikit-learn's default cap is 300.


def _distinct_rows(rng: Generator, X: Floats, k: int) -> Floats:
    distinct = np.unique(X, axis=0)
    return distinct[rng.permutation(len(distinct))[:k]]


def kmeans_on(rng: Generator, sample: Sample) -> Case:
    k = min(pick(rng, 2, 3, 5, 9, 17, 33, 50), 1 + len(sample.X) // 4)
    for _ in range(5):
        centres = _distinct_rows(rng, sample.X, k)
        if len(sample.X) < 2000 or run_lloyd(sample.X, centres).steps <= MOST_STEPS:
            break
    return {"X": sample.X, "centres": centres}


def _many_centres(rng: Generator, m: int) -> Case:
    X = rng.uniform(size=(m, pick(rng, 2, 3, 6)))
    return {"X": X, "centres": _distinct_rows(rng, X, min(m // 2 + 3, 300))}


def _many_rows(rng: Generator, m: int) -> Case:
    """One cluster has nearly all the rows, and the last few rows are a cluster of their own."""
    X = rng.normal(size=(m, 2)) + 5
    X[: m // 20, 0] += 5
    X[-3:] -= 40
    return {"X": X, "centres": np.array([[9.0, 6], [4, 4], [-30, -30]])}


def _slow(rng: Generator, m: int) -> Case:
    """The centres start at one end of a strip, and creep along it."""
    X = rng.uniform(size=(m, 2)) * [1, 0.01]
    ordered = X[np.argsort(X[:, 0])]
    for k in range(min(m // 8, 24), 2, -3):
        if run_lloyd(X, ordered[:k]).steps <= MOST_STEPS:
            break
    return {"X": X, "centres": ordered[:k]}


def _emptying(rng: Generator, m: int) -> Case:
    """A centre that is no row's nearest: from the start, as a twin, or once its neighbours move."""
    X = blobs(rng, m).X + pick(rng, 0, 20)
    centres = _distinct_rows(rng, X, pick(rng, 3, 6))
    how = pick(rng, "far", "twin", "squeezed")
    if how == "squeezed":
        X = np.c_[rng.choice([-1.3, -0.9, 0.9, 1.3], m) + rng.normal(0, 0.02, m)] + 5
        return {"X": X, "centres": np.c_[[2.8, 5, 7.2]]}
    centres[rng.integers(1, len(centres))] = X.max(axis=0) + 30 if how == "far" else centres[0]
    return {"X": X, "centres": centres}


def _nearly_tied(rng: Generator, m: int) -> Case:
    """Whole numbers, whose ties are broken in the eighth digit."""
    case = kmeans_on(rng, duplicates(rng, m))
    return case | {"X": case["X"] + rng.normal(0, 3e-8, case["X"].shape)}


def _uniform(rng: Generator, m: int) -> Sample:
    """No clusters at all, so that many rows are near a border, where pruning bounds are tight."""
    return Sample(rng.uniform(size=(m, pick(rng, 2, 2, 4))), np.arange(m) % 2)


KMEANS_KINDS = [
    *usual_kinds(kmeans_on, offset=1e9),
    kind("large", "uniform", EVERY_SIZE[::2], _uniform, kmeans_on),
    Kind("large", "many centres", LARGE, _many_centres),
    Kind("large", "many rows", HUGE, _many_rows),
    Kind("hard", "slow", (*LARGE, 2000, 3000), _slow),
    Kind("hard", "a cluster empties", sorted(2 * MEDIUM), _emptying),
    Kind("hard", "nearly tied", SMALL, _nearly_tied, needs_double=True),
]


def _votes(rng: Generator, clusters: Ints, y: Ints) -> Case:
    """Two machines that lean to a label in each cluster: alike, or one more than the other."""
    own, u = clusters[len(y) :], len(clusters) - len(y)
    k = clusters.max() + 1
    lean = rng.choice([-1, 1], k)[own]

    def machine(*strengths: float) -> Ints:
        return np.asarray(lean * np.where(rng.random(u) < rng.choice(strengths, k)[own], 1, -1))

    y_svm = machine(0.5, 0.6, 0.7, 0.9)
    if pick(rng, True, False):
        return {"y_svm": y_svm, "y_s3vm": machine(0.3, 0.6, 0.99, 0.99), "y": y}
    # The same labels in another order, and then a row or none of each cluster flipped.
    y_s3vm = np.empty_like(y_svm)
    y_s3vm[np.argsort(own, kind="stable")] = y_svm[np.lexsort((rng.random(u), own))]
    first_rows = np.unique(own, return_index=True)[1]
    y_s3vm[first_rows] *= rng.choice([-1, -1, 1], len(first_rows))
    return {"y_svm": y_svm, "y_s3vm": y_s3vm, "y": y}


def _clustered(count: Callable[[int], int], rng: Generator, m: int) -> Case:
    """Some numbers below the count may go unused, as when k-means empties a cluster."""
    clusters = rng.integers(count(m), size=m)
    if pick(rng, True, False, False):
        clusters[m // 4 :].sort()
    y = np.append([1, -1], rng.choice([-1, 1], pick(rng, 2, 8, m // 3)))
    return _votes(rng, clusters, y) | {"clusters": clusters}


def _one_voice(rng: Generator, m: int) -> Case:
    """One cluster, in which the S3VM is unanimous and the SVM is not, by a little or by a lot."""
    label = pick(rng, 1, -1)
    y_svm = np.full(m - 2, label)
    y_svm[: pick(rng, 1, m // 3)] = -label
    labels = {"y_svm": y_svm, "y_s3vm": np.full(m - 2, label), "y": np.array([1, -1])}
    return labels | {"clusters": np.zeros(m, dtype=np.int64)}


def s3vm_c_on(rng: Generator, sample: Sample) -> Case:
    clusters = run_lloyd(**kmeans_on(rng, sample)).clusters
    return _votes(rng, clusters, sample.signs(min(10, len(clusters) // 2))) | {"clusters": clusters}


S3VM_C_KINDS = [
    *(kind for kind in usual_kinds(s3vm_c_on, 0) if kind.tier == "real"),
    Kind("large", "50 clusters", EVERY_SIZE, partial(_clustered, lambda m: min(50, m // 4))),
    Kind("large", "large clusters", sorted(2 * HUGE), partial(_clustered, lambda m: 3)),
    Kind("large", "many clusters", HUGE[:7], partial(_clustered, lambda m: m - 1 - m // 20)),
    Kind("hard", "small clusters", EVERY_SIZE, partial(_clustered, lambda m: m // 5)),
    Kind("hard", "one cluster", sorted(3 * HUGE), _one_voice),
]
