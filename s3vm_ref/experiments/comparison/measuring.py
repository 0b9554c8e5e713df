"""Both sides on one split, and on one problem that is small enough to solve exactly."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats, Ints, dense
from ...pipeline import Settings, transduce_each
from ...svm import train_tsvm
from ...testing import exact_s3vm
from ...testing.components.method.arguments import is_fair, parted
from ...testing.components.method.optima import Machines
from ...testing.components.verdicts import EITHER
from ...testing.engine.cases import Case
from ...testing.engine.stopwatch import Stopwatch
from ...testing.engine.trial import Trial
from ..runs import Cell

SMALL_PROBLEM = 40  # unlabeled rows, for which the optimum is proved in about a second at most
PROOF_SECONDS = 30


class Pair(NamedTuple):
    """One figure for each side."""

    candidate: float
    reference: float


@dataclass(frozen=True)
class Measured:
    """One split. An objective is NaN unless the candidate returns `assigned`."""

    seconds: Pair
    accuracy: Pair  # in percent
    objective: Pair
    counted: int  # all unlabeled rows; for a guarded method, those where a side leaves the SVM
    equal: int  # of those, the rows with the same label
    changed: Pair  # the rows on which each side leaves the SVM
    # Of the candidate's changed rows, those on which the reference's TSVM leaves the SVM too.
    disputed: int

    @property
    def is_at_another_optimum(self) -> bool:
        """Whether the objectives are known to differ, by more than the solver's error."""
        return bool(abs(self.objective.candidate / self.objective.reference - 1) > 1e-5)


def measure(trial: Trial, cell: Cell) -> Measured:
    """Raises a CheckFailure if the judge of `check` refuses the candidate's answer."""
    method, (X, y, truth, settings) = trial.component.variant, cell.problem()
    case = _case(dense(X), y, settings)
    answer = _answer(trial, case)
    watch = Stopwatch()
    ours = transduce_each(X[: len(y)], y, X[len(y) :], [method], settings)[method]
    seconds = Pair(trial.processor_seconds, watch.processor_seconds)

    machines = Machines(**case, tolerance=trial.tolerance or trial.component.tolerance)
    objective = Pair(np.nan, np.nan)
    if "assigned" in answer:
        objective = _objectives(machines, answer["assigned"])
    theirs = answer["labels"]
    # Where a solver's tolerance decides the SVM's label, nobody can tell who has left it.
    is_clear = machines.svm.labels != EITHER
    they_left, we_left = (is_clear & (one != ours.svm_labels) for one in (theirs, ours.labels))
    if method == "svm":
        counted = is_clear
    elif method == "tsvm":
        counted = np.full(len(theirs), True)
    else:
        counted = they_left | we_left
    return Measured(
        seconds,
        Pair(100 * np.mean(theirs == truth), 100 * np.mean(ours.labels == truth)),
        objective,
        counted=int(counted.sum()),
        equal=int(np.sum(counted & (theirs == ours.labels))),
        changed=Pair(they_left.sum(), we_left.sum()),
        disputed=int(np.sum(they_left & (theirs == ours.s3vm_labels))),
    )


def above_optimum(trial: Trial, cell: Cell) -> Pair:
    """Each side's TSVM objective over the proved optimum, on a sample of the split's rows.

    It has the default kernel and C. A figure is NaN where it cannot be known.
    """
    method = trial.component.variant
    if method == "svm":
        return Pair(np.nan, np.nan)
    X, y, *_ = replace(cell, n_labeled=10).problem()
    unlabeled = np.random.default_rng(cell.seed).permutation(np.arange(len(y), X.shape[0]))
    rows = np.append(np.arange(len(y)), unlabeled[:SMALL_PROBLEM])
    case = _case(dense(X[rows]), y, Settings(width=cell.delta))
    machines, answer = Machines(**case, tolerance=0), _answer(trial, case)
    C, positives = machines.C, machines.positives
    best = exact_s3vm(machines.K, y, C, machines.C_positive, C, positives, time_limit=PROOF_SECONDS)
    if not best.proved:
        return Pair(np.nan, np.nan)
    theirs, ours = _objectives(machines, _assigned(method, answer, positives))
    return Pair(theirs / best.primal, ours / best.primal)


def _assigned(method: str, answer: dict[str, Floats], positives: int) -> Floats | None:
    """The labels that the candidate's TSVM trained with, if its answer shows them."""
    if "assigned" in answer:
        return answer["assigned"]
    # The predicted labels are the assigned ones whenever they have as many positives.
    predicted = answer.get("labels" if method == "tsvm" else "y_s3vm")
    if predicted is not None and np.sum(predicted > 0) == positives:
        return predicted
    return None


def _case(X: Floats, y: Ints, settings: Settings) -> Case:
    return {"X": X, "y": y, "kernel": settings.kernel, "width": settings.width, "C": settings.C}


def _answer(trial: Trial, case: Case) -> dict[str, Floats]:
    """The candidate's answer. It is judged unless a right program too might fail on this input."""
    only_form = not is_fair(trial.component.variant, case)
    return trial.judge(trial.component.arguments(parted(case)), only_form)[0]


def _objectives(machines: Machines, assigned: Floats | None) -> Pair:
    """We train on each side's assigned labels again, so that their solvers make no difference."""
    ours = machines.with_assigned(train_tsvm(machines.K, machines.y, machines.C).assigned).objective
    if assigned is None:
        return Pair(np.nan, ours)
    return Pair(machines.with_assigned(assigned.astype(np.int64)).objective, ours)
