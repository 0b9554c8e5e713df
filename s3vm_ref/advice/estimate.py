"""How good is the result? Hide given labels in turn, and see whether a method finds them."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Ints, Rows, stack
from ..base.folds import deal_folds
from ..base.progress import Progress, unreported
from ..base.validation import with_default_float_errors
from ..model.induction import draw
from ..pipeline.limits import check_rows
from ..pipeline.methods import AnyMethod
from ..pipeline.transduction import as_data, settings_for, transduce_each
from .interval import Interval

FOLDS = 10
# Independent trials would need 1.96 for 95%. These share their training labels, so they err
# together, and the interval is that of 99%. docs/labeling.md has its measured coverage.
Z = 2.576


class Recall(NamedTuple):
    label: Any
    found: int  # of that class's hidden labels
    held_out: int


class Contradiction(NamedTuple):
    row: int  # among the labeled rows
    label: Any  # the class that both the method and the SVM gave it, when its own was hidden


@dataclass(frozen=True)
class Estimate:
    """Each accuracy has a `value`, and the ends `low` and `high` of a 95% interval, from 0 to 1."""

    method: Interval  # of the chosen method
    svm: Interval  # of the plain SVM, on the same labels
    held_out: int  # the number of labels that were hidden, each once
    untested: int  # labels that are the only one of their class, which no method could find
    commonest: float = np.nan  # the accuracy of always answering the commonest class
    recalls: tuple[Recall, ...] = ()  # of the method, for each class that has a hidden label
    contradicted: tuple[Contradiction, ...] = ()  # the most confident contradiction first


@with_default_float_errors
def estimate_accuracy(
    X_labeled: Rows,
    y_labeled: ArrayLike,
    X_unlabeled: Rows,
    method: AnyMethod = "s3vm-us",
    *,
    sample: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Estimate:
    """Estimate the accuracy of `transduce` with these options, in up to ten runs of it.

    Each run moves a tenth of the labeled rows among the unlabeled ones, of which it uses only
    `sample`, if that is given. The estimate holds if the labeled rows are typical of the others.
    """
    settings = settings_for(method, **options)
    X_labeled, classes, y, X_unlabeled = as_data(X_labeled, y_labeled, X_unlabeled, settings)
    rng, l = np.random.default_rng(settings.seed), len(y)
    drawn = draw(X_unlabeled.shape[0], sample, rng)
    check_rows(method, settings, l, len(drawn))
    X, folds = stack(X_labeled, X_unlabeled[drawn]), _folds(y, rng)
    columns = np.append(np.arange(l), l + drawn)  # of a precomputed kernel, one for each row of X

    # For each labeled row, what came of it when its label was hidden.
    by_method, by_svm, confidence = y.copy(), y.copy(), np.zeros(l)
    for done, hidden in enumerate(folds, 1):
        given = np.setdiff1d(np.arange(l), hidden)
        order = np.concatenate([given, hidden, np.arange(l, X.shape[0])])
        rows = settings.kernel_kind.against(X[order], columns[order])
        L, U = rows[: len(given)], rows[len(given) :]
        (result,) = transduce_each(L, classes[y[given]], U, [method], settings).values()
        by_method[hidden] = np.searchsorted(classes, result.labels[: len(hidden)])
        by_svm[hidden] = np.searchsorted(classes, result.svm_labels[: len(hidden)])
        confidence[hidden] = result.confidence[: len(hidden)]
        (progress or unreported)(done / len(folds))

    tested, labels = np.concatenate(folds), classes.tolist()
    # The tested rows that each has right. Then, for each class, its tested and its found rows.
    found, svm_found = tested[(by_method == y)[tested]], tested[(by_svm == y)[tested]]
    sizes, hits = (np.bincount(y[rows], minlength=len(labels)).tolist() for rows in (tested, found))
    doubted = np.flatnonzero((by_method != y) & (by_method == by_svm))
    doubted = doubted[np.argsort(-confidence[doubted], kind="stable")]
    return Estimate(
        method=_accuracy(len(found), len(tested), l - len(tested)),
        svm=_accuracy(len(svm_found), len(tested), l - len(tested)),
        held_out=len(tested),
        untested=l - len(tested),
        commonest=max(sizes) / len(tested),
        recalls=tuple(Recall(*counts) for counts in zip(labels, hits, sizes) if counts[-1]),
        contradicted=tuple(Contradiction(int(row), labels[by_method[row]]) for row in doubted),
    )


def _folds(y: Ints, rng: np.random.Generator) -> list[Ints]:
    """The labels to hide in each run. The only label of a class is never hidden."""
    rows = rng.permutation(np.flatnonzero(np.bincount(y)[y] > 1))
    if len(rows) == 0:
        raise ValueError("no label can be held out, because every class has only one: label more")
    return deal_folds(rows, y, min(FOLDS, len(rows)))


def _accuracy(found: int, held_out: int, untested: int) -> Interval:
    """The untested labels count as missed for the lower end, and as found for the upper."""
    n = held_out + untested
    return Interval(found / held_out, _least(found, n), 1 - _least(held_out - found, n))


def _least(k: int, n: int) -> float:
    """The lower end of Wilson's interval for k successes in n trials."""
    return max(0.0, float(k + Z**2 / 2 - Z * np.sqrt(k * (n - k) / n + Z**2 / 4)) / (n + Z**2))
