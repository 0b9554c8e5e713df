"""Blend as a scikit-learn estimator, with probabilities.

The model for new rows is an SVM that learns blend's labels alone, so its scores say little of how
sure blend would be. For that, a kernel ridge regression learns blend's scores. The label stays the
model's, so that `predict`, a saved model and `label` agree.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from ..base.arrays import Floats, Ints, Rows, blocks
from ..model.prediction import BLOCK, Model, has_seen
from ..selection.by_evidence import ROUNDING
from ..selection.probabilities import probabilities
from .transducers import _Machine

MOST_REGRESSED_ROWS = 2000  # They take a matrix of 32 MB, and a fraction of a second.
RIDGE = 0.03  # times the kernel's variance. It is small because blend's scores are smooth already.


@dataclass(frozen=True)
class ScoreRegression:
    """Estimates the scores that blend would give a new row."""

    rows: Ints  # those of the model's rows that it learns from
    alpha: Floats  # rows x classes
    mean: Floats

    @classmethod
    def of(cls, model: Model) -> "ScoreRegression":
        rows = np.sort(np.random.default_rng(0).permutation(len(model.F))[:MOST_REGRESSED_ROWS])
        # The model keeps a given label as the scores -1 and 1, where blend's would be 0 and 1.
        is_given = model.confidence[rows, None] == 1
        F = np.where(is_given, (model.F[rows] + 1) / 2, model.F[rows])
        K = model.kernel.between(model.X[rows], model.X, rows)
        variance = K.diagonal().mean() - K.mean()
        if variance <= ROUNDING * K.diagonal().mean():  # The kernel cannot tell the rows apart.
            return cls(rows, np.zeros(F.shape), F.mean(axis=0))
        alpha = np.linalg.solve(K + RIDGE * variance * np.eye(len(K)), F - F.mean(axis=0))
        return cls(rows, alpha, F.mean(axis=0))

    def scores(self, model: Model, X: Rows) -> Floats:
        """A row that took part keeps its scores. In any other, the model's label is the best."""
        found = model.predict(X).scores
        new = np.flatnonzero(~has_seen(model, X))
        for part in blocks(len(new), len(self.rows), entries=BLOCK):
            rows = new[part]
            F = self.mean + model.kernel.between(X[rows], model.X, self.rows) @ self.alpha
            F[np.arange(len(F)), found[rows].argmax(axis=1)] = F.max(axis=1) + ROUNDING
            found[rows] = F
        return found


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
