"""Everything that the methods need and that does not depend on a label."""

from collections.abc import Collection
from dataclasses import dataclass

from .arrays import Floats, Ints, Rows
from .kernels import centred, distances, gaussian_kernel, linear_kernel, mean_distance
from .settings import Settings
from .structure.dendrogram import Dendrogram
from .structure.linkage import single_linkage
from .structure.lloyd import kmeans

GRAPH_WIDTH = 0.25  # times delta


@dataclass(frozen=True)
class Geometry:
    K: Floats
    width: float  # of the Gaussian kernel
    tree: Dendrogram | None
    clusters: Ints | None
    W: Floats | None


def measure(X: Rows, needs: Collection[str | None], settings: Settings) -> Geometry:
    """One distance matrix gives the dendrogram and the graph, and then becomes the kernel."""
    clusters = None
    if "clusters" in needs:
        clusters = kmeans(X, settings.k, seed=settings.seed, restarts=1).clusters
    D = distances(X)
    delta = default_width(D)
    tree = single_linkage(D) if "tree" in needs else None
    graph_width = settings.graph_width or GRAPH_WIDTH * delta
    W = gaussian_kernel(D, graph_width) if "graph" in needs else None
    width = settings.width or delta
    if settings.kernel == "gaussian":
        return Geometry(gaussian_kernel(D, width, out=D), width, tree, clusters, W)
    del D
    return Geometry(kernel_between(X, X, "linear", width), width, tree, clusters, W)


def kernel_between(X: Rows, Z: Rows, kernel: str, width: float) -> Floats:
    """The kernel values of the rows X against the training rows Z."""
    if kernel == "gaussian":
        D = distances(X, Z)
        return gaussian_kernel(D, width, out=D)
    # The bias absorbs a shift of the rows, and near the origin the products keep more digits.
    return linear_kernel(*centred(X, Z))


def default_width(D: Floats) -> float:
    return mean_distance(D) or 1.0  # If all rows are the same, so are all widths.
