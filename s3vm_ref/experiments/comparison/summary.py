"""The figures of one data set, or of all, from those of its splits."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy import stats

from ...base.arrays import Floats
from .measuring import Measured, Pair

SHORTEST_TIME = 1e-6  # seconds. A clock may show 0, which has no logarithm.


class Range(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Summary:
    """Each ratio is the candidate's over the reference's. What cannot be known is NaN."""

    name: str
    time_ratio: Range  # the geometric mean, and the quartiles of the splits
    agreement: Range  # the share of the counted rows with equal labels, and its 95% interval
    counted: int  # all unlabeled rows; for a guarded method, those where a side leaves the SVM
    accuracy_difference: Range  # in points, with its paired 95% interval
    objective_ratio: Range  # the geometric mean, with its 95% interval
    above_optimum: Pair  # each side's TSVM objective over the optimum, on small problems
    measured: tuple[Measured, ...] = field(repr=False)  # each split


def summarise(name: str, measured: Sequence[Measured], optima: Sequence[Pair]) -> Summary:
    seconds = np.maximum([split.seconds for split in measured], SHORTEST_TIME)
    log_times = np.log(seconds[:, 0] / seconds[:, 1])
    accuracy = np.array([split.accuracy for split in measured])
    objective = np.array([split.objective for split in measured])
    log_objectives = np.log(objective[:, 0] / objective[:, 1])
    counted = [split.counted for split in measured]
    return Summary(
        name,
        time_ratio=Range(
            *np.exp([log_times.mean(), *np.quantile(log_times, [0.25, 0.75])]).tolist()
        ),
        agreement=pooled_share([split.equal for split in measured], counted),
        counted=sum(counted),
        accuracy_difference=_mean(accuracy[:, 0] - accuracy[:, 1]),
        objective_ratio=Range(*np.exp(_mean(log_objectives)).tolist()),
        above_optimum=Pair(*map(_geometric_mean_of_known, np.transpose(optima))),
        measured=tuple(measured),
    )


def pooled_share(parts: Sequence[float], wholes: Sequence[float]) -> Range:
    """The sum of the splits' parts over that of their wholes. Fewer than three give no interval.

    The rows of one split are not independent, so the interval treats each split as one draw.
    """
    counts = np.array([pair for pair in zip(parts, wholes) if pair[1] > 0])
    if len(counts) == 0:
        return Range(np.nan, np.nan, np.nan)
    part, whole = counts.T
    share = float(part.sum() / whole.sum())
    if len(counts) < 3:
        return Range(share, np.nan, np.nan)
    # A value for each split, whose mean is the share, and whose spread gives the ratio's error.
    _, low, high = _mean(share + (part - share * whole) / whole.mean())
    return Range(share, max(low, 0), min(high, 1))


def _mean(values: Floats) -> Range:
    """The mean of the known values, with Student's 95% interval. NaN for fewer than two."""
    values = values[~np.isnan(values)]
    if len(values) < 2:
        return Range(np.nan, np.nan, np.nan)
    mean, error = float(values.mean()), values.std(ddof=1) / np.sqrt(len(values))
    margin = float(stats.t.ppf(0.975, len(values) - 1) * error)
    return Range(mean, mean - margin, mean + margin)


def _geometric_mean_of_known(ratios: Floats) -> float:
    known = ratios[~np.isnan(ratios)]
    return float(stats.gmean(known)) if len(known) else np.nan
