"""Signs that an answer is wrong, which show without the hidden labels. Each names its cause."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ..base.arrays import Floats, Mask, blocks
from .contract import Method, Problem, Transduction

KERNEL_ADVICE = "The kernel may not suit these rows: scale the features, or change its width or C"
BALANCED = 'class_weight="balanced" (--class-weight balanced)'

LEAST_SPREAD = 1e-6  # Scores that differ by less lie within the solver's tolerance of each other.
MOST_ROWS = 0.9  # The rows form separate groups if this share lies clearly nearest to one class.
# A class is nearly empty with under a tenth of its expected rows. If fewer than five were
# expected, chance alone can leave it so.
NEARLY_NONE, FEWEST_EXPECTED = 0.1, 5
FEWEST_TO_SEPARATE = 10  # Among fewer rows, two kinds of distances can differ by chance.


def nearest_labels(problem: Problem) -> Floats:
    """For each unlabeled row and each class, the distance to that class's nearest labeled row."""
    l, by_class = len(problem.y), np.argsort(problem.y)
    first_of_class = np.searchsorted(problem.y[by_class], range(len(problem.classes)))
    nearest = np.empty((problem.geometry.X.shape[0], len(problem.classes)))
    for rows in blocks(len(nearest), l, entries=2**20):
        D = problem.geometry.D_to_first(l, rows)
        # With the columns sorted by class, reduceat takes the minimum over each class's run.
        nearest[rows] = np.minimum.reduceat(D[:, by_class], first_of_class, axis=1)
    return nearest[l:]


def diagnose(method: Method[Any], problem: Problem, result: Transduction[Any]) -> Iterator[str]:
    """A sentence for each sign that shows, the most telling first."""
    l, u = len(problem.y), len(result.labels)
    if u == 0:
        return
    found, svm = result.scores.argmax(axis=1), problem.svm_scores.argmax(axis=1)

    def cause(svm_too: bool | np.bool_) -> str:
        """Advice on a sign. `svm_too` says that the plain SVM shows it as well."""
        if isinstance(problem.settings.class_weight, Mapping) and np.ptp(problem.weights) > 0:
            return f"class_weight={problem.settings.class_weight} may be too uneven"
        own_cause = method.likely_cause and method.likely_cause(problem, result)
        return own_cause or (KERNEL_ADVICE if svm_too else shares_advice(problem))

    # Sign 1: all labeled rows score alike. Two scores differ by at most |w| times the rows'
    # distance in the kernel, and |w| is itself about C times such a distance. Hence the square.
    K = problem.geometry.K_to_first(l, slice(l))
    squared_distances_to_first = K[0, 0] + K.diagonal() - 2 * K[0]
    if problem.settings.C * squared_distances_to_first.max() < LEAST_SPREAD:
        yield f"the kernel can hardly tell the rows apart. {KERNEL_ADVICE}"

    # Sign 2: the rows form separate groups, and the labels cut across them.
    nearest = nearest_labels(problem)
    clear, nearest_class = _clearly_nearest(nearest), nearest.argmin(axis=1)
    separate = clear.mean() >= MOST_ROWS
    misplaced = clear & (found != nearest_class)
    if separate and misplaced.any():
        yield (
            f"the rows form separate groups, yet {misplaced.sum()} of them got another class than "
            f"their group's labels. {cause(np.any(misplaced & (svm != nearest_class)))}"
        )

    # Sign 3: a class is left nearly empty.
    shares = np.array(problem.shares, dtype=float)
    counts, svm_counts = (np.bincount(labels, minlength=len(shares)) for labels in (found, svm))
    expected = u * shares
    emptied = np.flatnonzero((expected >= FEWEST_EXPECTED) & (counts < NEARLY_NONE * expected))
    if len(emptied):
        c = emptied[0]
        sign = f"a class that was expected in {shares[c]:.0%} of the rows got {counts[c]} of {u}"
        if len(emptied) > 1:
            sign += f", and {len(emptied) - 1} more are nearly empty"
        if separate and problem.known_shares is None:
            advice = (
                "The rows form separate groups, so that may be right: "
                "if so, give the true class shares"
            )
        else:
            advice = cause(svm_counts[c] < NEARLY_NONE * expected[c])
        is_rare = shares[c] < 0.5 / len(shares)  # under half of an even share
        if is_rare and problem.settings.class_weight is None:
            with_method = "" if method.takes_class_weight else "blend with "
            advice += f". To favour a rare class, use {with_method}{BALANCED}"
        yield f"{sign}. {advice}"


def shares_advice(problem: Problem) -> str:
    if problem.known_shares is None:
        return "The method may rely on class shares that do not hold: give the true class shares"
    return "The given shares may not fit these rows, or the method may not: try another method"


def _clearly_nearest(nearest: Floats) -> Mask:
    """The rows to which one class's labels are twice as near as any other's.

    In many columns no distance is twice another. It says as much if every row's distance to its
    nearest class is less than every row's distance to its second nearest.
    """
    closest, runner_up = np.sort(nearest, axis=1)[:, :2].T
    all_apart = len(nearest) >= FEWEST_TO_SEPARATE and closest.max() < runner_up.min()
    return np.asarray((2 * closest < runner_up) | all_apart)
