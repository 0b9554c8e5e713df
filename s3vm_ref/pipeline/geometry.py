"""What the methods read from the rows, without any label. Each part is made when first asked for.

A matrix of all pairs of rows is most of a method's memory. So the kernel and the graphs are each
written over the distances that they are made from. `cached_property` keeps a part in
`vars(self)`, which therefore shows whether it has been made.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..base.arrays import Floats, Ints, Rows, draw_rows
from ..base.progress import Meter, unobserved
from ..kernels import default_width, default_width_of_rows, euclidean, gaussian
from ..structure.dendrogram import Dendrogram
from ..structure.linkage import spanning_dendrogram
from ..structure.lloyd import best_clustering
from ..structure.neighbours import NEIGHBOURS, edge_weights, exact_neighbours, reaches
from .kernel import Given, Kernel
from .settings import Settings

GRAPH_WIDTH = 0.25  # times delta; docs/readings.md has the evidence
DELTA_SAMPLE = 4000  # The mean distance among this many rows gives delta to about 1%.


@dataclass
class Geometry:
    X: Rows  # the m rows: the labeled ones, then the unlabeled ones
    settings: Settings
    meter: Meter
    exact_delta_rows: float = math.inf
    # It is shown each of k-means' assignments and of TSVM's solutions, which a run does not keep.
    observe: Callable[[object], None] = unobserved

    def distances(self) -> Floats:
        """The m x m distances, in a new matrix that the caller may overwrite."""
        D = self.settings.kernel_kind.distances(self.X, self.meter.phase(0.1))
        if "delta" not in vars(self):  # It costs little now, and a second pass later.
            self.delta = default_width(D)
        return D

    @cached_property
    def D(self) -> Floats:
        """The m x m distances, to keep."""
        return self.distances()

    @cached_property
    def delta(self) -> float:
        """The mean distance between two rows."""
        if self._kernel_is_given:
            return default_width(self.settings.kernel_kind.distances(self.X, self.meter.phase(0.1)))
        if self.X.shape[0] <= self.exact_delta_rows:
            return default_width_of_rows(self.X)
        sample = draw_rows(self.X.shape[0], DELTA_SAMPLE, self.settings.seed)
        return default_width_of_rows(self.X[sample])

    @cached_property
    def kernel(self) -> Kernel:
        return replace(self.settings.kernel_kind, width=self.settings.width or self.delta)

    @cached_property
    def K(self) -> Floats:
        """The m x m kernel matrix. Every machine is trained on it, so it is read-only."""
        return self._kernel_over(self.distances())

    @cached_property
    def tree(self) -> Dendrogram:
        """The dendrogram of single linkage. Its distances then become K, unless there is one."""
        D = self.distances()
        tree = spanning_dendrogram(D, self.meter.phase(0.05))
        if "K" not in vars(self):
            self.K = self._kernel_over(D)
        return tree

    @cached_property
    def clusters(self) -> Ints:
        """The k-means cluster of each row."""
        rows = self.settings.kernel_kind.coordinates(self.X)
        k, seed = self.settings.k, self.settings.seed
        return best_clustering(rows, k, seed, restarts=1, observe=self.observe).clusters

    @property
    def graph_width(self) -> float:
        return self.settings.graph_width or GRAPH_WIDTH * self.delta

    def graph(self) -> Floats:
        """Gaussian weights W between all rows, in a matrix that is the caller's own."""
        D = self.distances()
        return gaussian(D, self.graph_width, out=D)

    def neighbour_graph(self) -> tuple[Floats, float]:
        """Weights W between each row and its nearest, and the width of a typical row's weights."""
        W, m = self.distances(), self.X.shape[0]
        # Keep every tie among 2,000 rows. Among more, keep about as many edges in all.
        edges = exact_neighbours(W, NEIGHBOURS, ties=max(2 * NEIGHBOURS, 2000**2 // m))
        reach = reaches(edges, m)
        weights = edge_weights(edges.length, reach[edges.start], self.delta)
        W.fill(0)
        W[edges.start, edges.end] = weights
        W[edges.end, edges.start] += weights
        typical = np.median(reach[reach > 0]) if reach.any() else GRAPH_WIDTH * self.delta
        return W, float(typical) / 2  # The width of `edge_weights` is half the reach.

    def D_to_first(self, count: int, rows: slice) -> Floats:
        """The distances from these rows to the first `count` rows, which are the labeled ones."""
        if not self._kernel_is_given:
            return euclidean(self.X[rows], self.X[:count])
        own = self.K.diagonal()
        return np.sqrt(np.maximum(0, own[rows, None] + own[:count] - 2 * self.K[rows, :count]))

    def K_to_first(self, count: int, rows: slice) -> Floats:
        """The kernel between these rows and the first `count` rows."""
        if "K" in vars(self):
            return self.K[rows, :count]
        return self.kernel.between(self.X[rows], self.X, slice(count))

    @property
    def _kernel_is_given(self) -> bool:
        """Then the rows may mean anything, and the distances come from the kernel."""
        return isinstance(self.settings.kernel_kind, Given)

    def _kernel_over(self, D: Floats) -> Floats:
        """The kernel matrix, written over the distances D."""
        K = self.kernel.matrix(self.X, D)
        K.flags.writeable = False
        return K
