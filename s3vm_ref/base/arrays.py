"""Array types, and the small conventions that every algorithm shares."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Mask: TypeAlias = NDArray[np.bool_]
# An array, or a SciPy sparse matrix, which is used through its methods and never imported.
Rows: TypeAlias = Any


def sign(scores: Floats) -> Ints:
    """The label of each score. A score of exactly 0 predicts +1."""
    return np.where(scores >= 0, 1, -1)


def exact(value: float | Fraction) -> Fraction:
    """The fraction that a float stands for, so that 0.07 * 100 is 7 and not just above it."""
    # A float has 16 digits, which tell any two fractions with denominators of 8 digits apart.
    simple = Fraction(float(value)).limit_denominator(10**8)
    return simple if float(simple) == float(value) else Fraction(float(value))


def blocks(rows: int, columns: int, entries: int = 2**16) -> Iterator[slice]:
    """Slices of rows that fit in the cache: no temporary is ever as large as an m x m matrix."""
    height = max(1, entries // max(1, columns))
    return (slice(first, first + height) for first in range(0, rows, height))


def draw_rows(m: int, count: int, seed: int) -> Ints:
    """The numbers of `count` of m rows, in order. One more row changes at most one of them."""
    lots = np.random.default_rng(seed).random(m)
    return np.sort(np.argsort(lots)[:count])


def subtract_rows(vector: Floats, M: Floats, rows: Ints, weights: Floats) -> None:
    """vector -= weights @ M[rows], without a copy of all those rows."""
    for part in blocks(len(rows), len(vector)):
        vector -= weights[part] @ M[rows[part]]


def is_sparse(X: Rows) -> bool:
    return hasattr(X, "tocsr")


def dense(X: Rows) -> Floats:
    return np.asarray(X.toarray() if is_sparse(X) else X)


def stack(top: Rows, bottom: Rows) -> Rows:
    """One matrix above the other; sparse if either is."""
    if not (is_sparse(top) or is_sparse(bottom)):
        return np.vstack([top, bottom])
    csr = type(top if is_sparse(top) else bottom)  # SciPy's class, without importing SciPy
    top, bottom = csr(top), csr(bottom)
    data, columns = np.append(top.data, bottom.data), np.append(top.indices, bottom.indices)
    # Where each row begins in `data`: those of the bottom come after all of the top's values.
    starts = np.append(top.indptr, top.indptr[-1] + bottom.indptr[1:])
    return csr((data, columns, starts), shape=(len(starts) - 1, top.shape[1]))


def column_names(X: Rows) -> tuple[str, ...]:
    """Those of a DataFrame or an Arrow table. An array has none."""
    # Arrow's `columns` holds the cells. Ask the type: a DataFrame's columns are its attributes too.
    names = X.column_names if hasattr(type(X), "column_names") else getattr(X, "columns", ())
    return tuple(map(str, names))


def renumbered(values: Array) -> Ints:
    """The same order in the numbers 0, 1, 2 and so on: 7, 3, 7 becomes 1, 0, 1."""
    return np.unique(values, return_inverse=True)[1]
