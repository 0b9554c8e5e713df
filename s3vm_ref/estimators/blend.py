"""Blend as a scikit-learn estimator, with probabilities."""

from dataclasses import dataclass

from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from ..base.arrays import Floats, Rows
from ..blend.probabilities import probabilities
from ..model.score_regression import ScoreRegression
from .transducers import _Machine


@dataclass(kw_only=True, repr=False, eq=False)
class Blend(_Machine):
    """Regression on kernels that the unlabeled rows shape, which may overrule the SVM."""

    _method = "blend"
    max_rows: int | None = None
    _regression = None  # in an estimator that was stored without one

    def predict_proba(self, X: Rows) -> Floats:
        """The probability of each class in `classes_`. The likeliest is the one of `predict`."""
        check_is_fitted(self)
        scores = self._regressed(self._regression or ScoreRegression.of(self._inducer), X)
        return probabilities(scores, self.result_.details.sharpness)

    def _fit(self, X: Rows, y: ArrayLike) -> None:
        super()._fit(X, y)
        self._regression = ScoreRegression.of(self._inducer)

    def _scores(self, X: Rows) -> Floats:
        return self._regressed(self._regression, X) if self._regression else super()._scores(X)

    def _regressed(self, regression: ScoreRegression, X: Rows) -> Floats:
        return regression.scores(self._inducer, self._rows(X, reset=False))
