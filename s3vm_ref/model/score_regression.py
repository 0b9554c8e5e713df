"""Blend's scores for new rows, from which its estimator makes probabilities.

The model for new rows is an SVM that learns blend's labels alone, so its scores say little of how
sure blend would be. For that, a kernel ridge regression learns blend's scores. The label stays the
model's, so that `predict`, a saved model and `label` agree.
"""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Ints, Rows, blocks
from ..blend.guard import ROUNDING
from ..blend.probabilities import probabilities
from .prediction import BLOCK, Model, has_seen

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
        is_given = model.confidence[rows, None] == 1  # Only a given label has that confidence.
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
            # Lift the model's class just above the best, in case the regression prefers another.
            F[np.arange(len(F)), found[rows].argmax(axis=1)] = F.max(axis=1) + ROUNDING
            found[rows] = F
        return found

    def probabilities(self, model: Model, X: Rows, sharpness: float) -> Floats:
        return probabilities(self.scores(model, X), sharpness)
