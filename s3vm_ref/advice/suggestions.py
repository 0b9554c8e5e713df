"""Which rows to label next: those whose labels would teach most about the uncertain rows.

The least sure rows alone are a poor choice, because they are often alike, or outliers. So we treat
the unknown scores as a Gaussian process, in which a label lowers the variance of the rows near it.
Each suggestion is the row j with the greatest

    worth(j) = own_weight_j * sum_i weight_i * (the fall in row i's variance if j is labeled),

given the earlier suggestions. Both weights grow with a row's uncertainty. `weight` makes it count
more to settle an uncertain row. `own_weight` prefers to ask about one, since its label is the
likelier to surprise the method.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from ..base.arrays import Floats, Ints, Rows, is_sparse
from ..base.validation import as_rows, check_count, with_default_float_errors
from ..kernels import default_width, euclidean, gaussian
from ..model.prediction import Prediction
from ..pipeline import Transduction

POOL = 2000  # rows that are compared with each other; their kernel takes 32 MB
MOST_PLANNED = 500  # After so many, little is left to learn about the pool.
MANY = 40  # So many suggestions or more keep closer to the most uncertain rows.
WIDTH = 2  # times the mean distance between rows: a few labels can settle only the broad trends
NOISE = 0.1  # the variance of a label about its score, whose own variance is 1 at first


@with_default_float_errors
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
    pool = np.sort(rng.permutation(len(confidence))[:POOL])
    fingerprints = _fingerprints(X, rng)
    weight, own_weight = _weights(confidence[pool], count)
    by_worth = _by_worth(X[pool], weight, own_weight, fingerprints[pool])
    planned = pool[list(islice(by_worth, min(count, MOST_PLANNED)))]
    if len(planned) == count:
        return planned
    least_sure = np.argsort(confidence, kind="stable")
    ranked = np.append(planned, least_sure[~np.isin(least_sure, planned)])
    return _copies_last(ranked, fingerprints)[:count]


def _weights(confidence: Floats, count: int) -> tuple[Floats, Floats]:
    """The two weights of `worth`. Their powers were tuned on the development sets.

    A row's uncertainty is the share of rows that are at least as sure: 1 for the least sure, and
    nearly 0 for the surest. Unlike the confidence itself, it means the same for every method.
    """
    uncertainty = 1 - np.searchsorted(np.sort(confidence), confidence) / len(confidence)
    if count < MANY:  # A few labels must settle the broad trends.
        return uncertainty, np.sqrt(uncertainty)
    return uncertainty**2, uncertainty**2  # Many can be spent where the classes meet.


def _by_worth(X: Rows, weight: Floats, own_weight: Floats, fingerprints: Floats) -> Iterator[int]:
    """Distinct rows, each time the one of greatest worth.

    Let C be the covariance of the scores, which is the kernel K at first. A label at row j lowers
    row i's variance by C_ij^2 / (C_jj + NOISE), whatever that label is. It leaves the covariance
    C - v v', where v = C_j / sqrt(C_jj + NOISE). We keep those v as the rows of V, so that
    C = K - V'V, and never form C.
    """
    D = euclidean(X, X)
    K = gaussian(D, WIDTH * default_width(D), out=D)
    V = np.empty((0, len(K)))
    variance = np.ones(len(K))  # C_jj
    influence = np.square(K) @ weight  # the sum over i of weight_i C_ij^2
    available = np.full(len(K), True)
    while available.any():
        worth = own_weight * influence / (variance + NOISE)
        j = int(np.argmax(np.where(available, worth, -np.inf)))
        yield j
        available &= fingerprints != fingerprints[j]

        v = (K[j] - V[:, j] @ V) / np.sqrt(variance[j] + NOISE)
        # (C_ij - v_i v_j)^2 = C_ij^2 + v_i^2 v_j^2 - 2 v_j C_ij v_i, weighed and summed over i
        weighted_v = weight * v
        C_weighted_v = K @ weighted_v - V @ weighted_v @ V
        influence += v**2 * (weighted_v @ v) - 2 * v * C_weighted_v
        variance -= v**2
        V = np.vstack([V, v])


def _copies_last(rows: Ints, fingerprints: Floats) -> Ints:
    is_first = np.full(len(rows), False)
    is_first[np.unique(fingerprints[rows], return_index=True)[1]] = True
    return np.append(rows[is_first], rows[~is_first])


def _fingerprints(X: Rows, rng: np.random.Generator) -> Floats:
    """A number for each row, which only its copies share: its product with a random vector."""
    direction = rng.normal(size=X.shape[1])
    # A dense matrix product may round two copies differently.
    return np.asarray(X @ direction if is_sparse(X) else np.einsum("ij,j->i", X, direction))
