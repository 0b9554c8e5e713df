"""Which views of a large table blend uses. A graph of all its rows is too slow to make for each.

So each view is tried on a few rows, and judged by the evidence of its best regression: how likely
that makes the given labels. The l labeled rows come first.
"""

from collections.abc import Sequence

import numpy as np

from ..base.arrays import Ints
from .regressions import BIASES, regressions
from .shapes import Family
from .space import space_of_rows
from .views import View

# TRIAL_ROWS, MANY_TARGETS and WORST_ODDS were tuned on the development sets of docs/blend.md.
TRIAL_ROWS = 1000  # Twice as many choose no better.
TRIAL_LABELS = 300  # at most, since a regression takes time as the cube of their number
# With few labels, a close trial may mean that they cannot tell the views apart. So blend gets two,
# at twice the time. With many, it means that the views are about as good, and one is enough.
MANY_TARGETS = 200  # l labels of c classes give the regressions l (c - 1) free numbers.
WORST_ODDS = 6  # A view is close unless another makes the labels this many times as likely.


def promising(views: Sequence[View], y: Ints, rng: np.random.Generator) -> list[View]:
    """One or two of the views. If the labels are few, the first is kept unless it is far behind."""
    m = views[0].rows.shape[0]
    labeled = evenly_by_class(y, rng)[:TRIAL_LABELS]
    others = rng.permutation(np.setdiff1d(np.arange(m), labeled))[: TRIAL_ROWS - len(labeled)]
    rows = np.append(labeled, others)
    evidence = np.array([_log_evidence(view, rows, y[labeled], rng) for view in views])

    if len(y) * y.max() > MANY_TARGETS:
        return [views[int(evidence.argmax())]]
    is_close = evidence >= evidence.max() - np.log(WORST_ODDS)
    preferred = [0, *(1 + np.argsort(-evidence[1:]))]
    return [views[number] for number in preferred if is_close[number]][:2]


def evenly_by_class(y: Ints, rng: np.random.Generator) -> Ints:
    """The labeled rows in turns: one of each class, then a second of each that has one, and so on.

    So the first few hold the rare classes too.
    """
    turn = np.empty(len(y), dtype=np.int64)
    for k, count in enumerate(np.bincount(y)):
        turn[y == k] = rng.permutation(count)
    return np.argsort(turn, kind="stable")


def _log_evidence(view: View, rows: Ints, y: Ints, rng: np.random.Generator) -> float:
    """Of the view's best regression, in a table of only these rows. The first have labels y."""
    space = space_of_rows(view.rows[rows], len(rows), rng)
    family, c = Family.of(space, view.powers, len(y), rng), y.max() + 1
    return max(model.log_evidence for model in regressions(family, np.eye(c)[y] - 1 / c, BIASES))
