"""Hypothesis strategies for semi-supervised problems, rich in the cases that break programs."""

from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st

from ..base.arrays import Floats, Ints
from ..base.validation import check_count
from ..kernels import distances
from .engine.matrices import kernel_matrix
from .engine.tiny import BLOB_CORNERS, COSTS, SHAPES, Choose, tiny_graph, tiny_kernel, tiny_share


@dataclass(frozen=True)
class DrawnProblem:
    """m rows, of which the first l = len(y) are labeled, with every class among them."""

    X: Floats
    y: Ints  # -1 and +1; with more than two classes, 0 to c - 1
    truth: Ints | None = None  # the classes of the unlabeled rows, if they were asked for

    @property
    def X_labeled(self) -> Floats:
        return self.X[: self.l]

    @property
    def X_unlabeled(self) -> Floats:
        return self.X[self.l :]

    @property
    def l(self) -> int:  # noqa: E743
        return len(self.y)

    @property
    def u(self) -> int:
        return len(self.X) - len(self.y)


def signs(count: int) -> st.SearchStrategy[Ints]:
    """Arrays of `count` labels, each -1 or +1."""
    return st.lists(st.sampled_from([1, -1]), min_size=count, max_size=count).map(np.array)


@st.composite
def problems(
    draw: st.DrawFn,
    *,
    max_labeled: int = 6,
    max_unlabeled: int = 14,
    extreme_scales: bool = False,
    min_labeled: int = 2,
    min_unlabeled: int = 1,
    dimensions: int | None = None,
    classes: int = 2,
    ties: bool = True,
    real: bool = False,
    truth: bool = False,
) -> DrawnProblem:
    """Rows with whole-number coordinates, in one of four shapes.

    A small "grid" is full of ties and duplicates, a "chain" lies on a line, "blobs" are far
    apart, and a "scatter" has few ties.

    - `extreme_scales`: multiply the rows by 2^-40 to 2^40.
    - `dimensions`: the number of columns; by default 1 to 3.
    - `classes`: each has at least one labeled row.
    - `ties=False`: no two pairs of rows are equally far apart, to six digits.
    - `real`: the coordinates are not whole numbers.
    - `truth`: the unlabeled rows have hidden classes, which follow the nearest label or are random.
    """
    check_count("classes", classes, least=2)
    check_count("max_labeled", max_labeled, least=max(classes, min_labeled))
    check_count("min_unlabeled", min_unlabeled)
    check_count("max_unlabeled", max_unlabeled, least=min_unlabeled)
    row = _rows(draw, dimensions)

    names = [1, -1] if classes == 2 else list(range(classes))
    # Labels beyond one for each class come from all classes, or from just one, for imbalance.
    extra_classes = draw(st.sampled_from([names] + [[name] for name in names]))
    label = st.sampled_from(extra_classes)
    first = draw(st.sampled_from(names))  # Code may wrongly rely on which class comes first.
    others = [name for name in names if name != first]
    labeled = [(draw(row), name) for name in [first, *others]]
    least, most = max(0, min_labeled - classes), max_labeled - classes
    labeled += draw(st.lists(st.tuples(row, label), min_size=least, max_size=most))
    # Hypothesis favours short lists, so half of the time we ask for a long one.
    fewest = draw(st.sampled_from([min_unlabeled, max(min_unlabeled, max_unlabeled // 2)]))
    unlabeled = draw(st.lists(row, min_size=fewest, max_size=max_unlabeled))

    X: Floats = np.array([x for x, _ in labeled] + unlabeled, dtype=np.float64)
    y = np.array([label for _, label in labeled])
    if real or not ties:
        X = _jittered(draw, X, real, ties)
    hidden = _hidden_classes(draw, X, y) if truth else None
    scale = 2.0 ** draw(st.sampled_from([0, -40, -20, 20, 40])) if extreme_scales else 1.0
    return DrawnProblem(X * scale, y, hidden)


def _rows(draw: st.DrawFn, dimensions: int | None) -> st.SearchStrategy[Ints]:
    """Draw a shape, and give the strategy for its rows."""
    shape = draw(st.sampled_from(list(SHAPES)))
    if dimensions is None:
        dimensions = draw(st.integers(1, 3))
        if shape == "chain":
            dimensions = 1
    check_count("dimensions", dimensions)
    coordinates = [st.integers(0, SHAPES[shape])] * dimensions
    if shape == "chain":
        coordinates[1:] = [st.just(0)] * (dimensions - 1)
    blob = st.sampled_from(BLOB_CORNERS) if shape == "blobs" else st.just(0)
    return st.builds(np.add, st.tuples(*coordinates), blob)


def _jittered(draw: st.DrawFn, X: Floats, real: bool, ties: bool) -> Floats:
    """X moved off its grid. Unless `real`, it is then multiplied by 1e6 and rounded."""
    rng = np.random.default_rng(draw(st.integers(0, 99)))
    if ties:  # Equal rows stay equal, and equal steps between rows stay equal on paper.
        return X * rng.uniform(0.1, 1) + rng.random(X.shape[1])
    for _ in range(100):  # Draw until all distances differ within six digits.
        moved = X + rng.random(X.shape)
        if not real:
            moved = (1e6 * moved).round()
        apart = np.sort(distances(moved)[np.triu_indices(len(X), k=1)])
        if apart[0] > 0 and np.all(np.diff(apart) > 1e-6 * apart[1:]):
            return moved
    raise ValueError(f"{len(X)} rows have too many distances for all to differ: use ties=True")


def _hidden_classes(draw: st.DrawFn, X: Floats, y: Ints) -> Ints:
    l, u = len(y), len(X) - len(y)
    if draw(st.booleans()):
        return np.asarray(y[distances(X)[l:, :l].argmin(axis=1)])
    return np.array(draw(st.lists(st.sampled_from(sorted(set(y))), min_size=u, max_size=u)))


@st.composite
def predictions(draw: st.DrawFn, u: int) -> tuple[Ints, Ints]:
    """The SVM's and the S3VM's labels for u rows."""
    y_svm = draw(signs(u))
    return y_svm, -y_svm * draw(signs(u))


@st.composite
def kernels(draw: st.DrawFn, X: Floats) -> Floats:
    """A linear kernel (singular, with entries up to about 4) or a Gaussian one, on the rows X."""
    return kernel_matrix(**tiny_kernel(_chooser(draw), X)[0])


@st.composite
def graphs(draw: st.DrawFn, X: Floats, *, connected: bool = False) -> Floats:
    """Weights on the rows X: Gaussian, or cut off at a radius, which may disconnect the graph."""
    return np.asarray(tiny_graph(_chooser(draw), X, connected)["W"])


def costs() -> st.SearchStrategy[float]:
    """Values of C, from 0.01 to 100."""
    return st.sampled_from(COSTS)


@st.composite
def shares(draw: st.DrawFn, count: int) -> float:
    """Values of epsilon or eta, 0 to 1. Many put `share * count` exactly on a whole number."""
    return tiny_share(_chooser(draw), count)


def _chooser(draw: st.DrawFn) -> Choose:
    return lambda *options: draw(st.sampled_from(options))
