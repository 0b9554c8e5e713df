"""S3VM-p: TSVM, guarded by label propagation."""

import numpy as np

from ...base.arrays import Ints
from ...selection.by_propagation import PropagationChoice, by_propagation
from ...structure.propagation import Propagation
from ..contract import OneVsRest, Problem
from ..guard import Account, Chooser, Rule
from . import tsvm


def prepare(problem: Problem) -> Chooser[PropagationChoice]:
    spread = problem.propagation

    def choose(binary: OneVsRest, y_svm: Ints, y_s3vm: Ints) -> PropagationChoice:
        # Equation 1 is linear in the labels, so "the rest" scores the sum of its classes.
        rest = np.delete(spread.F, binary.positive, axis=1).sum(axis=1)
        F = np.column_stack([rest, spread.F[:, binary.positive]])
        two_classes = Propagation(np.array([-1, 1]), F, spread.reached)
        return by_propagation(y_svm, y_s3vm, two_classes, problem.settings.eta)

    return choose


def account(choice: PropagationChoice) -> Account:
    return {"h": choice.h}, (
        f"Propagation agreed with it on {choice.c} rows, and the {choice.selected.sum()} most "
        f"confident were taken; no label reached {np.sum(~choice.reached)} rows."
    )


RULE = Rule(prepare, account, columns=("h",))
METHOD = RULE.over(tsvm.METHOD)
