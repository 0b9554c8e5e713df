"""Hypothesis strategies for semi-supervised problems, rich in the cases that break programs."""

from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st

from ..base.arrays import Floats, Ints
from ..base.distances import distances, mean_distance
from ..base.kernels import gaussian_kernel, linear_kernel
from .engine.matrices import near_origin

SHAPES = ("grid", "chain", "blobs", "scatter")


@dataclass(frozen=True)
class DrawnProblem:
    """m rows, of which the first l = len(y) are labeled, with both classes among them."""

    X: Floats
    y: Ints

    @property
    def l(self) -> int:  # noqa: E743
        return len(self.y)

    @property
    def u(self) -> int:
        return len(self.X) - len(self.y)


Problem = DrawnProblem  # its name in earlier releases


def signs(count: int) -> st.SearchStrategy[Ints]:
    """Arrays of `count` labels, each -1 or +1."""
    return st.lists(st.sampled_from([1, -1]), min_size=count, max_size=count).map(np.array)


@st.composite
def problems(
    draw: st.DrawFn, *, max_labeled: int = 6, max_unlabeled: int = 14, extreme_scales: bool = False
) -> DrawnProblem:
    """Whole-number coordinates in 1 to 3 dimensions, in one of four shapes.

    A small "grid" is full of ties and duplicates, a "chain" lies on a line, "blobs" have wide gaps
    between them, and a "scatter" has few ties. `extreme_scales` multiplies by 2^-40 to 2^40.
    """
    shape, dimensions = draw(st.sampled_from(SHAPES)), draw(st.integers(1, 3))
    reach = {"grid": 3, "chain": 24, "blobs": 2, "scatter": 40}[shape]
    coordinates = [st.integers(0, reach)] * (1 if shape == "chain" else dimensions)
    blob = st.sampled_from([0, 10, 25]) if shape == "blobs" else st.just(0)
    row = st.builds(np.add, st.tuples(*coordinates), blob)

    # Extra labels that all have one class make the labeled rows imbalanced.
    label = st.sampled_from(draw(st.sampled_from([[1, -1], [1], [-1]])))
    first = draw(st.sampled_from([1, -1]))
    labeled = [(draw(row), first), (draw(row), -first)]
    labeled += draw(st.lists(st.tuples(row, label), max_size=max_labeled - 2))
    fewest = draw(st.sampled_from([1, max(1, max_unlabeled // 2)]))
    unlabeled = draw(st.lists(row, min_size=fewest, max_size=max_unlabeled))

    scale = 2.0 ** draw(st.sampled_from([0, -40, -20, 20, 40])) if extreme_scales else 1.0
    X = np.array([x for x, _ in labeled] + unlabeled) * scale
    return DrawnProblem(X, np.array([label for _, label in labeled]))


@st.composite
def predictions(draw: st.DrawFn, u: int) -> tuple[Ints, Ints]:
    """The SVM's and the S3VM's labels for u rows."""
    y_svm = draw(signs(u))
    return y_svm, -y_svm * draw(signs(u))


@st.composite
def kernels(draw: st.DrawFn, X: Floats) -> Floats:
    """A linear kernel (singular, with entries up to about 4) or a Gaussian one, on the rows X."""
    D = distances(X)
    width = draw(st.sampled_from([None, 1, 0.25, 4]))
    if width is None:
        return linear_kernel(near_origin(X))
    return gaussian_kernel(D, width * (mean_distance(D) or 1))


@st.composite
def graphs(draw: st.DrawFn, X: Floats, *, connected: bool = False) -> Floats:
    """Weights on the rows X: Gaussian, or cut off at a radius, which may disconnect the graph."""
    D = distances(X)
    delta = mean_distance(D) or 1
    radius = np.inf if connected else delta * draw(st.sampled_from([np.inf, 1, 0.5]))
    W = gaussian_kernel(D, D.max() * draw(st.sampled_from([1, 0.5])) or 1)
    if radius < np.inf and draw(st.booleans()):
        W = np.ones_like(W)  # Equal weights give tied confidences.
    W *= radius >= D
    np.fill_diagonal(W, draw(st.sampled_from([0, 1])))
    return W


def costs() -> st.SearchStrategy[float]:
    """Values of C, from 0.01 to 100."""
    return st.sampled_from([1.0, 0.1, 10.0, 0.01, 100.0])


def shares(count: int) -> st.SearchStrategy[float]:
    """Values of epsilon or eta, 0 to 1. Many put `share * count` exactly on a whole number."""
    # Only fractions that decimals can spell: 1/3 has no one right reading as a float.
    on_threshold = [k / count for k in range(count + 1) if 10_000 * k % count == 0]
    usual = st.sampled_from([0.1, 0.25, 0.5, 0.2, 0.3, 0.125, 0.05, 0.75])
    return usual | st.sampled_from([*on_threshold[1:-1], 0.0, 0.4, 1.0])
