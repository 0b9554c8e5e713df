"""Keep a few far numbers from squeezing a column's other numbers together.

One rule: no jump between two neighbouring numbers counts for more than five times the width of the
column's middle half. A wider jump is narrowed to that, so the numbers keep their order and stay
apart. A code for "missing", such as -999, that lies alone beyond such a jump is a missing cell.
"""

from typing import TypeAlias

import numpy as np

from ...base.arrays import Floats, Mask

# A normal distribution's middle half is 1.35 deviations wide, so it never has such a jump.
WIDEST_JUMP = 5
FEWEST_CELLS = 5  # Among fewer, a far number is itself in the middle half.
# Surveys and instruments write these for "missing", with either sign: 99, 999.9, 9999 and so on.
MISSING_CODES = [10**digits - less for digits in range(2, 11) for less in (0.1, 1)]
# And these, with their own sign: negative runs of one digit, that of well logs, and 16-bit limits.
OTHER_CODES: list[float] = [-int(digit * count) for digit in "178" for count in range(1, 6)]
OTHER_CODES += [-9, -998, -999.25, -(2**15), 2**15 - 1, 2**16 - 1]
PRICES = (99, 99.9, 999, 999.9)  # In several cells, these are as likely to be meant.

# A rising function, by the points between which it is straight: their x, and their y.
Narrowing: TypeAlias = tuple[tuple[float, ...], tuple[float, ...]]


def widest_jump(numbers: Floats) -> float:
    """The widest jump that counts in full."""
    different = np.unique(numbers)
    if len(different) < 2:
        return np.inf
    # Where most cells are equal, their middle half has no width, and the different numbers tell.
    quarter = (len(different) + 2) // 4
    of_different = different[-1 - quarter] - different[quarter]
    of_cells = np.ptp(np.quantile(numbers, [0.25, 0.75]))
    # Two or three different numbers have no middle half either: then the smallest step tells.
    return WIDEST_JUMP * float(max(of_cells, of_different, np.diff(different).min()))


def is_code(values: Floats) -> Mask:
    return np.isin(abs(values), MISSING_CODES) | np.isin(values, OTHER_CODES)


def range_of_meant_codes(values: Floats) -> tuple[float, float] | None:
    """Outside this range, a code stands for a missing cell. NaN is skipped."""
    numbers = values[~np.isnan(values)]
    others = numbers[~is_code(numbers)]
    if len(numbers) < FEWEST_CELLS or len(others) == 0 or np.ptp(others) == 0:
        return None
    repeated = [price for price in PRICES if np.sum(numbers == price) > 1]
    jump, high = widest_jump(others), others.max()
    if repeated and repeated[-1] > high + jump:  # Then the codes beside that price are prices too.
        high = numbers.max()
    return float(others.min() - jump), float(high + jump)


def missing_codes(values: Floats, meant: tuple[float, float] | None) -> Mask:
    """True for a code such as -999 that lies outside the range in which it would be meant."""
    if meant is None:
        return np.full(len(values), False)
    missing = (values < meant[0]) | (values > meant[1])
    missing[missing] = is_code(values[missing])
    return missing


def narrowing_of(values: Floats) -> tuple[Narrowing | None, Mask]:
    """What narrows the wide jumps, if there are any, and the cells beyond them. NaN is skipped.

    For 1, 2, 3, 4, 100, the widest jump is 10: x = (1, 4, 100, 100) maps to y = (1, 4, 14, 14).
    """
    numbers = values[~np.isnan(values)]
    different, widest = np.unique(numbers), widest_jump(numbers)
    wide = np.flatnonzero(np.diff(different) > widest)
    if len(numbers) < FEWEST_CELLS or len(wide) == 0:
        return None, np.full(len(values), False)
    # The points are the ends of the runs of numbers between wide jumps: first, last, first, last...
    x = different[np.sort(np.r_[0, wide, wide + 1, len(different) - 1])]
    steps = np.diff(x)  # a run's width, a jump, a run's width...
    steps[1::2] = widest
    # The run with the median, x[last - 1] to x[last], stays. The others move towards it.
    last = np.searchsorted(x[1::2], np.quantile(numbers, 0.5, method="lower")) * 2 + 1
    below = x[last - 1] - np.cumsum(steps[: last - 1][::-1])[::-1]
    y = np.r_[below, x[last - 1 : last + 1], x[last] + np.cumsum(steps[last:])]
    return (tuple(x.tolist()), tuple(y.tolist())), (values < x[last - 1]) | (values > x[last])


def narrowed(values: Floats, narrowing: Narrowing) -> Floats:
    x, y = narrowing
    beyond_the_ends = values - np.clip(values, x[0], x[-1])
    return np.asarray(np.interp(values, x, y) + beyond_the_ends)
