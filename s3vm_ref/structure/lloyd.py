"""Lloyd's k-means: minimise the sum of squared distances from each row to its cluster's centre."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Ints, Rows, blocks, dense
from ..base.progress import unobserved
from ..base.validation import (
    ConvergenceWarning,
    as_rows,
    check_count,
    warn,
    with_default_float_errors,
)
from ..kernels import euclidean


@dataclass(frozen=True)
class Clustering:
    clusters: Ints  # the cluster of each row, numbered from 0; none is empty
    centres: Floats
    objectives: tuple[float, ...]  # after each assignment of rows to centres


@dataclass(frozen=True)
class Assignment:
    """Each row with the nearest of these centres."""

    clusters: Ints
    centres: Floats
    objective: float


@with_default_float_errors
def kmeans(
    X: Rows, k: int, *, seed: int = 0, restarts: int = 10, max_steps: int = 1000
) -> Clustering:
    """The best of `restarts` runs. There are at most k clusters, and no more than distinct rows."""
    X = as_rows("X", X)
    check_count("the number of rows of X", X.shape[0])
    for name, count in {"k": k, "restarts": restarts, "max_steps": max_steps}.items():
        check_count(name, count)
    check_count("seed", seed, least=0)
    return best_clustering(X, k, seed, restarts, max_steps)


def best_clustering(
    X: Rows,
    k: int,
    seed: int,
    restarts: int = 10,
    max_steps: int = 1000,
    observe: Callable[[Assignment], None] = unobserved,
) -> Clustering:
    """`kmeans` without its checks."""
    rng = np.random.default_rng(seed)
    runs = (lloyd(X, spread_centres(X, k, rng), max_steps, observe) for _ in range(restarts))
    return min(runs, key=lambda run: run.objectives[-1])


def spread_centres(X: Rows, k: int, rng: np.random.Generator) -> Floats:
    """k-means++: draw each centre in proportion to its squared distance from the earlier ones."""
    chosen = [int(rng.integers(X.shape[0]))]
    to_chosen = np.full(X.shape[0], np.inf)  # each row's distance to the nearest centre
    while len(chosen) < k:
        newest = X[chosen[-1:]]
        to_chosen = np.minimum(to_chosen, euclidean(X, newest)[:, 0])
        if not to_chosen.any():  # Every distinct row is a centre already.
            break
        squared = (to_chosen / to_chosen.max()) ** 2  # Unscaled, tiny squares would underflow.
        chosen.append(int(rng.choice(len(squared), p=squared / squared.sum())))
    return dense(X[chosen])


def lloyd(
    X: Rows, centres: Floats, max_steps: int, observe: Callable[[Assignment], None] = unobserved
) -> Clustering:
    """Assign rows to their nearest centre and move centres to their means, until nothing moves."""
    clusters, objectives = np.full(X.shape[0], -1), []
    for _ in range(max_steps):
        nearest, means, objective = lloyd_step(X, centres)
        objectives.append(objective)
        observe(Assignment(nearest, centres, objective))
        if np.array_equal(nearest, clusters):
            return Clustering(clusters, centres, tuple(objectives))
        # Number the clusters anew, as `means` does, without any centre that has no rows.
        clusters, centres = np.unique(nearest, return_inverse=True)[1], means
    warn(f"k-means was still moving after max_steps={max_steps}", ConvergenceWarning)
    return Clustering(clusters, centres, tuple(objectives))


def lloyd_step(X: Rows, centres: Floats) -> tuple[Ints, Floats, float]:
    """Each row's nearest centre, the mean of each cluster that is not empty, and the objective."""
    k, objective = len(centres), 0.0
    nearest, sums = np.empty(X.shape[0], dtype=np.int64), np.zeros(centres.shape)
    for rows in blocks(X.shape[0], k, entries=2**21):
        D = euclidean(X[rows], centres)
        nearest[rows] = D.argmin(axis=1)
        objective += float(np.sum(D.min(axis=1) ** 2))
        # members[c, i] is 1 if row i is in cluster c. A product with it works for sparse X too.
        members = (nearest[rows] == np.arange(k)[:, None]).astype(np.float64)
        sums += members @ X[rows]
    counts = np.bincount(nearest, minlength=k)
    return nearest, sums[counts > 0] / counts[counts > 0, None], objective
