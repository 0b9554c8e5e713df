"""Views of a table: the same rows, stretched so that other differences between them count most.

The plain view is the table as it is. The whitened view gives every direction the same spread. The
principal view lies between them, and is only for large tables. No label is read.
"""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Rows, blocks, dense
from ..base.progress import Progress, unreported
from ..kernels import centred
from ..scaling import origin_and_spread
from .cholesky import factor
from .components import few_columns
from .space import SMALL

# Each view's kernels, and the power of the centred Gaussian matrix that each of them is.
PLAIN = {"gaussian": 1, "cluster": 4}
WHITENED = {"whitened": 1}
PRINCIPAL = {"principal": 1, "principal-cluster": 4}
# RIDGE and DIRECTIONS were tuned on the development sets of docs/blend.md.
RIDGE = 0.1  # of a mean variance. It is added to each, so that no faint noise is magnified.
DIRECTIONS = 50  # that the principal view keeps
ROUNDING = 1e-10  # of the largest entry. Equal rows may get components that differ by less.
MOST_WHITENED_COLUMNS = 1000  # in a large table, since whitened rows are dense


@dataclass(frozen=True)
class View:
    rows: Rows
    powers: dict[str, int]


def views_of(X: Rows, rng: np.random.Generator, progress: Progress = unreported) -> list[View]:
    """The plain view comes first."""
    views = [View(X, PLAIN)]
    if can_whiten(*X.shape):
        views.append(View(whitened(X), WHITENED))
    progress(0.5)
    if X.shape[0] > SMALL:
        views.append(View(principal(X, rng), PRINCIPAL))
    progress(1)
    return views


def can_whiten(rows: int, columns: int) -> bool:
    """It takes more rows than columns to show a covariance."""
    return columns < rows and (rows <= SMALL or columns <= MOST_WHITENED_COLUMNS)


def whitened(X: Rows) -> Floats:
    """Rows in which no unit of measure matters, and columns that say the same count only once."""
    origin, spread = origin_and_spread(X, "standard")
    Z = dense(X) - origin
    Z /= spread
    covariance = factor(Z.T @ Z / len(Z) + RIDGE * np.eye(Z.shape[1]))
    for rows in blocks(len(Z), Z.shape[1], entries=2**22):
        Z[rows] = covariance.forward(Z[rows].T).T
    return Z


def principal(X: Rows, rng: np.random.Generator) -> Floats:
    """The rows' first principal components, each divided by the square root of its deviation.

    Two directions with deviations of 9 and 1 end with about 3 and 1. So one strong direction, such
    as an image's brightness, no longer decides alone which rows are neighbours.
    """
    X = centred(X, X)[0]
    unit = abs(X).max() or 1.0  # In this unit, no square underflows.
    Z = few_columns(X / unit, rng)
    Z -= Z.mean(axis=0)
    variances, directions = np.linalg.eigh(Z.T @ Z / len(Z))  # the largest come last
    variances, directions = variances[-DIRECTIONS:], directions[:, -DIRECTIONS:]
    if variances[-1] < ROUNDING**2:
        return np.zeros((len(Z), 1))
    deviations = np.sqrt(variances + RIDGE * variances.mean())
    return np.asarray(Z @ (directions / np.sqrt(deviations)))
