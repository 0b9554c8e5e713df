"""What all the estimators share: `fit`, `predict` and `score`, by way of `induce`."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    assert_all_finite,
    check_consistent_length,
    check_is_fitted,
    validate_data,
)

from ..base.arrays import Array, Floats, Rows
from ..base.validation import DoubtWarning, check_no_times, unmasked, warn
from ..model.induction import Induction, induce
from ..model.prediction import Model, in_row_order
from ..pipeline import Settings
from ..pipeline.kernel import takes_kernel_values
from ..pipeline.settings import MAX_ROWS
from .labels import check_no_marker, known_labels, label_warnings, marker_in
from .pickling import StoredEstimator


# The fields become the keyword parameters of `__init__`, where scikit-learn looks for them.
@dataclass(kw_only=True, repr=False, eq=False)
class Transducer(ClassifierMixin, StoredEstimator):  # type: ignore[misc]
    """After `fit`: `classes_`, `transduction_` and `confidence_` for every row, and `result_`."""

    _method: ClassVar[str]
    width: float | None = None
    class_shares: Mapping[Any, float] | None = None
    sample: int | None = None
    random_state: int | np.random.RandomState | None = Settings.seed
    max_rows: int | None = MAX_ROWS
    unlabeled: object = -1

    def fit(self, X: Rows, y: ArrayLike) -> "Transducer":
        """Find labels for the rows whose y is the marker `unlabeled`, None or NaN."""
        fitted = copy.copy(self)  # If this raises, the estimator stays as it was.
        fitted._fit(X, y)
        self.__dict__ = fitted.__dict__
        return self

    def predict(self, X: Rows) -> Array:
        """The label of each row. One that was in `fit` keeps its `transduction_`."""
        found = self._scores(X).argmax(axis=1)  # First, since it checks that `fit` was called.
        return np.asarray(self.classes_[found])

    def decision_function(self, X: Rows) -> Floats:
        """A score for each class; with two classes, the second one's less the first one's."""
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    def score(self, X: Rows, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Accuracy on the rows whose label is known."""
        check_is_fitted(self)
        # `fit` may have found that the marker is a class.
        marker = None if self.unlabeled in self.classes_.tolist() else self.unlabeled
        given, labels = known_labels(y, marker)
        check_consistent_length(X, given, sample_weight)
        if not given.any():
            raise ValueError("y has no known label to score")
        weights = None if sample_weight is None else np.asarray(sample_weight)[given]
        return float(accuracy_score(labels, self.predict(X)[given], sample_weight=weights))

    @property
    def model_(self) -> Model:
        """What `predict` uses, for `save_model`, and for the confidence of any row."""
        check_is_fitted(self)
        return replace(self._inducer, classes=self.classes_)

    def _fit(self, X: Rows, y: ArrayLike) -> None:
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )
        X = self._rows(X, reset=True)
        given, labels = known_labels(y, marker_in(y, self.unlabeled))
        check_consistent_length(X, given)
        assert_all_finite(labels, input_name="y")
        check_classification_targets(labels)
        self.classes_ = np.unique(labels)
        if len(self.classes_) < 2:
            raise ValueError(
                f"y has {len(self.classes_)} class besides the unlabeled marker "
                f"{self.unlabeled!r}; if that marker is a class, set unlabeled= to another value"
            )
        if given.all() and self.unlabeled is not None:
            check_no_marker(labels)
        for message in label_warnings(y, self.unlabeled, self.classes_):
            warn(message, DoubtWarning)

        L, U = np.flatnonzero(given), np.flatnonzero(~given)
        labeled_first = np.append(L, U)
        if self._takes_kernel_values:
            if X.shape[0] != X.shape[1]:
                raise ValueError(f"a precomputed X must be square, but its shape is {X.shape}")
            X = X[:, labeled_first]
        found = self._induce(X[L], labels, X[U])

        back = np.argsort(labeled_first)  # from that order to the caller's
        self.result_ = found.transduction
        self.transduction_ = np.concatenate([labels, found.labels])[back]
        self.confidence_ = np.append(np.ones(len(L)), found.confidence)[back]
        # The model's rows, in the caller's order: of equal rows, the first one's label counts.
        earlier_first = np.argsort(np.append(L, U[~found.extended]))
        names = tuple(getattr(self, "feature_names_in_", ()))
        self._inducer: Model = replace(found.model, precedence=earlier_first, names=names)
        if self._takes_kernel_values:
            self._inducer = in_row_order(self._inducer, back)

    def _induce(self, X_labeled: Rows, labels: Array, X_unlabeled: Rows) -> Induction:
        return induce(X_labeled, labels, X_unlabeled, self._method, **self._options())

    def _scores(self, X: Rows) -> Floats:
        check_is_fitted(self)
        return self._inducer.predict(self._rows(X, reset=False)).scores

    def _rows(self, X: Rows, *, reset: bool) -> Rows:
        """scikit-learn's check would use the values under a mask, and take dates for numbers."""
        check_no_times("X", X)
        return validate_data(self, unmasked(X), accept_sparse="csr", dtype=np.float64, reset=reset)

    def _options(self) -> dict[str, Any]:
        """The estimator's parameters, as the options of `induce`."""
        options: dict[str, Any] = self.get_params(deep=False)
        options.pop("unlabeled", None)
        options.pop("graph", None)
        seed = options.pop("random_state", Settings.seed)
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(np.iinfo(np.int32).max)
        return options | {"seed": seed}

    @property
    def _takes_kernel_values(self) -> bool:
        return takes_kernel_values(getattr(self, "kernel", None))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = self._takes_kernel_values
        return tags
