"""Checks at the boundary. Each converts once, or raises a ValueError that names the argument."""

import inspect
import re
import warnings
from collections.abc import Callable, Collection
from functools import wraps
from numbers import Integral, Real
from typing import Any, ParamSpec, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Floats, Ints, Rows, blocks, column_names, dense, is_sparse

LARGEST_FEATURE = 1e140  # Sums of squares must not overflow.
ROUNDING = 1e-6  # as a share of the largest entry, in a matrix that was made in single precision
FINEST = 1e-15  # the rounding of 1 - x for an x near 1
P = ParamSpec("P")
T = TypeVar("T")


class ConvergenceWarning(UserWarning):
    """An iteration stopped at its cap, so its result is not final."""


class DoubtWarning(UserWarning):
    """The labels show a sign of being wrong. The message names the likely cause."""


def with_default_float_errors(function: Callable[P, T]) -> Callable[P, T]:
    """Run in NumPy's default error state, in which a weight may quietly underflow to 0."""

    @wraps(function)
    def in_default_state(*args: P.args, **kwargs: P.kwargs) -> T:
        with np.errstate(all="warn", under="ignore"):
            return function(*args, **kwargs)

    return in_default_state


def warn(message: str, category: type[Warning]) -> None:
    """Warn at the caller's own line, however deep in this package the cause was found."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("s3vm_ref."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def unmasked(values: Any) -> Any:
    """A masked array with NaN, or else None, in each masked cell. Anything else stays as it is."""
    if isinstance(values, list | tuple) and any(map(np.ma.isMaskedArray, values)):
        values = np.ma.stack(values)
    if not np.ma.is_masked(values):
        return values
    if values.dtype.kind in "fiub":
        return values.astype(np.result_type(values.dtype, np.float32)).filled(np.nan)
    return np.where(values.mask, None, values.data)


def check_no_times(name: str, values: Any) -> None:
    """NumPy would turn dates into numbers without a word, in a unit that depends on their type."""
    if hasattr(values, "dtype") and not column_names(values):
        types = [values.dtype]
    elif hasattr(type(values), "column_names"):  # an Arrow table
        types = values.schema.types
    else:
        types = list(getattr(values, "dtypes", ()))
    if any(re.match("(?i)date|time|duration", str(kind)) for kind in types):
        raise ValueError(f"{name} must hold real numbers, but has dates or times: convert those")


def as_floats(name: str, values: ArrayLike, ndim: int) -> Floats:
    check_no_times(name, values)
    try:
        if np.iscomplexobj(values):
            raise TypeError("they are complex")
        array = np.asarray(unmasked(values), dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be an array of real numbers: {error}") from None
    if array.ndim != ndim:
        raise ValueError(f"{name} must have {ndim} dimension(s), but its shape is {array.shape}")
    return array


def as_rows(name: str, X: Rows) -> Rows:
    """A finite float64 matrix with a row for each instance; sparse input stays sparse."""
    if is_sparse(X):
        X = X.tocsr().astype(np.float64)
        entries = X.tocoo()
        bad = np.column_stack([entries.row, entries.col])[~(abs(entries.data) < LARGEST_FEATURE)]
    else:
        X = as_floats(name, X, 2)
        bad = np.empty((0, 2), int)
        # The extremes show a fault without a copy of X. NaN fails any comparison.
        if not -LARGEST_FEATURE < X.min(initial=0) <= X.max(initial=0) < LARGEST_FEATURE:
            bad = np.argwhere(~(abs(X) < LARGEST_FEATURE))
    if len(bad):
        i, j = bad[0]
        raise ValueError(
            f"{name} holds {X[i, j]} at row {i}, column {j}: "
            f"features must be finite and below {LARGEST_FEATURE:g} in size"
        )
    if X.shape[1] == 0:
        raise ValueError(f"{name} has no columns")
    return X


def as_signs(name: str, y: ArrayLike, length: int | None = None) -> Ints:
    values = as_floats(name, y, 1)
    if length is not None and len(values) != length:
        raise ValueError(f"{name} must have {length} entries, but it has {len(values)}")
    wrong = np.flatnonzero(abs(values) != 1)
    if len(wrong):
        i = wrong[0]
        raise ValueError(f"{name} must hold only -1 and +1, but entry {i} is {values[i]:g}")
    return values.astype(np.int64)


def as_both_signs(name: str, y: ArrayLike) -> Ints:
    signs = as_signs(name, y)
    if not (np.any(signs > 0) and np.any(signs < 0)):
        raise ValueError(f"{name} must hold both classes, -1 and +1")
    return signs


def as_classes(name: str, y: ArrayLike) -> tuple[Array, Ints]:
    """The distinct labels in sort order, and the position of each row's label among them."""
    y = unmasked(y)
    given = np.asarray(y, dtype=object)  # NumPy would turn [1, "a"] or ["a", nan] into text.
    if given.ndim != 1:
        raise ValueError(f"{name} must have 1 dimension, but its shape is {given.shape}")
    is_text_array = isinstance(y, np.ndarray) and y.dtype.kind == "U"  # There NaN is "nan".
    for i, label in enumerate(given):
        is_nan = str(label) == "nan" and (is_text_array or not isinstance(label, str))
        if label is None or is_nan:
            raise ValueError(f"{name} has no label at row {i}: pass that row as an unlabeled one")
    try:
        sorted(set(given))  # This fails if the labels cannot be compared.
    except TypeError as error:
        raise ValueError(f"{name} must hold labels of one kind, none missing: {error}") from None
    return np.unique(np.asarray(y), return_inverse=True)


def as_square(name: str, M: ArrayLike) -> Floats:
    matrix = as_floats(name, dense(M) if is_sparse(M) else M, 2)
    if matrix.shape[0] != matrix.shape[1] or matrix.size == 0:
        raise ValueError(f"{name} must be square and not empty, but its shape is {matrix.shape}")
    return matrix


def as_labeled_kernel(K: ArrayLike, y: ArrayLike) -> tuple[Floats, Ints]:
    K, y = as_square("K", K), as_both_signs("y", y)
    if len(y) > len(K):
        raise ValueError(f"y has {len(y)} labels, but K has only {len(K)} rows")
    return K, y


def as_symmetric(name: str, M: ArrayLike, *, signed: bool = False) -> Floats:
    """A finite symmetric matrix, without a negative entry unless it is `signed`."""
    matrix = as_square(name, M)
    low, high = matrix.min(), matrix.max()
    negative_by_rounding = np.isfinite(high) and -max(ROUNDING * high, FINEST) <= low < 0
    if negative_by_rounding and not signed:
        matrix, low = matrix.clip(min=0), 0
    if not np.isfinite([low, high]).all() or (low < 0 and not signed):
        least_allowed = -np.inf if signed else 0
        i, j = np.argwhere(~np.isfinite(matrix) | (matrix < least_allowed))[0]
        cause = "negative" if np.isfinite(matrix[i, j]) else "not finite"
        raise ValueError(f"{name}[{i}, {j}] = {matrix[i, j]:g} is {cause}")
    _check_symmetry(name, matrix, largest=max(high, -low))
    return matrix


def as_distances(name: str, D: ArrayLike) -> Floats:
    if is_sparse(D):
        raise ValueError(
            f"{name} must be dense: the entries that it leaves out are no distances of 0"
        )
    matrix = as_symmetric(name, D)
    i = int(matrix.diagonal().argmax())
    # A distance is a root, and so is its rounding.
    if matrix[i, i] > np.sqrt(ROUNDING) * matrix.max() + FINEST:
        raise ValueError(
            f"{name}[{i}, {i}] = {matrix[i, i]:g}, but a row's distance to itself is 0: "
            "if these are similarities, turn them into distances, as 1 - similarity does"
        )
    return matrix


def _check_symmetry(name: str, M: Floats, largest: float) -> None:
    # For a symmetric M, M v = v M. That is far faster to test than to read M's transpose.
    v = np.random.default_rng(0).uniform(1, 2, len(M))
    if abs(M @ v - v @ M).max() <= 1e-9 * largest:
        return
    for rows in blocks(*M.shape):  # Look for an entry that differs by more than rounding.
        unequal = np.argwhere(abs(M[rows] - M.T[rows]) > max(ROUNDING * largest, FINEST))
        if len(unequal):
            i, j = unequal[0] + (rows.start, 0)
            raise ValueError(
                f"{name} is not symmetric: {name}[{i}, {j}] = {M[i, j]:g} "
                f"but {name}[{j}, {i}] = {M[j, i]:g}"
            )


def check_positive(name: str, value: object) -> None:
    if not (isinstance(value, Real) and 0 < float(value) < np.inf):
        raise ValueError(f"{name} must be a positive, finite number, not {value!r}")


def check_range(name: str, value: object, low: float, high: float = np.inf) -> None:
    if not (isinstance(value, Real) and low <= float(value) <= high and float(value) < np.inf):
        bounds = f"between {low:g} and {high:g}" if high < np.inf else f"of at least {low:g}"
        raise ValueError(f"{name} must be a finite number {bounds}, not {value!r}")


def check_count(name: str, value: object, least: int = 1) -> None:
    if not (isinstance(value, Integral) and int(value) >= least):
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
