"""Put columns on a common scale, since distances add them up. `transduce` never does this."""

import numpy as np

from .arrays import Floats, Rows, dense, is_sparse
from .validation import as_rows, check_choice, with_default_float_errors

SCALINGS = ("minmax", "standard", "none")

# What makes a stray. docs/files.md says how often real columns have one.
WIDE_GAP = 5  # in ranges of the other numbers, which a stray would squeeze into a sixth
MOST_STRAYS = 0.25  # as a share of the cells, on each side
STRAY_VALUES = 5  # They have at most so many different values, or one for every 100 cells.
FEWEST_CELLS = 8  # Fewer say too little about their range.
# Surveys and instruments write these for "missing", with either sign: 99, 998, 9999.9 and the like.
MISSING_CODES = [10**digits - less for digits in range(2, 11) for less in (0.01, 0.1, 1, 2, 3)]
FEWEST_BESIDE_CODES = 4  # A code is suspect in itself, so fewer other cells will do.


@with_default_float_errors
def scale_columns(X: Rows, how: str) -> Rows:
    """Give each column the range [0, 1] ("minmax"), or mean 0 and deviation 1 ("standard").

    Sparse columns are stretched but not shifted, which gives the same distances.
    """
    check_choice("how", how, SCALINGS)
    X = as_rows("X", X)
    if how == "none":
        return X
    origin, spread = origin_and_spread(X, how)
    return X.multiply(1 / spread).tocsr() if is_sparse(X) else (X - origin) / spread


def origin_and_spread(X: Rows, how: str) -> tuple[Floats, Floats]:
    """What to subtract from each column, and what then to divide it by."""
    if how == "none":
        return np.zeros(X.shape[1]), np.ones(X.shape[1])
    low, high = dense(X.min(axis=0)).ravel(), dense(X.max(axis=0)).ravel()
    mean = np.asarray(X.mean(axis=0)).ravel()
    if how == "minmax":
        origin, spread = low, high - low
    else:
        # In units of a power of two near each column's size, squares neither vanish nor round anew.
        unit = np.ldexp(1.0, np.frexp(np.maximum(-low, high))[1].clip(min=-1000))
        if is_sparse(X):
            squares = np.asarray(X.multiply(1 / unit).power(2).mean(axis=0)).ravel()
            origin, spread = mean, unit * np.sqrt(abs(squares - (mean / unit) ** 2))
        else:
            origin, spread = mean, unit * (X / unit).std(axis=0)
    return origin, np.where((high > low) & (spread > 0), spread, 1)


def ordinary_range(values: Floats) -> tuple[float, float]:
    """The least and the greatest of a column's numbers that are not strays. NaN is skipped.

    Strays are a few cells beyond a gap that is many times as wide as the range of all the others,
    such as a 9999 among heights. The long tail of incomes or counts has no such gap. Beyond that
    gap, a usual code for "missing" is a stray however many cells have it.
    """
    ordered = np.sort(values[~np.isnan(values)])
    is_code = np.isin(abs(ordered), MISSING_CODES)
    if is_code.any() and np.sum(~is_code) >= FEWEST_BESIDE_CODES:
        low, high = _range_before_gaps(ordered[~is_code])
        is_far = np.maximum(low - ordered, ordered - high) > WIDE_GAP * (high - low)
        if high > low:
            ordered = ordered[~(is_code & is_far)]
    return _range_before_gaps(ordered)


def _range_before_gaps(ordered: Floats) -> tuple[float, float]:
    # In a column that is mostly 0, "few" is measured against the cells that are not.
    varying = np.count_nonzero(ordered != ordered[len(ordered) // 2])
    if varying < FEWEST_CELLS:
        return float(ordered[0]), float(ordered[-1])
    most = int(MOST_STRAYS * varying)
    high = _last_before_gap(ordered, most, start=ordered[most])
    low = -_last_before_gap(-ordered[::-1], most, start=-high)
    return low, _last_before_gap(ordered, most, start=low)


def _last_before_gap(ordered: Floats, most: int, start: float) -> float:
    """Among the greatest `most` numbers, where a wide gap ends the range that begins at `start`."""
    tail = np.unique(ordered[-most - 1 :])
    # Codes and slips have few different values. Many would be a cluster, and perhaps a class.
    few = max(STRAY_VALUES, len(ordered) // 100)
    tail = tail[-few - 1 :]
    before, after = tail[:-1], tail[1:]
    is_wide = (after - before > WIDE_GAP * (before - start)) & (before > start)
    # Strays will all count as one number. That must not merge common ones, as doses 100 and 200.
    are_alike = ordered[-few - 1] - after < (after - before) / 2
    gaps = np.flatnonzero(is_wide & are_alike)
    return float(before[gaps[0]] if len(gaps) else tail[-1])
