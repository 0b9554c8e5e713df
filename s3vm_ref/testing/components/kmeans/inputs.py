"""The inputs of `kmeans`."""

import numpy as np
from numpy.random import Generator

from ....base.arrays import Floats
from ...engine.cases import HUGE, LARGE, MEDIUM, SMALL, Case, Kind, pick, repeated
from ...engine.samples import Sample, blobs, duplicates, usual_kinds
from ...engine.tiny import tiny_problem
from .judge import run_lloyd

MOST_STEPS = 280  # scikit-learn's default cap is 300.


def tiny_kmeans(rng: Generator, m: int, extreme: bool) -> Case:
    X, _ = tiny_problem(rng, m, extreme)
    return {"X": X, "centres": _distinct_rows(rng, X, pick(rng, 2, 3, 4, 5))}


def _distinct_rows(rng: Generator, X: Floats, k: int) -> Floats:
    distinct = np.unique(X, axis=0)
    return distinct[rng.permutation(len(distinct))[:k]]


def kmeans_on(rng: Generator, sample: Sample) -> Case:
    # One more than a power of two leaves a tail after a block of centres. 50 is S3VM-c's k.
    k = min(pick(rng, 2, 3, 5, 9, 17, 33, 50), 1 + len(sample.X) // 4)
    # Only many rows can need too many steps, and then other centres will seldom do so again.
    for _ in range(5):
        centres = _distinct_rows(rng, sample.X, k)
        if len(sample.X) < 2000 or run_lloyd(sample.X, centres).steps <= MOST_STEPS:
            break
    return {"X": sample.X, "centres": centres}


def _many_centres(rng: Generator, m: int) -> Case:
    """Up to more than a byte can number. With no clusters in the rows, many are near a border."""
    X = rng.uniform(size=(m, pick(rng, 2, 3, 6)))
    return {"X": X, "centres": _distinct_rows(rng, X, min(m // 2 + 3, 300))}


def _many_rows(rng: Generator, m: int) -> Case:
    """Three clusters, each of which shows one mistake that needs many rows."""
    X = rng.normal(size=(m, 2)) + 5  # Nearly all rows: a small counter overflows, a sum rounds.
    X[: m // 20, 0] += 5  # The first rows are untypical, so they cannot stand for all.
    X[-3:] -= 40  # This cluster is lost if a last, short block of rows is skipped.
    return {"X": X, "centres": np.array([[9.0, 6], [4, 4], [-30, -30]])}


def _slow(rng: Generator, m: int) -> Case:
    """The centres start at one end of a strip, and creep along it."""
    X = rng.uniform(size=(m, 2)) * [1, 0.01]
    ordered = X[np.argsort(X[:, 0])]
    # More centres creep for longer, so take the most with which a right program can finish.
    for k in range(min(m // 8, 24), 2, -3):
        if run_lloyd(X, ordered[:k]).steps <= MOST_STEPS:
            break
    return {"X": X, "centres": ordered[:k]}


def _emptying(rng: Generator, m: int) -> Case:
    """A centre that is no row's nearest: it is far away, a duplicate, or squeezed out by two."""
    X = blobs(rng, m).X + pick(rng, 0, 20)
    centres = _distinct_rows(rng, X, pick(rng, 3, 6))
    how = pick(rng, "far", "duplicate", "squeezed")
    if how == "squeezed":
        # The middle centre gets the rows at 5 -+ 0.9, and the outer ones those at 5 -+ 1.3. The
        # outer ones then move to those rows, and take the middle one's.
        X = np.c_[rng.choice([-1.3, -0.9, 0.9, 1.3], m) + rng.normal(0, 0.02, m)] + 5
        return {"X": X, "centres": np.c_[[2.8, 5, 7.2]]}
    centres[rng.integers(1, len(centres))] = X.max(axis=0) + 30 if how == "far" else centres[0]
    return {"X": X, "centres": centres}


def _nearly_tied(rng: Generator, m: int) -> Case:
    """Whole numbers, whose ties are broken in the eighth digit, which single precision lacks."""
    case = kmeans_on(rng, duplicates(rng, m))
    return case | {"X": case["X"] + rng.normal(0, 3e-8, case["X"].shape)}


KMEANS_KINDS = [
    *usual_kinds(kmeans_on, offset=1e9),  # Uncentred dot products keep no digit of a distance.
    Kind("large", "many centres", LARGE, _many_centres),
    Kind("large", "many rows", HUGE, _many_rows),
    Kind("hard", "slow", (*LARGE, 2000, 3000), _slow),
    Kind("hard", "a cluster empties", repeated(MEDIUM, 2), _emptying),
    Kind("hard", "nearly tied", SMALL, _nearly_tied, needs_double=True),
]
