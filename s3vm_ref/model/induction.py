"""`induce`: transduce all the rows or a sample of them, and extend the result to any others."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Array, Ints, Mask, Rows, column_names, stack
from ..base.progress import Meter, Progress
from ..base.validation import check_count
from ..pipeline.kernel import Given
from ..pipeline.limits import check_rows
from ..pipeline.methods import AnyMethod
from ..pipeline.result import Transduction
from ..pipeline.transduction import as_data, geometry_for, make_problem, run_on, settings_for
from .prediction import Model, Prediction, extend
from .training import baseline_svms, extends_by_neighbours, learn


@dataclass(frozen=True)
class Induction(Prediction):
    """The prediction for every unlabeled row, and how it came about."""

    extended: Mask  # True for a row that was not in the sample
    transduction: Transduction[Any]  # of the other rows
    _model: Model | Callable[[], Model] = field(repr=False)
    _extended_by_svm: Array | None = field(default=None, repr=False)

    @property
    def svm_labels(self) -> Array:
        """The plain SVM's label for every unlabeled row, in the sample or not."""
        if not self.extended.any():
            return self.transduction.svm_labels
        if self._extended_by_svm is None:
            raise ValueError("this result was stored without the SVM's labels: call induce again")
        labels = np.empty_like(self.labels)
        labels[~self.extended] = self.transduction.svm_labels
        labels[self.extended] = self._extended_by_svm
        return labels

    @cached_property
    def model(self) -> Model:
        """For further rows. It is trained when it is first needed."""
        return self._model if isinstance(self._model, Model) else self._model()


def induce(
    X_labeled: Rows,
    y_labeled: ArrayLike,
    X_unlabeled: Rows,
    method: AnyMethod = "s3vm-us",
    *,
    sample: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Induction:
    """Label the rows of X_unlabeled as `transduce` does, with its options, and keep a model.

    With `sample`, only that many of them, drawn with `seed`, are transduced beside the labeled
    rows. The model labels the rest, in time and memory that grow no faster than their number.
    """
    settings, names = settings_for(method, **options), column_names(X_labeled)
    X_labeled, classes, y, X_unlabeled = as_data(X_labeled, y_labeled, X_unlabeled, settings)
    u = X_unlabeled.shape[0]
    drawn = draw(u, sample, np.random.default_rng(settings.seed))
    extended = np.full(u, True)  # the rows that are not drawn, and are left to the model
    extended[drawn] = False
    if extended.any() and settings.kernel_kind.rows_are_values:
        raise ValueError("sample is of no use with a precomputed kernel, which holds every pair")
    check_rows(method, settings, len(y), len(drawn))

    if method == "svm" and extended.any() and not isinstance(settings.kernel_kind, Given):
        # The rows give the SVM nothing but its width, so a sample must not change that.
        whole = geometry_for([method], stack(X_labeled, X_unlabeled), settings)
        settings = replace(settings, width=whole.kernel.width)

    meter, X = Meter(progress), stack(X_labeled, X_unlabeled[drawn])
    transducing = meter.phase(0.4 if extended.any() else 1)
    result = run_on(make_problem([method], X, classes, y, settings, transducing), method)
    train = partial(learn, method, X, y, settings, result, names)
    if not extended.any():
        return Induction(
            classes, result.labels, result.scores, result.confidence, extended, result, train
        )
    model = train(meter.phase(0.2))
    everywhere = extend(model, X_unlabeled, meter.phase(1))
    scores, confidence = everywhere.scores, everywhere.confidence
    by_svm = baseline_svms(method, X, y, settings, classes).scores(X_unlabeled)[extended]
    changed = np.any(result.labels != result.svm_labels)
    if not changed and not extends_by_neighbours(method, settings):
        # The model is the SVM, except that it gives a copy of a labeled row that row's label.
        # In the sample such a copy gets the SVM's scores, so it gets them here too.
        scores[extended] = by_svm
    scores[drawn], confidence[drawn] = result.scores, result.confidence
    labels, svm_labels = classes[scores.argmax(axis=1)], classes[by_svm.argmax(axis=1)]
    return Induction(classes, labels, scores, confidence, extended, result, model, svm_labels)


def draw(u: int, sample: int | None, rng: np.random.Generator) -> Ints:
    """The numbers of that many of u rows, or of all, in order."""
    if sample is not None:
        check_count("sample", sample)
    return np.sort(rng.permutation(u)[:sample])
