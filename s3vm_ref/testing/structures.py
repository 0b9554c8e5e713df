"""The checks `kmeans`, `linkage`, `paths` and `propagation`."""

import numpy as np
from hypothesis import strategies as st

from ..arrays import Floats, Ints, Mask
from ..kernels import distances
from ..structure import Dendrogram, path_lengths, propagate, single_linkage
from ..structure.dendrogram import TIE
from ..structure.lloyd import lloyd
from .component import Case, Component, real_kernel
from .invariants import Invariant
from .strategies import Problem, graphs, problems


@st.composite
def kmeans_cases(draw: st.DrawFn, extreme_scales: bool = False) -> Case:
    X = draw(problems(extreme_scales=extreme_scales)).X
    distinct = np.unique(X, axis=0)
    row = st.sampled_from(range(len(distinct)))
    rows = draw(st.lists(row, min_size=min(2, len(distinct)), max_size=5, unique=True))
    return {"X": X, "centres": distinct[rows]}


def _judge_kmeans(X: Floats, centres: Floats, clusters: Floats, tolerance: float) -> bool:
    k = len(centres)
    Invariant.AT_MOST_K.require(np.isin(clusters, range(k)).all(), f"0 to {k - 1}", clusters)
    used, own = np.unique(clusters, return_inverse=True)
    means = np.array([X[clusters == cluster].mean(axis=0) for cluster in used])
    to_means, to_centres = (np.sum((X[:, None] - Z) ** 2, axis=2) for Z in (means, centres))
    to_own, slack = to_means[np.arange(len(X)), own], tolerance * X.var(axis=0).sum()
    settled = to_own <= to_means.min(axis=1) + slack
    Invariant.FIXED_POINT.require(settled.all(), used[to_means.argmin(axis=1)], clusters)
    # A single cluster is always a fixed point, but Lloyd's steps never lead uphill to it.
    start = to_centres.min(axis=1).sum()
    Invariant.DESCENT.require(to_own.sum() <= start + slack, f"at most {start:.6g}", to_own.sum())
    return bool(np.any(clusters != to_centres.argmin(axis=1)))


def longest_hops(D: Floats) -> Floats:
    """For each two rows, the least over all chains between them of the chain's longest hop."""
    hops = D.copy()
    for via in range(len(D)):
        np.minimum(hops, np.maximum.outer(hops[via], hops[via]), out=hops)
    return hops


def _tree(Z: Floats) -> Dendrogram:
    return Dendrogram(Z[:, :2].astype(np.int64), Z[:, 2])


def _judge_linkage(D: Floats, Z: Floats, tolerance: float) -> bool:
    m = len(D)
    each_once = np.array_equal(np.sort(Z[:, :2], axis=None), np.arange(2 * m - 2))
    made_before = np.all(Z[:, :2].max(axis=1) < np.arange(m, 2 * m - 1))
    Invariant.TREE.require(each_once and made_before, "each node merged once, after it is made", Z)
    tree = _tree(Z)
    ascending = np.all(np.diff(tree.heights) >= -tolerance * tree.heights[1:])
    Invariant.TREE.require(ascending, "ascending heights", tree.heights)
    sizes = tree.to_scipy()[:, 3]
    Invariant.TREE.require(np.array_equal(sizes, Z[:, 3]), sizes, Z[:, 3])
    expected, actual = longest_hops(D), tree.cophenetic()
    Invariant.COPHENETIC.require(np.allclose(actual, expected, tolerance, 0), expected, actual)
    return len(np.unique(tree.heights)) > 1


def meeting_steps(joined: Floats, y: Ints) -> tuple[Ints, Ints]:
    """p and n from cophenetic distances alone: the merges made when a row meets each class."""
    # Each row but the first joins the earlier rows once, so these are the m - 1 heights.
    heights = np.array([joined[row, :row].min() for row in range(1, len(joined))])

    def steps(label: int) -> Ints:
        meets = joined[:, np.flatnonzero(y == label)].min(axis=1)
        merges = np.sum(heights <= meets[:, None] * (1 + TIE), axis=1)
        merges[np.flatnonzero(y == label)] = 0
        return np.asarray(merges)

    return steps(1), steps(-1)


def _paths_case(problem: Problem) -> Case:
    return {"Z": single_linkage(distances(problem.X)).to_scipy(), "y": problem.y}


def _paths(Z: Floats, y: Ints) -> tuple[Ints, Ints]:
    lengths = path_lengths(_tree(Z), y)
    return lengths.p, lengths.n


def _judge_paths(Z: Floats, y: Ints, p: Floats, n: Floats, tolerance: float) -> bool:
    expected = meeting_steps(_tree(Z).cophenetic(), y)
    Invariant.PATH_LENGTH.require(np.array_equal(expected, [p, n]), expected, (p, n))
    return bool(np.any((p != n)[len(y) :]))


@st.composite
def propagation_cases(draw: st.DrawFn, extreme_scales: bool = False) -> Case:
    problem = draw(problems())
    y = (problem.y > 0).astype(np.int64)
    y[2 : 2 + draw(st.integers(0, 2))] = 2  # a third class, if there are rows for it
    scale = 2.0 ** draw(st.sampled_from([0, -100, 100])) if extreme_scales else 1.0
    return {"W": draw(graphs(problem.X)) * scale, "y": y}


def _reached(W: Floats, l: int) -> Mask:
    reached = np.arange(len(W)) < l
    while np.any(grown := (W @ reached > 0) & ~reached):
        reached |= grown
    return reached[l:]


def _judge_propagation(W: Floats, y: Ints, F: Floats, tolerance: float) -> bool:
    l, reached = len(y), _reached(W, len(y))
    Invariant.UNREACHED.require(np.all(abs(F[~reached]) <= tolerance), "zeros", F[~reached])
    edges = (W - np.diag(W.diagonal()))[l:][reached]
    means = edges @ np.vstack([np.eye(F.shape[1])[y], F]) / edges.sum(axis=1, keepdims=True)
    Invariant.HARMONIC.require(np.all(abs(F[reached] - means) <= tolerance), means, F[reached])
    return bool(np.any((F > 0.01) & (F < 0.99)))


KMEANS = Component(
    "kmeans",
    inputs=("X", "centres"),
    outputs=("clusters",),
    shapes=lambda X, **_: [(len(X),)],
    cases=kmeans_cases,
    real_case=lambda problem: {"X": problem.X, "centres": problem.X[:50]},
    reference=lambda X, centres: lloyd(X, centres, 1000).clusters,
    judge=_judge_kmeans,
    non_trivial="a row left its first cluster",
)
LINKAGE = Component(
    "linkage",
    inputs=("D",),
    outputs=("Z",),
    shapes=lambda D: [(len(D) - 1, 4)],
    cases=lambda extreme: problems(extreme_scales=extreme).map(lambda p: {"D": distances(p.X)}),
    real_case=lambda problem: {"D": distances(problem.X)},
    reference=lambda D: single_linkage(D).to_scipy(),
    judge=_judge_linkage,
    non_trivial="the heights differed",
)
PATHS = Component(
    "paths",
    inputs=("Z", "y"),
    outputs=("p", "n"),
    shapes=lambda Z, **_: [(len(Z) + 1,)] * 2,
    cases=lambda extreme: problems(extreme_scales=extreme).map(_paths_case),
    real_case=_paths_case,
    reference=_paths,
    judge=_judge_paths,
    non_trivial="p and n differed for an unlabeled row",
)
PROPAGATION = Component(
    "propagation",
    inputs=("W", "y"),
    outputs=("F",),
    shapes=lambda W, y: [(len(W) - len(y), int(y.max()) + 1)],
    cases=propagation_cases,
    real_case=lambda problem: {"W": real_kernel(problem), "y": (problem.y + 1) // 2},
    reference=lambda W, y: propagate(W, y).F,
    judge=_judge_propagation,
    non_trivial="a row had mixed scores",
)
