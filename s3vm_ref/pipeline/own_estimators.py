"""An estimator that follows scikit-learn's convention of -1 for "no label", as a method."""

import copy
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ..base.arrays import Floats, Ints, Rows
from ..base.own_code import call, name_of
from .contract import Method, Problem
from .guard import unguarded_method

NO_LABEL = -1


def is_estimator(candidate: object) -> bool:
    return hasattr(candidate, "fit") and not isinstance(candidate, type)


def estimator_method(estimator: Any) -> Method[Any]:
    return replace(unguarded_method(partial(_scores_of_a_copy, estimator)), name=name_of(estimator))


def _scores_of_a_copy(estimator: Any, problem: Problem) -> Floats:
    return problem.once(estimator, lambda: estimator_scores(_unfitted_copy(estimator), problem))


def _unfitted_copy(estimator: Any) -> Any:
    """scikit-learn's clone forgets any earlier fit, which may have seen the hidden labels."""
    if hasattr(estimator, "__sklearn_clone__"):
        return estimator.__sklearn_clone__()
    return copy.deepcopy(estimator)


def estimator_scores(estimator: Any, problem: Problem) -> Floats:
    """Fit it on all rows. An unlabeled row scores +1 for the class that it gets, and else -1."""
    X, l, classes = problem.geometry.X, len(problem.y), np.arange(len(problem.classes))
    u, who = X.shape[0] - l, f"the proposal {name_of(estimator)}"
    if u == 0:
        return np.empty((0, len(classes)))
    labels = np.asarray(call(who, _fit_and_label, estimator, X, problem.y))
    if labels.shape != (u,):
        raise ValueError(f"{who} must give {u} labels, but their shape is {labels.shape}")
    for label in labels.tolist():
        if label not in range(len(classes)):
            raise ValueError(
                f"{who} gave the label {label!r}, but its classes were 0 to {classes[-1]}: "
                f'it must label every row, and take {NO_LABEL} for "no label"'
            )
    return np.where(labels[:, None] == classes, 1.0, -1.0)


def _fit_and_label(estimator: Any, X: Rows, y: Ints) -> Any:
    """Its `transduction_`, if that labels every row. Self-training's may not."""
    l = len(y)
    estimator.fit(X.copy(), np.append(y, np.full(X.shape[0] - l, NO_LABEL)))
    transduction = np.asarray(getattr(estimator, "transduction_", [NO_LABEL]))
    if np.any(transduction == NO_LABEL):
        return estimator.predict(X[l:].copy())
    return transduction[l:]
