"""The S3VM's global optimum. It bounds what TSVM can reach."""

import time

import numpy as np
from numpy.typing import ArrayLike

from ..base.progress import Progress, unreported
from ..base.validation import (
    as_both_signs,
    as_square,
    check_count,
    check_positive,
    check_range,
    with_default_float_errors,
)
from ..svm.optimum.search import BranchAndBound, Optimum
from ..svm.solvers import SAMPLE, check_kernel


@with_default_float_errors
def exact_s3vm(
    K: ArrayLike,
    y: ArrayLike,
    C: float,
    C_positive: float,
    C_negative: float,
    positives: int,
    *,
    time_limit: float | None = None,
    progress: Progress = unreported,
) -> Optimum:
    """The best solution among all that assign +1 to `positives` of the unlabeled rows.

    The arguments are those of the `tsvm` check. The labels are in `.y`, the objective in `.primal`.
    The time can grow exponentially with the rows. After `time_limit` seconds the search stops, with
    the best labels so far and a `.lower_bound`; it always finishes TSVM first. `progress` gets
    that bound as a share of the best objective.
    """
    began = time.monotonic()
    K, y = as_square("K", K), as_both_signs("y", y)
    if len(y) > len(K):
        raise ValueError(f"y labels {len(y)} rows, but K has only {len(K)}")
    for name, cost in {"C": C, "C_positive": C_positive, "C_negative": C_negative}.items():
        check_positive(name, cost)
    check_count("positives", positives, least=0)
    check_range("positives", positives, 0, len(K) - len(y))
    if time_limit is not None:
        check_range("time_limit", time_limit, 0)
    deadline = began + (np.inf if time_limit is None else time_limit)
    check_kernel("K", K, SAMPLE)
    search = BranchAndBound(K, y, C, C_positive, C_negative, positives)
    return search.run(lambda: time.monotonic() >= deadline, progress)
