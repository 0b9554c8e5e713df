"""The seeded cases of `propagation` and `s3vm-p`.

An iteration needs about 25 steps for each step of the graph's longest walk to a label, so every
graph here has a limit on that walk: a right program can finish, and one with a cap or a loose stop
is far off.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from ...base.arrays import Floats, Ints
from ..judges.accuracy import Accuracy
from ..judges.geometry import kernel_matrix, squared_distances
from ..judges.graphs import longest_walk
from ..judges.rules import confidence
from .kind import LARGE, MEDIUM, SMALL, Case, Kind, pick
from .machines import OFFSET
from .samples import Sample, blobs, usual_kinds

SHORT_WALK, LONG_WALK, LONGEST_WALK = 60, 300, 3000


def _narrowest_width(X: Floats, l: int, walk: float) -> float:
    """About the least width at which no walk is longer, by bisection on a logarithmic scale."""
    squares = squared_distances(X, X)
    low, high = np.sqrt(squares.mean() or 1) / 12, np.sqrt(squares.max() or 1)
    for _ in range(8 if len(X) <= 300 or walk > SHORT_WALK else 3):
        width = np.sqrt(low * high)
        # The floor keeps subnormal numbers, which are slow, out of the solve.
        W = np.exp(-np.minimum(squares / width**2, 100))
        low, high = (low, width) if longest_walk(W, l) <= walk else (width, high)
    return float(high)


def propagation_on(rng: Generator, sample: Sample) -> Case:
    m = len(sample.X)
    few = 2 + m // 10 if m > 300 else pick(rng, 4, 10)
    y = sample.labels(min(m - 1, pick(rng, few, few, 2 + m // 3)))
    walk = LONG_WALK if m <= 300 else SHORT_WALK
    return {"X": sample.X, "y": y, "width": _narrowest_width(sample.X, len(y), walk)}


def _many_classes(rng: Generator, m: int) -> Case:
    X, c = blobs(rng, m).X, int(0.45 * m)
    y = rng.permutation(np.append(np.arange(c), rng.integers(c, size=c // 4)))
    return {"X": X, "y": y, "width": _narrowest_width(X, len(y), SHORT_WALK)}


def _labels(rng: Generator, l: int) -> Ints:
    return np.append([0, 1], rng.permutation(l - 2) % pick(rng, 2, 3))


def _weak_link(walk: float, rng: Generator, m: int) -> Case:
    """A group without a label lies between two that have them."""
    y = _labels(rng, 4)
    X = rng.normal(size=(m, 2))
    X[:, 0] += np.append(np.where(y == 0, -8, 8), rng.choice([-8, 0, 0, 8], m - 4))
    return {"X": X, "y": y, "width": _narrowest_width(X, len(y), walk)}


def _symmetric(rng: Generator, m: int, i: Ints, j: Ints) -> Floats:
    W = np.zeros((m, m))
    W[i, j] = pick(rng, np.ones(len(i)), rng.uniform(0.5, 1.5, len(i)))
    W = np.maximum(W, W.T)
    np.fill_diagonal(W, pick(rng, 0, 1))
    return W


def _path(walk: float, rng: Generator, m: int) -> Case:
    """A path with a label at one end and now and then along it. Its rows are in any order."""
    longest = int(np.sqrt(walk / 1.6))  # A walk from the end of a path of n rows takes n^2 steps.
    end = max(2, m - 1 - longest)
    stops = np.cumsum(rng.integers(longest, 2 * longest, size=m))
    labeled = np.array([0, end, *stops[stops < end]])
    row = np.argsort(np.append(labeled, rng.permutation(np.setdiff1d(np.arange(m), labeled))))
    return {"W": _symmetric(rng, m, row[:-1], row[1:]), "y": _labels(rng, len(labeled))}


def _deep(rng: Generator, m: int) -> Case:
    """The last row is m - 2 edges from a label. Heavier edges lead the walk back quickly."""
    W = np.zeros((m, m))
    row = np.append(0, 2 + rng.permutation(m - 2))
    W[row[:-1], row[1:]] = np.geomspace(2e5, 1, m - 2)
    W[1, row[1]] = rng.uniform(1e5, 3e5)
    return {"W": W + W.T, "y": np.array([0, 1])}


def _disconnected(rng: Generator, m: int) -> Case:
    """Three random edges for each row, within its group. Two groups have no label."""
    y = _labels(rng, 4 + m // 10)
    groups = np.append(rng.integers(2, size=len(y)), rng.choice([0, 0, 1, 1, 2], m - len(y)))
    groups[rng.integers(len(y), m)] = 3
    i = np.repeat(np.arange(m), 3)
    j = np.array([rng.choice(np.flatnonzero(groups == group)) for group in groups[i]])
    return {"W": _symmetric(rng, m, i, j), "y": y}


def _faint(rng: Generator, m: int) -> Case:
    """The unlabeled rows hang from the labeled ones by weights that a threshold would drop."""
    y = _labels(rng, 6)
    W = np.zeros((m, m))
    W[6:, :6] = rng.random((m - 6, 6)) * 10.0 ** -(9, 14, 25, 60)[m % 4]
    W += W.T
    W[:6, :6] = 1
    return {"W": W, "y": y}


def _heavy(rng: Generator, m: int) -> Case:
    case = _disconnected(rng, m)
    return case | {"W": case["W"] * 1e9}


PROPAGATION_KINDS = [
    *usual_kinds(propagation_on, OFFSET),
    Kind("large", "many classes", LARGE[:-1], _many_classes),
    Kind("large", "disconnected", LARGE, _disconnected, needs_matrix=True),
    Kind("hard", "a weak link", SMALL, partial(_weak_link, LONG_WALK)),
    Kind(
        "hard", "a weaker link", (24, *LARGE), partial(_weak_link, LONGEST_WALK), needs_double=True
    ),
    Kind("hard", "a path", MEDIUM, partial(_path, LONG_WALK), needs_matrix=True),
    Kind("hard", "a long path", LARGE, partial(_path, LONGEST_WALK), True, needs_matrix=True),
    Kind("hard", "many hops", (24, 45, 80, 135), _deep, True, needs_matrix=True),
    Kind("hard", "faint weights", (20, 21, 22, 23, *SMALL), _faint, True, needs_matrix=True),
    Kind("hard", "heavy weights", SMALL[:3], _heavy, needs_matrix=True),
]


def _with_predictions(rng: Generator, graph: Case) -> Case:
    """The labels are all that the judge sees, so the quota often ends between two close rows."""
    W = graph["W"] if "W" in graph else kernel_matrix(graph["X"], graph["width"])
    y, u = Sample(W, graph["y"]).signs(len(W)), len(W) - len(graph["y"])
    lean, error = confidence(np.ones(u, dtype=np.int64), y, W, Accuracy(1e-6))
    y_s3vm = np.where(lean >= 0, 1, -1) * np.where(rng.random(u) < pick(rng, 0.1, 0.4), -1, 1)
    y_svm = np.where(rng.random(u) < pick(rng, 1, 1, 0.6), -y_s3vm, y_s3vm)

    h = (y_s3vm * lean)[np.isfinite(lean)]
    gaps = -np.diff(np.sort(h[h > 0])[::-1])
    gaps[gaps < 3 * error.max()] = np.inf
    close = 1 + gaps.argmin() if len(gaps) else 1
    quota = pick(rng, close, close, close, rng.integers(len(gaps) + 2), u // 10, u)
    eta = float(quota / u if 10_000 * quota % u == 0 else round((quota + 0.5) / u, 7))
    return graph | {"y_svm": y_svm, "y_s3vm": y_s3vm, "y": y, "eta": min(eta, 1.0)}


def s3vm_p_on(rng: Generator, sample: Sample) -> Case:
    return _with_predictions(rng, propagation_on(rng, sample))


def _predicted(build: Callable[[Generator, int], Case], rng: Generator, m: int) -> Case:
    return _with_predictions(rng, build(rng, m))


def _best_together(rng: Generator, m: int) -> Case:
    """The rows to take are the first ones or the last, so a shortlist for each block loses some."""
    case = s3vm_p_on(rng, blobs(rng, m, d=3, c=2))
    X, l, u = case["X"], len(case["y"]), len(case["y_svm"])
    W = kernel_matrix(X, case["width"])
    lean, _ = confidence(np.ones(u, dtype=np.int64), case["y"], W, Accuracy(1e-6))
    order = np.argsort(abs(lean) * pick(rng, 1, -1))
    y_s3vm, X[l:] = np.where(lean[order] >= 0, 1, -1), X[l:][order]
    return case | {"y_svm": -y_s3vm, "y_s3vm": y_s3vm, "eta": pick(rng, 0.1, 0.2)}


S3VM_P_KINDS = [
    replace(graphs, build=partial(_predicted, graphs.build))
    for graphs in PROPAGATION_KINDS
    if graphs.name != "many classes"
]
S3VM_P_KINDS += [Kind("large", "the best rows together", LARGE, _best_together)]
