"""The inputs of `propagation`. Those of `s3vm-p` use the same graphs.

An iteration needs about 25 steps for each step of the graph's longest walk to a label, so every
graph here has a limit on that walk: a right program can finish, and one with a cap or a loose stop
is far off.
"""

from functools import partial

import numpy as np
from numpy.random import Generator

from ....base.arrays import Floats, Ints
from ...engine.cases import LARGE, SMALL, Case, Kind, pick
from ...engine.matrices import kernel_matrix, squared_distances
from ...engine.samples import Sample, blobs, usual_kinds
from ...engine.tiny import scale, tiny_graph, tiny_problem
from ..dual.inputs import FAR
from .judge import longest_walk

# The limits for large graphs, on which each step is costly; for small ones; and for the kinds
# that are meant to be slow.
SHORT_WALK, LONG_WALK, LONGEST_WALK = 60, 300, 3000
# For a candidate that solves directly. No iteration could finish, but a solve keeps five digits.
DIRECT_WALK = 1e10
OUT_OF_REACH = 40  # widths. Beyond 28 of them, a Gaussian weight underflows to 0.
# Weights below the common thresholds 1e-8, 1e-12 and 1e-20, and below the range of float32.
FAINT_WEIGHTS = (1e-9, 1e-14, 1e-25, 1e-60)
FAINT_EXPONENTS = (20, 32, 58, 140)  # exp(-x) is about each of those.
FAINT_SIZES = (20, 21, 22, 23, *SMALL)  # m % 4 picks the weight, so the first four try them all.


def tiny_propagation(rng: Generator, m: int, extreme: bool) -> Case:
    X, signs = tiny_problem(rng, m, extreme)
    y = (signs > 0).astype(np.int64)
    y[2 : 2 + pick(rng, 0, 1, 2)] = 2  # a third class, if there are rows for it
    graph = tiny_graph(partial(pick, rng), X)
    return graph | {"W": graph["W"] * scale(rng, extreme, 100), "y": y}


def if_no_weaker(part: Case | None, whole: Case) -> Case | None:
    """A part of a case, unless it has lost so many links that a right program might fail too."""
    if part is None:
        return None
    walk = longest_walk(weights_of(part), len(part["y"]))
    if walk <= LONGEST_WALK or walk <= longest_walk(weights_of(whole), len(whole["y"])):
        return part
    return None


def weights_of(case: Case) -> Floats:
    if "W" in case:
        return np.asarray(case["W"])
    return kernel_matrix(case["X"], case["width"])


def _narrowest_width(X: Floats, l: int, walk: float) -> float:
    """About the least width at which no walk is longer, by bisection on a logarithmic scale."""
    squares = squared_distances(X, X)
    # At the first of these widths a typical weight is e^-144, and at the second none is below 1/e.
    low, high = np.sqrt(squares.mean() or 1) / 12, np.sqrt(squares.max() or 1)
    must_be_close = len(X) <= 300 or walk > SHORT_WALK  # Each halving costs a solve.
    for _ in range(8 if must_be_close else 3):
        width = np.sqrt(low * high)
        # The floor keeps subnormal numbers, which are slow, out of the solve.
        W = np.exp(-np.minimum(squares / width**2, 100))
        if longest_walk(W, l) <= walk:
            high = width
        else:
            low = width
    return float(high)


def propagation_on(rng: Generator, sample: Sample) -> Case:
    m = len(sample.X)
    few = 2 + m // 10 if m > 300 else pick(rng, 4, 10)
    y = sample.labels(min(m - 1, pick(rng, few, few, 2 + m // 3)))
    walk = LONG_WALK if m <= 300 else SHORT_WALK
    return {"X": sample.X, "y": y, "width": _narrowest_width(sample.X, len(y), walk)}


def _many_classes(rng: Generator, m: int) -> Case:
    """On 600 rows there are 270 classes, which is more than a byte can number."""
    X, c = blobs(rng, m).X, int(0.45 * m)
    y = rng.permutation(np.append(np.arange(c), rng.integers(c, size=c // 4)))
    return {"X": X, "y": y, "width": _narrowest_width(X, len(y), SHORT_WALK)}


def _labels(rng: Generator, l: int) -> Ints:
    return np.append([0, 1], rng.permutation(l - 2) % pick(rng, 2, 3))


def _weak_link(walk: float, rng: Generator, m: int) -> Case:
    """A group without a label lies between two that have them."""
    y = _labels(rng, 4)
    X = rng.normal(size=(m, 2))
    # The groups have a spread of 1, so at 8 apart only their outermost rows link them.
    X[:, 0] += np.append(np.where(y == 0, -8, 8), rng.choice([-8, 0, 0, 8], m - 4))
    return {"X": X, "y": y, "width": _narrowest_width(X, len(y), walk)}


def _symmetric(rng: Generator, m: int, i: Ints, j: Ints) -> Floats:
    """A graph with an edge between each row of i and that of j."""
    W = np.zeros((m, m))
    W[i, j] = pick(rng, np.ones(len(i)), rng.uniform(0.5, 1.5, len(i)))
    W = np.maximum(W, W.T)
    np.fill_diagonal(W, pick(rng, 0, 1))
    return W


def _path(rng: Generator, m: int) -> Case:
    """A path with a label at one end and now and then along it. Its rows are in any order."""
    # A walk from the end of a path of n rows takes n^2 steps, and some 60% more if it can stay put.
    longest = int(np.sqrt(LONGEST_WALK / 1.6))
    last_labeled = max(2, m - 1 - longest)
    stops = np.cumsum(rng.integers(longest, 2 * longest, size=m))
    labeled = np.array([0, last_labeled, *stops[stops < last_labeled]])  # places along the path
    unlabeled = rng.permutation(np.setdiff1d(np.arange(m), labeled))
    row_at = np.argsort(np.append(labeled, unlabeled))  # each place's row, with labeled rows first
    return {"W": _symmetric(rng, m, row_at[:-1], row_at[1:]), "y": _labels(rng, len(labeled))}


def _deep(rng: Generator, m: int) -> Case:
    """The last row is m - 2 edges from a label. Heavier edges lead the walk back quickly."""
    W = np.zeros((m, m))
    row = np.append(0, 2 + rng.permutation(m - 2))  # a path from row 0 through the unlabeled rows
    W[row[:-1], row[1:]] = np.geomspace(2e5, 1, m - 2)
    W[1, row[1]] = rng.uniform(1e5, 3e5)  # The other label hangs from the path's second row.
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
    W[6:, :6] = rng.random((m - 6, 6)) * FAINT_WEIGHTS[m % 4]
    W += W.T
    W[:6, :6] = 1
    return {"W": W, "y": y}


def _heavy(rng: Generator, m: int) -> Case:
    """Scaling W changes no score, but it does change a residual that is held to a fixed bound."""
    case = _disconnected(rng, m)
    return case | {"W": case["W"] * 1e9}


def _remote(rng: Generator, m: int) -> Case:
    """The last row hangs from the first two by faint weights, and from no other row at all."""
    cloud = propagation_on(rng, blobs(rng, m - 3, d=2))
    X, width = cloud["X"], cloud["width"]
    corner = X.max(axis=0) + OUT_OF_REACH * width
    first_two = corner + width * np.array([[0, 0], [rng.uniform(0.3, 1.5), 0]])
    last = corner + width * np.array([0, np.sqrt(FAINT_EXPONENTS[m % 4])])
    return {
        "X": np.vstack([first_two, X, last]),
        "y": np.append([0, 1], cloud["y"]),
        "width": width,
    }


def _out_of_reach(rng: Generator, m: int) -> Case:
    """A lone row and a group of three are so far out that their weights to the others are 0."""
    cloud = propagation_on(rng, blobs(rng, m - 4, d=2))
    X, width, l = cloud["X"], cloud["width"], len(cloud["y"])
    lone = X.min(axis=0) - OUT_OF_REACH * width
    group = X.max(axis=0) + OUT_OF_REACH * width + width * rng.random((3, 2))
    unlabeled = rng.permutation(np.vstack([X[l:], lone, group]))
    return cloud | {"X": np.vstack([X[:l], unlabeled])}


PROPAGATION_KINDS = [
    *usual_kinds(propagation_on, FAR),
    Kind("large", "many classes", LARGE[:-1], _many_classes),
    Kind("large", "disconnected", LARGE, _disconnected, needs_matrix=True),
    # Single precision can follow the first of these two, but not the second.
    Kind("hard", "a weak link", SMALL, partial(_weak_link, LONG_WALK)),
    Kind(
        "hard", "a weaker link", (24, *LARGE), partial(_weak_link, LONGEST_WALK), needs_double=True
    ),
    Kind("hard", "a long path", LARGE, _path, needs_double=True, needs_matrix=True),
    # 135 rows are more than 128 hops deep, and their walk is still within LONGEST_WALK.
    Kind("hard", "many hops", (24, 45, 80, 135), _deep, needs_double=True, needs_matrix=True),
    Kind("hard", "faint weights", FAINT_SIZES, _faint, needs_double=True, needs_matrix=True),
    Kind("hard", "heavy weights", SMALL[:3], _heavy, needs_matrix=True),
    Kind("hard", "a remote row", FAINT_SIZES, _remote, needs_double=True, needs_rows=True),
    Kind("hard", "rows out of reach", SMALL, _out_of_reach, needs_double=True, needs_rows=True),
    Kind("hard", "the weakest link", LARGE, partial(_weak_link, DIRECT_WALK), needs_claim="direct"),
]
