"""What the methods read from the rows, without any label. Each part is made when first asked for.

Reading one part never changes another. To get by with one m x m matrix all the same, the geometry
keeps a spare matrix of distances that no method sees. It reads delta and the dendrogram from that,
and then turns it into the first of `D`, `K` and `graph()` that a method asks for.
"""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..base.arrays import Floats, Ints, Rows
from ..base.distances import default_width, default_width_of_rows, euclidean
from ..base.kernels import gaussian
from ..base.progress import Meter
from ..structure.dendrogram import Dendrogram
from ..structure.linkage import spanning_dendrogram
from ..structure.lloyd import best_clustering
from ..structure.neighbours import NEIGHBOURS, edge_weights, exact_neighbours, most_ties, reaches
from .kernel import Given, Kernel
from .settings import Settings

GRAPH_WIDTH = 0.25  # times delta; docs/readings.md has the evidence
# Up to here a matrix takes 128 MB at most. The mean over this many rows gives delta to about 1%.
FEW_ROWS = 4000


@dataclass
class Geometry:
    X: Rows  # the m rows: the labeled ones, then the unlabeled ones
    settings: Settings
    meter: Meter
    most_in_matrix: float = math.inf  # Among more rows, distances are measured a block at a time.
    most_for_delta: float = math.inf  # Among more rows, delta is the mean over FEW_ROWS of them.
    _spare: Floats | None = field(default=None, init=False, repr=False)

    @cached_property
    def D(self) -> Floats:
        """The m x m distances."""
        return self.take_distances()

    @cached_property
    def delta(self) -> float:
        """The mean distance between two rows."""
        if self._has_all_pairs:
            return default_width(self._distances())
        if self.X.shape[0] <= self.most_for_delta:
            return default_width_of_rows(self.X)
        rng = np.random.default_rng(self.settings.seed)
        drawn = self.X[rng.choice(self.X.shape[0], FEW_ROWS, replace=False)]
        return default_width_of_rows(drawn)

    @cached_property
    def kernel(self) -> Kernel:
        return replace(self.settings.kernel_kind, width=self.settings.width or self.delta)

    @cached_property
    def K(self) -> Floats:
        """The m x m kernel matrix. Every machine is trained on it, so it is read-only."""
        K = self.kernel.matrix(self.X, self.take_distances())
        K.flags.writeable = False
        return K

    @cached_property
    def tree(self) -> Dendrogram:
        """The dendrogram of single linkage."""
        return spanning_dendrogram(self._distances(), self.meter.phase(0.05))

    @cached_property
    def clusters(self) -> Ints:
        """The k-means cluster of each row."""
        rows = self.settings.kernel_kind.coordinates(self.X)
        return best_clustering(rows, self.settings.k, self.settings.seed, restarts=1).clusters

    @property
    def graph_width(self) -> float:
        return self.settings.graph_width or GRAPH_WIDTH * self.delta

    def graph(self) -> Floats:
        """Gaussian weights W between all rows, in a matrix that is the caller's own."""
        width, D = self.graph_width, self.take_distances()
        return gaussian(D, width, out=D)

    def neighbour_graph(self) -> tuple[Floats, float]:
        """Weights W between each row and its nearest, and the width of a typical row's weights."""
        W, m = self.take_distances(), self.X.shape[0]
        edges = exact_neighbours(W, NEIGHBOURS, most_ties(m))
        reach = reaches(edges, m)
        weights = edge_weights(edges.length, reach[edges.start], self.delta)
        W.fill(0)
        W[edges.start, edges.end] = weights
        W[edges.end, edges.start] += weights
        typical = np.median(reach[reach > 0]) if reach.any() else GRAPH_WIDTH * self.delta
        return W, float(typical) / 2

    def take_distances(self) -> Floats:
        """The m x m distances, in a matrix that is the caller's own."""
        _ = self.delta  # Later it would cost a second matrix.
        D = self._distances()
        self._spare = None
        return D

    def D_to_first(self, count: int, rows: slice) -> Floats:
        """The distances from these rows to the first `count` rows, which are the labeled ones."""
        if self._has_all_pairs:
            return self._distances()[rows, :count].copy()
        return euclidean(self.X[rows], self.X[:count])

    def K_to_first(self, count: int, rows: slice) -> Floats:
        """The kernel between these rows and the first `count` rows."""
        # Past a tenth of the columns, a matrix beside the spare one would be noticed in memory.
        many_columns = self._has_all_pairs and 10 * count > self.X.shape[0]
        if "K" in vars(self) or many_columns:
            return self.K[rows, :count]
        return self.kernel.between(self.X[rows], self.X, slice(count))

    @property
    def _has_all_pairs(self) -> bool:
        """A kernel of the caller's own is checked, and gives its distances, only as a whole."""
        is_given = isinstance(self.settings.kernel_kind, Given)
        return is_given or self.X.shape[0] <= self.most_in_matrix

    def _distances(self) -> Floats:
        if self._spare is None:
            self._spare = self.settings.kernel_kind.distances(self.X, self.meter.phase(0.1))
        return self._spare
