"""What each method is made of: an S3VM that proposes labels, and a rule that guards them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints, sign
from .selection import consensus, s3vm_c, s3vm_p, s3vm_us, s4vm
from .selection.choice import Choice
from .structure.propagation import propagate
from .two_class import TwoClassProblem


@dataclass(frozen=True)
class Method:
    needs: str | None = None  # the part of the geometry that it reads besides the kernel
    propose: Callable[[TwoClassProblem], Floats] | None = None  # scores for the unlabeled rows
    guard: Callable[[TwoClassProblem, Ints, Ints], Choice] | None = None  # given y_svm and y_s3vm


def _tsvm(problem: TwoClassProblem) -> Floats:
    return problem.tsvm.scores


def _best_separator(problem: TwoClassProblem) -> Floats:
    """Scores with the signs of its labeling, which the balance can hold against the sign of f."""
    scores: Floats = problem.separators.labelings[0] * (1 + abs(problem.separators.scores[0]))
    return scores


def _four_of_five(problem: TwoClassProblem) -> Floats:
    """The SVM's score, drawn into the middle three TSVMs' range: it takes four to turn its sign."""
    scores = np.sort(problem.ratio_scores[:, len(problem.y) :], axis=0)
    return problem.svm.scores.clip(scores[1], scores[-2])


def _s3vm_c(problem: TwoClassProblem, y_svm: Ints, y_s3vm: Ints) -> Choice:
    assert problem.geometry.clusters is not None
    return s3vm_c(y_svm, y_s3vm, problem.y, problem.geometry.clusters)


def _s3vm_p(problem: TwoClassProblem, y_svm: Ints, y_s3vm: Ints) -> Choice:
    assert problem.geometry.W is not None
    return s3vm_p(y_svm, y_s3vm, propagate(problem.geometry.W, problem.y), problem.settings.eta)


def _s3vm_us(problem: TwoClassProblem, y_svm: Ints, y_s3vm: Ints) -> Choice:
    assert problem.geometry.tree is not None
    return s3vm_us(y_svm, y_s3vm, problem.y, problem.geometry.tree, problem.settings.epsilon)


def _s4vm(problem: TwoClassProblem, y_svm: Ints, y_s3vm: Ints) -> Choice:
    return s4vm(y_svm, problem.separators.labelings)


def _consensus(problem: TwoClassProblem, y_svm: Ints, y_s3vm: Ints) -> Choice:
    assert problem.geometry.tree is not None
    candidates = sign(problem.ratio_scores)
    return consensus(y_svm, candidates, problem.y, problem.geometry.tree, problem.settings.epsilon)


METHODS = {
    "svm": Method(),
    "tsvm": Method(None, _tsvm),
    "s3vm-c": Method("clusters", _tsvm, _s3vm_c),
    "s3vm-p": Method("graph", _tsvm, _s3vm_p),
    "s3vm-us": Method("tree", _tsvm, _s3vm_us),
    "propagation": Method("graph"),
    "s4vm": Method(None, _best_separator, _s4vm),
    "consensus": Method("tree", _four_of_five, _consensus),
}
