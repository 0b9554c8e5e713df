"""The rows and labels on which a rule is tried: all the smallest ones, and random larger ones."""

from collections.abc import Iterator
from itertools import pairwise, product
from typing import TypeAlias

import numpy as np

from ...base.arrays import Floats, Ints

Layout: TypeAlias = tuple[Ints, Floats]  # the given labels y, and the rows X with those first
NO_LABEL = 0


def every_layout(m: int) -> Iterator[Layout]:
    """One input of m rows for each dendrogram, ties included, and each way to label its leaves.

    Single linkage merges points on a line in the order of the gaps between them. So any dendrogram
    arises from its leaves, laid out from left to right, with its heights as the gaps.
    """
    seen = set()
    for gaps in product(range(1, m), repeat=m - 1):
        if len(set(gaps)) < max(gaps):  # A size is skipped: smaller gaps have the same order.
            continue
        for labels in product((1, NO_LABEL, -1), repeat=m):
            tree = _tree(gaps, labels)
            is_problem = len(set(labels)) == 3  # It has both classes, and a row to label.
            if is_problem and tree not in seen:
                seen.add(tree)
                yield _labeled_first(np.array(labels), np.cumsum([0, *gaps])[:, None])


def _tree(gaps: tuple[int, ...], labels: tuple[int, ...]) -> str:
    """A text that is the same for two lines just if they make the same labeled dendrogram."""
    if not gaps:
        return str(labels[0])
    # The last merge closes the widest gaps. The order of the parts between those does not matter.
    cuts = [0, *(i + 1 for i, gap in enumerate(gaps) if gap == max(gaps)), len(labels)]
    parts = [_tree(gaps[start : end - 1], labels[start:end]) for start, end in pairwise(cuts)]
    return f"{max(gaps)}({' '.join(sorted(parts))})"


def every_prediction(u: int) -> Iterator[tuple[Ints, Ints]]:
    """Each pair of the SVM's and the S3VM's labels for u rows."""
    labelings = [np.array(labels) for labels in product((1, -1), repeat=u)]
    return product(labelings, labelings)


def random_layout(m: int, rng: np.random.Generator) -> Layout:
    """m different points with whole coordinates, on a line or in the plane. Few are labeled."""
    if rng.random() < 0.5:
        X = np.cumsum(rng.integers(1, m, size=m))[:, None]
    else:
        side = 2 * m  # wide enough for groups to form, and narrow enough for distances to tie
        X = np.column_stack(np.divmod(rng.choice(side**2, size=m, replace=False), side))
    # One label of each class, and one more for each head of a coin, until its first tail.
    more = min(rng.geometric(0.5) - 1, m - 3)
    labels = np.full(m, NO_LABEL)
    labels[: 2 + more] = [1, -1, *rng.choice([1, -1], size=more)]
    return _labeled_first(rng.permutation(labels), X)


def random_predictions(truth: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """The SVM errs on up to half of the rows, and the S3VM disputes any share of its labels."""
    u = len(truth)
    right = np.where(truth == 0, rng.choice([1, -1], size=u), truth)  # 0 is no class.
    y_svm = np.where(rng.random(u) < rng.uniform(0, 0.5), -right, right)
    return y_svm, np.where(rng.random(u) < rng.random(), -y_svm, y_svm)


def _labeled_first(labels: Ints, X: Ints) -> Layout:
    given = labels != NO_LABEL
    return labels[given], np.vstack([X[given], X[~given]], dtype=float)
