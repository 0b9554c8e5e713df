"""Signs that an answer is wrong, which show without the hidden labels. Each names its cause."""

from collections.abc import Iterator

import numpy as np

from ..base.arrays import Floats, Mask, blocks
from .problem import Problem
from .result import Transduction

KERNEL = "The kernel may not suit these rows: scale the features, or change its width or C"
SHARES = "The method may rely on class shares that do not hold: give the true class shares"
MAY_BE = "The rows form separate groups, so that may be right: if so, give the true class shares"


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

    clear, own = _clear(nearest), nearest.argmin(axis=1)
    separate, strays = clear.mean() >= 0.9, clear & (found != own)
    if separate and strays.any():
        yield (
            f"the rows form separate groups, yet {strays.sum()} of them got another class than "
            f"their group's labels. {_cause(problem, result, np.any(strays & (svm != own)))}"
        )

    expected = u * np.array(problem.shares, dtype=float)
    counts, svm_counts = (np.bincount(labels, minlength=len(expected)) for labels in (found, svm))
    for c in np.flatnonzero((expected >= 5) & (10 * counts < expected)):
        cause = MAY_BE if separate else _cause(problem, result, 10 * svm_counts[c] < expected[c])
        yield (
            f"a class that was expected in {expected[c] / u:.0%} of the rows got {counts[c]} of "
            f"{u}. {cause}"
        )


def _clear(nearest: Floats) -> Mask:
    """The rows to which one class's labels are twice as near as any other's.

    In many columns no distance is twice another, but a gap between the two kinds says as much.
    """
    closest, runner_up = np.sort(nearest, axis=1)[:, :2].T
    gap = len(nearest) >= 10 and closest.max() < runner_up.min()
    return np.asarray((2 * closest < runner_up) | gap)


def _cause(problem: Problem, result: Transduction, svm_too: bool | np.bool_) -> str:
    if result.propagation is None:
        return KERNEL if svm_too else SHARES
    if not result.selected.all():
        return "The graph's kernel is too narrow to reach every row: use a wider graph"
    if problem.known_shares is not None or problem.settings.class_mass:
        return SHARES
    return "Wide graphs favour one class: use class mass normalisation, or a narrower graph"
