"""Which rows to label next: those whose labels would teach most about the rows in doubt.

The least sure rows alone are a poor choice, because they are often alike, or outliers.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from ..base.arrays import Floats, Ints, Rows, is_sparse
from ..base.distances import default_width, euclidean
from ..base.kernels import gaussian
from ..base.validation import any_error_state, as_rows, check_count
from ..model.prediction import Prediction
from ..pipeline import Transduction

POOL = 2000  # rows that are compared with each other
MOST_PLANNED = 500  # After so many, little is left to learn about the pool.
MANY = 40  # suggestions, from which on they keep closer to the rows in most doubt
WIDTH = 2  # times delta: a few labels can settle only the broad trends
NOISE = 0.1  # the variance of a label, where the kernel's is 1


@any_error_state
def suggest(
    X_unlabeled: Rows, result: Transduction[Any] | Prediction, count: int, *, seed: int = 0
) -> Ints:
    """The numbers of the `count` rows that are most worth labeling, best first, or of all rows.

    `result` is any method's answer for these rows. `seed` draws the pool from a large table.
    Past the first 500 come the least sure rows, and copies of earlier rows come last of all.
    """
    X, confidence = as_rows("X_unlabeled", X_unlabeled), result.confidence
    check_count("count", count, least=0)
    check_count("seed", seed, least=0)
    if len(confidence) != X.shape[0]:
        raise ValueError(
            f"X_unlabeled has {X.shape[0]} rows, but result has a confidence for {len(confidence)}"
        )
    if len(confidence) == 0:
        return np.arange(0)

    rng = np.random.default_rng(seed)
    pool, prints = np.sort(rng.permutation(len(confidence))[:POOL]), _fingerprints(X, rng)
    doubt = _doubt(confidence[pool])
    # A few labels must settle the broad trends. Many can be spent where the classes meet.
    doubt, news = (doubt, np.sqrt(doubt)) if count < MANY else (doubt**2, doubt**2)
    plan = _most_telling(X[pool], doubt, news, prints[pool])
    planned = pool[list(islice(plan, min(count, MOST_PLANNED)))]
    if len(planned) == count:
        return planned
    least_sure = np.argsort(confidence, kind="stable")
    ranked = np.append(planned, least_sure[~np.isin(least_sure, planned)])
    first = np.full(len(ranked), False)
    first[np.unique(prints[ranked], return_index=True)[1]] = True
    return np.append(ranked[first], ranked[~first])[:count]


def _most_telling(X: Rows, doubt: Floats, news: Floats, prints: Floats) -> Iterator[int]:
    """Distinct rows, each time the one that most lowers a Gaussian process's variance in doubt.

    If the covariance is C, a label at row j lowers row i's variance by C_ij^2 / (C_jj + NOISE),
    whatever that label is. It leaves C - v v', where v = C_j / sqrt(C_jj + NOISE). A row's worth
    is weighed by `news`, since the label of a row that is itself in doubt is the likelier to teach.
    """
    D = euclidean(X, X)
    K = gaussian(D, WIDTH * default_width(D), out=D)
    V = np.empty((0, len(K)))  # C = K - V' V
    variance, reach = np.ones(len(K)), np.square(K) @ doubt  # C_jj, and sum of doubt_i C_ij^2
    free = np.full(len(K), True)
    while free.any():
        worth = news * reach / (variance + NOISE)
        j = int(np.argmax(np.where(free, worth, -np.inf)))
        yield j
        free &= prints != prints[j]
        v = (K[j] - V[:, j] @ V) / np.sqrt(variance[j] + NOISE)
        weighted = doubt * v
        reach += v**2 * (weighted @ v) - 2 * v * (K @ weighted - V @ weighted @ V)
        variance -= v**2
        V = np.vstack([V, v])


def _doubt(confidence: Floats) -> Floats:
    """The share of rows that are at least as sure. Ranks mean the same for every method."""
    return np.asarray(1 - np.searchsorted(np.sort(confidence), confidence) / len(confidence))


def _fingerprints(X: Rows, rng: np.random.Generator) -> Floats:
    """A number for each row, which only its copies share: its shadow on a random direction."""
    direction = rng.normal(size=X.shape[1])
    # A dense matrix product may round two copies differently.
    return np.asarray(X @ direction if is_sparse(X) else np.einsum("ij,j->i", X, direction))
