"""scikit-learn estimators around `transduce`. Needs the [sklearn] extra.

The paper labels only the rows that it is given. For `predict`, a row that was in `fit` gets its
`transduction_`. Any other row is labeled by a model of those labels: an SVM with the same kernel,
width and C, or for label propagation the weighted mean of its neighbours' scores.
"""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    assert_all_finite,
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from .arrays import Array, Mask, Rows
from .induction import Inducer, induce
from .pipeline import Settings, compare

__all__ = ["S3VMC", "S3VMP", "S3VMUS", "S4VM", "TSVM", "Consensus", "LabelPropagation"]


# The fields become the keyword parameters of `__init__`, where scikit-learn looks for them.
@dataclass(kw_only=True, repr=False, eq=False)
class _Transducer(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """After `fit`: `classes_`, `transduction_` for every row, and `transduce`'s `result_`."""

    _method: ClassVar[str]
    width: float | None = None
    max_rows: int = Settings.max_rows
    unlabeled: object = -1

    def fit(self, X: Rows, y: ArrayLike) -> "_Transducer":
        """Find labels for the rows whose y is the marker `unlabeled`, None or NaN."""
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64)
        given, labels = self._known(y)
        check_consistent_length(X, given)
        assert_all_finite(labels, input_name="y")
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError(
                f"y has {len(self.classes_)} class besides the unlabeled marker "
                f"{self.unlabeled!r}; if that marker is a class, set unlabeled= to another value"
            )
        settings, L, U = self._settings(), np.flatnonzero(given), np.flatnonzero(~given)
        self.result_ = compare(X[L], labels, X[U], [self._method], settings)[self._method]
        found = np.empty(len(given), dtype=np.int64)
        found[L], found[U] = codes, np.searchsorted(self.classes_, self.result_.labels)
        self.transduction_ = self.classes_[found]
        scores = np.eye(len(self.classes_))[found]
        if spread := self.result_.propagation:
            scores[U[spread.reached]] = spread.F[spread.reached]
        self._inducer: Inducer = induce(X, scores, settings, by_neighbours=spread is not None)
        return self

    def predict(self, X: Rows) -> Array:
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        return np.asarray(self.classes_[self._inducer.classes(X)])

    def score(self, X: Rows, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Accuracy on the rows whose label is known."""
        given, labels = self._known(y)
        check_consistent_length(X, given, sample_weight)
        if not given.any():
            raise ValueError("y has no known label to score")
        weights = None if sample_weight is None else np.asarray(sample_weight)[given]
        return float(accuracy_score(labels, self.predict(X)[given], sample_weight=weights))

    def _known(self, y: ArrayLike) -> tuple[Mask, Array]:
        """Which rows have a label, and those labels."""
        cells = column_or_1d(np.asarray(y, dtype=object), warn=True)
        given = np.array([not self._is_marker(cell) for cell in cells], dtype=bool)
        labels = np.asarray(y).ravel()[given]
        # Numbers beside None make an array of objects, which scikit-learn's checks refuse.
        return given, np.array(labels.tolist()) if labels.dtype == object else labels

    def _is_marker(self, cell: object) -> bool:
        if isinstance(cell, str):  # An array of text holds the marker -1 as "-1".
            return cell == str(self.unlabeled)
        return str(cell) in ("None", "nan", "<NA>") or cell == self.unlabeled

    def _settings(self) -> Settings:
        params = self.get_params()
        del params["unlabeled"]
        return Settings(seed=params.pop("random_state", Settings.seed), **params)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


@dataclass(kw_only=True, repr=False, eq=False)
class _Machine(_Transducer):
    kernel: str = Settings.kernel
    C: float = Settings.C
    solver: str = Settings.solver


class TSVM(_Machine):
    """Joachims' transductive SVM. `transduce` explains the parameters."""

    _method = "tsvm"


@dataclass(kw_only=True, repr=False, eq=False)
class S3VMC(_Machine):
    """TSVM, guarded by k-means clusters (Algorithm 1)."""

    _method = "s3vm-c"
    k: int = Settings.k
    random_state: int = Settings.seed


@dataclass(kw_only=True, repr=False, eq=False)
class S3VMP(_Machine):
    """TSVM, guarded by label propagation (Algorithm 2)."""

    _method = "s3vm-p"
    eta: float = Settings.eta
    graph_width: float | None = None


@dataclass(kw_only=True, repr=False, eq=False)
class S3VMUS(_Machine):
    """TSVM, guarded by a dendrogram (Algorithm 3)."""

    _method = "s3vm-us"
    epsilon: float = Settings.epsilon


class Consensus(S3VMUS):
    """TSVM at five class ratios, guarded by this project's own rule."""

    _method = "consensus"


@dataclass(kw_only=True, repr=False, eq=False)
class S4VM(_Machine):
    """The labeling that gains most over the SVM in the worst of several separators."""

    _method = "s4vm"
    random_state: int = Settings.seed


class LabelPropagation(_Transducer):
    """The harmonic solution on a Gaussian graph of this width (by default delta / 4)."""

    _method = "propagation"

    def _settings(self) -> Settings:
        return Settings(width=self.width, graph_width=self.width, max_rows=self.max_rows)
