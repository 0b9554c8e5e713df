"""Blend's kernels. Each is a guess at what makes rows alike, and is made without any label.

Of each m x m kernel only the columns of the l labeled rows are made, and those only for a block of
rows at a time.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Ints, Rows, blocks
from ..base.progress import Meter, Progress, unreported
from ..kernels import euclidean
from ..textbook.beyond.blend import CLUSTER_POWER, GRAPH_SHARE, MOST_WHITENED_COLUMNS
from . import sizes
from .gaussian_kernels import Distances, GaussianKernel
from .graph import Graph
from .graph_kernel import GraphKernel
from .transforms import whitening


@dataclass(frozen=True)
class Kernels:
    """Each of `gaussians` alone, and mixed with the graph's kernel under the name "...+graph"."""

    gaussians: dict[str, GaussianKernel]
    graph: GraphKernel | None  # None if all rows are equal
    m: int
    l: int

    @property
    def least_weight(self) -> float:
        """A model with less of the evidence than this changes no score that matters."""
        return 1e-9 if self.m <= sizes.EXACT_ROWS else sizes.LEAST_WEIGHT

    def among_labeled(self) -> Iterator[tuple[str, Floats]]:
        """Each kernel's name, and its l x l matrix."""
        for name, gaussian in self.gaussians.items():
            yield name, gaussian.K_ll
            if self.graph:
                yield f"{name}+graph", _mixed(gaussian.K_ll, self.graph.K_ll)

    def to_labeled(
        self, vectors: Mapping[str, Floats], numbers_a_row: int, progress: Progress = unreported
    ) -> Iterator[tuple[slice, dict[str, Floats]]]:
        """For each block of unlabeled rows, some kernels between it and the labeled rows.

        `vectors` names those kernels, each with the vectors that the caller will multiply it by.
        A block is small enough for the caller to make `numbers_a_row` for each of its rows.
        """
        meter = Meter(progress)
        solving, reading = meter.phase(0.3), meter.phase(1)
        with_graph = [name for name in self.gaussians if f"{name}+graph" in vectors]
        needed = [name for name in self.gaussians if name in vectors or name in with_graph]
        if self.graph and with_graph:
            self.graph.finish(np.hstack([vectors[f"{name}+graph"] for name in with_graph]), solving)
        U, widest = np.arange(self.l, self.m), max(self.l, sizes.landmark_count(self.m))
        for block in blocks(len(U), max(numbers_a_row, widest), entries=2**19):
            found = {name: self.gaussians[name].columns(U[block]) for name in needed}
            if self.graph and with_graph:
                K = self.graph.columns(U[block])
                found |= {f"{name}+graph": _mixed(found[name], K) for name in with_graph}
            yield block, found
            reading(min(1, block.stop / len(U)))


def make_kernels(
    X: Rows, D: Floats | None, graph: Graph, l: int, seed: int, progress: Progress = unreported
) -> Kernels:
    """If the rows X are no features, D holds their distances, and they are not whitened."""
    landmarks = sizes.landmarks(X.shape[0], seed)
    plain = _among(lambda rows: X[rows]) if D is None else lambda i, j: D[np.ix_(i, j)]
    gaussians = {
        "gaussian": GaussianKernel(plain, landmarks, l, power=1),
        "cluster": GaussianKernel(plain, landmarks, l, power=CLUSTER_POWER),
    }
    if D is None and X.shape[1] <= MOST_WHITENED_COLUMNS:
        whiten = whitening(X)
        whitened = _among(lambda rows: whiten(X[rows]))
        gaussians["whitened"] = GaussianKernel(whitened, landmarks, l, power=1)
    graph_kernel = GraphKernel(graph, l, progress) if graph.n > 1 else None
    return Kernels(gaussians, graph_kernel, X.shape[0], l)


def _among(features: Callable[[Ints], Rows]) -> Distances:
    """The distances between rows, from a function that gives their features."""
    return lambda rows, columns: euclidean(features(rows), features(columns))


def _mixed(K: Floats, K_graph: Floats) -> Floats:
    return (1 - GRAPH_SHARE) * K + GRAPH_SHARE * K_graph
