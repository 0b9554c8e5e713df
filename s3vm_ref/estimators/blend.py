"""Blend as a scikit-learn estimator, with probabilities."""

from dataclasses import dataclass

from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from ..base.arrays import Floats, Rows
from ..model.score_regression import ScoreRegression
from .transducers import _Machine


@dataclass(kw_only=True, repr=False, eq=False)
class Blend(_Machine):
    """Regression on kernels that the unlabeled rows shape, which may overrule the SVM."""

    _method = "blend"
    max_rows: int | None = None

    def predict_proba(self, X: Rows) -> Floats:
        """The probability of each class in `classes_`. The likeliest is the one of `predict`."""
        check_is_fitted(self)
        rows, sharpness = self._rows(X, reset=False), self.result_.details.sharpness
        return self._regression.probabilities(self._inducer, rows, sharpness)

    def _fit(self, X: Rows, y: ArrayLike) -> None:
        super()._fit(X, y)
        self._regression = ScoreRegression.of(self._inducer)

    def _scores(self, X: Rows) -> Floats:
        check_is_fitted(self)
        return self._regression.scores(self._inducer, self._rows(X, reset=False))
