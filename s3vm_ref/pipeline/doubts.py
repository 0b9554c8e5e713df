"""Signs that an answer is wrong, which show without the hidden labels. Each names its cause."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats, blocks
from .problem import Problem
from .result import Transduction

KERNEL = "The kernel may not suit these rows: scale the features, or change its width or C"
SHARES = "The method may rely on class shares that do not hold: give the true class shares"


def nearest_labels(problem: Problem) -> Floats:
    """For each unlabeled row and each class, the distance to its nearest labeled row."""
    l, by_class = len(problem.y), np.argsort(problem.y)
    starts = np.searchsorted(problem.y[by_class], range(len(problem.classes)))
    D = problem.geometry.D[l:]
    nearest = np.empty((len(D), len(starts)))
    for rows in blocks(len(D), l):
        nearest[rows] = np.minimum.reduceat(D[rows, by_class], starts, axis=1)
    return nearest


def doubts(problem: Problem, result: Transduction, nearest: Floats) -> Iterator[str]:
    """The most telling first."""
    u, K = len(nearest), problem.geometry.K_columns(len(problem.y))[: len(problem.y)]
    found, svm = result.scores.argmax(axis=1), problem.svm_scores.argmax(axis=1)
    if u == 0:
        return

    # No score can differ from another by much more than C times their distance in the kernel.
    if problem.settings.C * np.max(K[0, 0] + K.diagonal() - 2 * K[0]) < 1e-6:
        yield f"the kernel can hardly tell the rows apart. {KERNEL}"

    # A row is clear if one class's labels are twice as near as any other's.
    closest, runner_up = np.sort(nearest, axis=1)[:, :2].T
    clear, own = 2 * closest < runner_up, nearest.argmin(axis=1)
    strays = clear & (found != own)
    if clear.mean() >= 0.9 and strays.any():
        yield (
            f"the rows form separate groups, yet {strays.sum()} of them got another class than "
            f"their group's labels. {_cause(result, np.any(strays & (svm != own)))}"
        )

    expected = u * np.array(problem.shares, dtype=float)
    counts, svm_counts = (np.bincount(labels, minlength=len(expected)) for labels in (found, svm))
    for c in np.flatnonzero((expected >= 5) & (10 * counts < expected)):
        yield (
            f"a class that was expected in {expected[c] / u:.0%} of the rows got {counts[c]} of "
            f"{u}. {_cause(result, 10 * svm_counts[c] < expected[c])}"
        )


def _cause(result: Transduction, svm_too: bool | np.bool_) -> str:
    if result.propagation:
        return "Wide graphs favour one class: use class mass normalisation, or a narrower graph"
    return KERNEL if svm_too else SHARES
