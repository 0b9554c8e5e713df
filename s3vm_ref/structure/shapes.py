"""Six kernels that the unlabeled rows help to shape. Each is a guess at what makes rows alike.

No label is read. Of each m x m kernel, only the columns of the first l rows are made. Each kernel
overwrites the distances that it is given, so one m x m matrix at a time is enough.
"""

import numpy as np

from ..base.arrays import Floats, Rows, blocks, dense
from ..base.distances import default_width, euclidean
from ..base.kernels import gaussian
from ..base.progress import Progress, unreported
from ..base.scaling import origin_and_spread
from .cholesky import factor

NEIGHBOURS = 10
LEAK = 0.002  # A walk on the graph lasts about 1 / LEAK steps.
RIDGE = 0.1  # Whitening stretches no direction by more than 1 / sqrt(RIDGE).
SAME = 1e-6  # Distances that differ by a smaller share are tied, whatever rounding says.


def plain_shapes(D: Floats, l: int, progress: Progress = unreported) -> dict[str, Floats]:
    """Two kernels of the distances D, each alone and mixed with the graph's."""
    smooth, cluster = gaussian_powers(D.copy(), l, (1, 4))
    progress(0.4)
    graph = graph_kernel(D.copy(), l)
    progress(1.0)
    return {
        "gaussian": smooth,
        "gaussian+graph": (smooth + graph) / 2,
        "cluster": cluster,
        "cluster+graph": (cluster + graph) / 2,
    }


def whitened_shapes(X: Rows, l: int, progress: Progress = unreported) -> dict[str, Floats]:
    """A kernel of Mahalanobis distances, alone and mixed with their graph's."""
    m, columns = X.shape
    if m <= columns:  # Too few rows to show the covariance.
        return {}
    Z = whitened(X)
    (smooth,) = gaussian_powers(euclidean(Z, Z), l, (1,))
    progress(0.4)
    graph = graph_kernel(euclidean(Z, Z), l)
    progress(1.0)
    return {"whitened": smooth, "whitened+graph": (smooth + graph) / 2}


def gaussian_powers(D: Floats, l: int, powers: tuple[int, ...]) -> list[Floats]:
    """Powers of the centred Gaussian matrix. In a high one, the main directions drown the rest."""
    K = gaussian(D, default_width(D), out=D)
    means = K.mean(axis=0)
    K -= means
    K -= means[:, None] - means.mean()
    columns = {1: K[:, :l]}
    for power in range(1, max(powers)):
        columns[power + 1] = K @ columns[power]
    return [_unit_size(columns[power]) for power in powers]


def graph_kernel(D: Floats, l: int) -> Floats:
    """S (L + LEAK I)^-2 S, centred: rows are alike if a walk often leads from one to the other.

    L = I - S W S is the normalised Laplacian, and S holds degree^-1/2.
    """
    A = neighbour_weights(D)
    S = A.sum(axis=1, keepdims=True) ** -0.5
    A *= -S
    A *= S.T
    np.fill_diagonal(A, 1 + LEAK)
    solve = factor(A).solve
    columns = S * solve(solve(S * (np.eye(len(A), l) - 1 / len(A))))
    return _unit_size(columns - columns.mean(axis=0))


def neighbour_weights(D: Floats) -> Floats:
    """A row gives exp(-4 d^2 / r^2) to each row as near as its tenth neighbour, at r.

    All rows at that distance count, so their order does not. An edge is the mean of its two ends.
    """
    m, k = len(D), min(NEIGHBOURS, len(D) - 1)
    r = np.concatenate([np.partition(D[rows], k, axis=1)[:, k].copy() for rows in blocks(m, m)])
    r = r.clip(min=SAME * default_width(D))  # A row may have ten copies.
    for rows in blocks(m, m):
        D[rows] = (_weight(D[rows] / r[rows, None]) + _weight(D[rows] / r)) / 2
    np.fill_diagonal(D, 0)
    return D


def whitened(X: Rows) -> Floats:
    """Rows in which no unit of measure matters, and columns that say the same count only once."""
    origin, spread = origin_and_spread(dense(X), "standard")
    Z = (dense(X) - origin) / spread
    return factor(Z.T @ Z / len(Z) + RIDGE * np.eye(Z.shape[1])).forward(Z.T).T


def _weight(ratio: Floats) -> Floats:
    near, weight = ratio <= 1 + SAME, np.zeros(ratio.shape)
    weight[near] = np.exp(-4 * ratio[near] ** 2)
    return weight


def _unit_size(columns: Floats) -> Floats:
    """Scaled so that k(x, x) is 1 on average over the labeled rows, unless all rows are equal."""
    return columns / (float(columns.diagonal().mean()) or 1.0)
