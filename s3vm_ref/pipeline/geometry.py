"""What the methods read from the rows, without any label. Each part is made when first asked for.

One m x m matrix is enough, because the kernel or the graph is written over the distances. So a
method asks for the dendrogram before it trains a machine, or else the distances are made again.
"""

from dataclasses import dataclass, replace
from functools import cached_property

from ..base.arrays import Floats, Ints, Rows
from ..base.distances import default_width
from ..base.kernels import gaussian
from ..base.progress import Meter
from ..structure.dendrogram import Dendrogram
from ..structure.linkage import spanning_dendrogram
from ..structure.lloyd import best_clustering
from .kernel import Kernel, make_kernel
from .settings import Settings

GRAPH_WIDTH = 0.25  # times delta


@dataclass
class Geometry:
    X: Rows  # the labeled rows, then the unlabeled ones
    settings: Settings
    meter: Meter

    @property
    def _kind(self) -> Kernel:
        """The kernel, before the distances have given it its width."""
        return make_kernel(self.settings.kernel, self.settings.degree)

    @cached_property
    def D(self) -> Floats:
        return self._kind.distances(self.X, self.meter.phase(0.1))

    def take_distances(self) -> Floats:
        """D, for the caller to overwrite."""
        D = self.D
        del self.D
        return D

    @cached_property
    def delta(self) -> float:
        return default_width(self.D)

    @cached_property
    def kernel(self) -> Kernel:
        return replace(self._kind, width=self.settings.width or self.delta)

    @cached_property
    def K(self) -> Floats:
        return self.kernel.matrix(self.X, self.take_distances())

    def K_columns(self, count: int) -> Floats:
        """The first columns of K. A few are made on their own, which leaves D as it is."""
        if "K" in vars(self) or 10 * count > self.X.shape[0]:
            return self.K[:, :count]
        return self.kernel.between(self.X, self.X, slice(count))

    @cached_property
    def tree(self) -> Dendrogram:
        return spanning_dendrogram(self.D, self.meter.phase(0.05))

    @cached_property
    def clusters(self) -> Ints:
        rows = self._kind.coordinates(self.X)
        return best_clustering(rows, self.settings.k, self.settings.seed, restarts=1).clusters

    @property
    def graph_width(self) -> float:
        return self.settings.graph_width or GRAPH_WIDTH * self.delta

    def graph(self) -> Floats:
        """Gaussian weights W between all rows, for the caller to overwrite."""
        width, D = self.graph_width, self.take_distances()
        return gaussian(D, width, out=D)
