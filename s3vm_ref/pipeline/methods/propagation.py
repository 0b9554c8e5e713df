"""Label propagation alone. It scores all classes at once."""

import numpy as np

from ...base.arrays import Array
from ..contract import Explanation, Method, Problem, Transduction


def run(problem: Problem) -> Transduction:
    spread = problem.propagation
    scores = np.where(spread.reached[:, None], spread.F, problem.svm_scores)
    return problem.answer(
        scores, spread.reached, evidence=problem.svm_scores + spread.F, propagation=spread
    )


def explain(result: Transduction, names: Array) -> Explanation:
    reached, unreached = result.selected, np.sum(~result.selected)
    return Explanation(
        np.where(reached, "propagation", "svm"),
        {f"score_{name}": np.where(reached, F, 0) for name, F in zip(names, result.scores.T)},
        [f"No label reached {unreached} of {len(reached)} rows; such rows get the SVM's label."],
    )


METHOD = Method(run, explain, sample=500)  # More unlabeled rows drown the labels.
