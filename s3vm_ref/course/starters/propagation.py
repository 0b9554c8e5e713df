"""Label propagation (chapter 5).

W holds the symmetric edge weights between m = l + u rows, of which the first l are labeled. F has
a row of scores for each row, and a column for each class. Its labeled part F_l is given, and its
unlabeled part F_u is wanted. W_ul is the block of W with unlabeled rows and labeled columns.

    Laplacian    Lambda = diag(the row sums of W) - W
    equation 1   Lambda_uu F_u = W_ul F_l

A row to which no chain of edges leads from a labeled row would make Lambda_uu singular. Leave such
rows out of the equation, and give them scores of 0.
"""

import numpy as np


def propagate(W: np.ndarray, y: np.ndarray) -> np.ndarray:
    """F_u, for l labeled rows whose classes y count from 0."""
    return harmonic(W, F_l=np.eye(y.max() + 1)[y])


def harmonic(W: np.ndarray, F_l: np.ndarray) -> np.ndarray:
    """F_u, with u rows. np.linalg.solve solves, and W[np.ix_(rows, columns)] is a block of W."""
    raise NotImplementedError("write harmonic")


def reached_rows(W: np.ndarray, l: int) -> np.ndarray:
    """The unlabeled rows to which a chain of weights above 0 leads from a labeled row.

    Give their numbers among all m rows, so that each is l or more.
    """
    raise NotImplementedError("write reached_rows")
