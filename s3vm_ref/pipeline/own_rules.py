"""`guarded`: any selection rule over any proposal, as a method."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from ..base.arrays import Ints, Rows
from ..base.own_code import call, name_of
from ..base.validation import as_signs
from ..selection.choice import Choice
from .contract import Method, OneVsRest, Problem
from .guard import Chooser, Rule, no_account
from .methods import METHODS, RULES, as_method
from .own_estimators import estimator_method, is_estimator

# (y_svm, y_s3vm, y, X) -> the labels, or a record with `labels` and perhaps `selected`
RuleFunction: TypeAlias = Callable[[Ints, Ints, Ints, Rows], Any]


def guarded(
    rule: str | RuleFunction, proposal: Any = "tsvm", *, name: str | None = None
) -> Method[Any]:
    """The method in which `rule` chooses between the SVM's labels and those of `proposal`.

    `transduce`, `induce`, `estimate_accuracy` and `reproduce` take it in place of a method's name.

    - `rule`: "s3vm-c", "s3vm-p", "s3vm-us", or a function `rule(y_svm, y_s3vm, y, X)`. That gets
      both machines' labels for the unlabeled rows, the given labels, and all rows, the labeled
      ones first. It returns a label for each unlabeled row. All labels are -1 and +1: with more
      than two classes, it is called for each class against the rest.
    - `proposal`: a method or its name, or an estimator whose `fit` takes -1 for "no label", as in
      scikit-learn. A copy of it is fitted.
    - `name`: for messages, tables and legends. By default it is like "s3vm-us over blend", or for
      a function over TSVM just that function's name.
    """
    chosen, proposer = as_rule(rule), as_proposal(proposal)
    if name is None and callable(rule) and proposer.name == "tsvm":
        name = name_of(rule)
    elif name is None:
        name = f"{name_of(rule)} over {proposer.name}"
    return replace(chosen.over(proposer), name=name)


def as_rule(rule: str | RuleFunction) -> Rule[Any]:
    if callable(rule):
        return Rule(partial(_prepare, rule), no_account)
    if isinstance(rule, str) and rule in RULES:
        return RULES[rule]
    raise ValueError(
        f"rule must be a function rule(y_svm, y_s3vm, y, X) or one of {', '.join(RULES)}, "
        f"not {rule!r}"
    )


def as_proposal(proposal: Any) -> Method[Any]:
    if is_estimator(proposal):
        return estimator_method(proposal)
    if isinstance(proposal, Method) or (isinstance(proposal, str) and proposal in METHODS):
        return as_method(proposal)
    raise ValueError(
        f"proposal must be an instance of an estimator or one of {', '.join(METHODS)}, "
        f"not {proposal!r}"
    )


def apply_rule(rule: RuleFunction, y_svm: Ints, y_s3vm: Ints, y: Ints, X: Rows) -> Choice:
    """The rule's answer, checked. It gets copies, which it may change."""
    who = f"the rule {name_of(rule)}"
    answer = call(who, rule, y_svm.copy(), y_s3vm.copy(), y.copy(), X.copy())
    labels = as_signs(f"the answer of {who}", getattr(answer, "labels", answer), len(y_svm))
    # It has selected the rows that it changed. A record may name more, on which the machines agree.
    named = np.asarray(getattr(answer, "selected", np.full(len(labels), False)), dtype=bool)
    if named.shape != labels.shape:
        raise ValueError(f"`selected` in the answer of {who} must have {len(labels)} entries")
    return Choice(labels, selected=(labels != y_svm) | (named & (labels == y_s3vm)))


def _prepare(rule: RuleFunction, problem: Problem) -> Chooser[Choice]:
    def choose(binary: OneVsRest, y_svm: Ints, y_s3vm: Ints) -> Choice:
        if len(y_svm) == 0:  # Every row is labeled, so there is nothing to ask the rule.
            return Choice(y_svm, selected=np.full(0, False))
        choice = apply_rule(rule, y_svm, y_s3vm, binary.y, problem.geometry.X)
        invented = np.flatnonzero((choice.labels != y_svm) & (choice.labels != y_s3vm))
        # Such a label may say "not this class", which names no class if there are several others.
        if len(invented) and len(problem.classes) > 2:
            raise ValueError(
                f"the rule {name_of(rule)} gave the unlabeled row {invented[0]} a label that is "
                "neither machine's: with more than two classes, it must choose between theirs"
            )
        return choice

    return choose
