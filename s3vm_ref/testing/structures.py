"""The checks `kmeans`, `linkage`, `paths` and `propagation`: their tiny cases and references."""

import numpy as np
from hypothesis import strategies as st

from ..base.arrays import Floats, Ints
from ..base.distances import distances
from ..structure import Dendrogram, path_lengths, propagate, single_linkage
from ..structure.lloyd import lloyd
from .component import Component
from .judges.clusters import judge_kmeans
from .judges.graphs import judge_propagation
from .judges.trees import judge_linkage, judge_paths
from .seeded.clusters import KMEANS_KINDS, kmeans_on
from .seeded.graphs import PROPAGATION_KINDS, propagation_on
from .seeded.kind import MANY_ROWS, Case
from .seeded.trees import LINKAGE_KINDS, PATHS_KINDS, linkage_on, paths_on
from .strategies import graphs, problems


@st.composite
def kmeans_cases(draw: st.DrawFn, extreme_scales: bool = False) -> Case:
    X = draw(problems(extreme_scales=extreme_scales)).X
    distinct = np.unique(X, axis=0)
    row = st.sampled_from(range(len(distinct)))
    rows = draw(st.lists(row, min_size=min(2, len(distinct)), max_size=5, unique=True))
    return {"X": X, "centres": distinct[rows]}


@st.composite
def linkage_cases(draw: st.DrawFn, extreme_scales: bool = False, rows: bool = False) -> Case:
    X = draw(problems(extreme_scales=extreme_scales)).X
    return {"X": X} if rows else {"D": distances(X)}


@st.composite
def paths_cases(draw: st.DrawFn, extreme_scales: bool = False) -> Case:
    problem = draw(problems(extreme_scales=extreme_scales))
    return {"Z": single_linkage(distances(problem.X)).to_scipy(), "y": problem.y}


def _paths(Z: Floats, y: Ints) -> tuple[Ints, Ints]:
    lengths = path_lengths(Dendrogram(Z[:, :2].astype(np.int64), Z[:, 2]), y)
    return lengths.p, lengths.n


def drawn_graph(draw: st.DrawFn, X: Floats, rows: bool, scale: float = 1.0) -> Case:
    if not rows:
        return {"W": draw(graphs(X)) * scale}
    width = float(distances(X).max() or 1) * draw(st.sampled_from([1, 0.5]))
    return {"X": X * scale, "width": width * scale}


@st.composite
def propagation_cases(draw: st.DrawFn, extreme_scales: bool = False, rows: bool = False) -> Case:
    problem = draw(problems())
    y = (problem.y > 0).astype(np.int64)
    y[2 : 2 + draw(st.integers(0, 2))] = 2  # a third class, if there are rows for it
    scale = 2.0 ** draw(st.sampled_from([0, -100, 100])) if extreme_scales else 1.0
    return drawn_graph(draw, problem.X, rows, scale) | {"y": y}


KMEANS = Component(
    "kmeans",
    inputs=("X", "centres"),
    outputs=("clusters",),
    shapes=lambda m, **_: [(m,)],
    reference=lambda X, centres: lloyd(X, centres, 1000).clusters,
    judge=judge_kmeans,
    non_trivial="a row left its first cluster",
    cases=kmeans_cases,
    kinds=KMEANS_KINDS,
    case_on=kmeans_on,
    most_rows=MANY_ROWS,
)
LINKAGE = Component(
    "linkage",
    inputs=("D",),
    outputs=("Z",),
    shapes=lambda m, **_: [(m - 1, 4)],
    reference=lambda D: single_linkage(D).to_scipy(),
    judge=judge_linkage,
    non_trivial="the heights differed",
    cases=linkage_cases,
    kinds=LINKAGE_KINDS,
    case_on=linkage_on,
)
PATHS = Component(
    "paths",
    inputs=("Z", "y"),
    outputs=("p", "n"),
    shapes=lambda m, **_: [(m,), (m,)],
    reference=_paths,
    judge=judge_paths,
    non_trivial="p and n differed for an unlabeled row",
    cases=paths_cases,
    kinds=PATHS_KINDS,
    case_on=paths_on,
    most_rows=MANY_ROWS,
)
PROPAGATION = Component(
    "propagation",
    inputs=("W", "y"),
    outputs=("F",),
    shapes=lambda m, y, **_: [(m - len(y), int(y.max()) + 1)],
    reference=lambda W, y: propagate(W, y).F,
    judge=judge_propagation,
    non_trivial="a row had mixed scores",
    cases=propagation_cases,
    kinds=PROPAGATION_KINDS,
    case_on=propagation_on,
)
