"""scikit-learn's semi-supervised learners, set up like our own methods on the same split.

They need the [sklearn] extra, which is imported only when one of them runs.
"""

import math
from typing import Any

import numpy as np

from ..base.arrays import Floats, Rows
from ..pipeline.contract import Method, Problem
from ..pipeline.guard import unguarded_method
from ..pipeline.own_estimators import estimator_scores
from ..pipeline.result import confidence_of

ROUNDS = 10  # of self-training; scikit-learn's default


def self_training(problem: Problem) -> Floats:
    """In each round the baseline SVM learns from a further tenth of the rows: its surest ones."""
    from sklearn.semi_supervised import SelfTrainingClassifier
    from sklearn.svm import SVC

    class RankingSVC(SVC):  # type: ignore[misc]
        """Only the order of the probabilities is read. SVC's own are unreliable with few labels."""

        def predict_proba(self, X: Rows) -> Floats:
            positive = confidence_of(self.decision_function(X))
            return np.column_stack([1 - positive, positive])

    svm = RankingSVC(C=problem.settings.C, kernel=problem.geometry.kernel.between)
    rows_a_round = math.ceil(len(problem.svm_scores) / ROUNDS)
    learner = SelfTrainingClassifier(svm, criterion="k_best", k_best=rows_a_round, max_iter=ROUNDS)
    return estimator_scores(learner, problem)


def label_spreading(problem: Problem) -> Floats:
    """With scikit-learn's defaults, on the Gaussian graph that S3VM-p uses."""
    from sklearn.semi_supervised import LabelSpreading

    return estimator_scores(LabelSpreading(gamma=problem.geometry.graph_width**-2), problem)


PEERS: dict[str, Method[Any]] = {
    "self-training": unguarded_method(self_training),
    "label-spreading": unguarded_method(label_spreading),
}
