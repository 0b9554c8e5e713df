"""What a selection rule should do, whatever structure it reads from the rows."""

import copy
from typing import Any

import numpy as np
from hypothesis import strategies as st

from ...base.arrays import Array, Mask
from ...pipeline.own_rules import RuleFunction
from ..engine.cases import Case
from ..strategies import predictions, problems
from .running import Property
from .ties import labels_of


@st.composite
def _disputes(draw: st.DrawFn) -> Case:
    """Two machines' labels on rows without ties, so that a rule has one right answer."""
    problem = draw(problems(ties=False))
    y_svm, y_s3vm = draw(predictions(problem.u))
    return {"y_svm": y_svm, "y_s3vm": y_s3vm, "y": problem.y, "X": problem.X}


def _labels(rule: RuleFunction, case: Case) -> Array:
    return labels_of(_answer(rule, case))


def _answer(rule: RuleFunction, case: Case) -> Any:
    answer, u = rule(*copy.deepcopy(case).values()), len(case["y_svm"])
    shape = labels_of(answer).shape
    if shape != (u,):
        raise AssertionError(f"For {u} unlabeled rows, the rule's labels have the shape {shape}.")
    return answer


def _require(holds: Mask, statement: str, case: Case, answer: Array) -> None:
    __tracebackhide__ = True  # for pytest
    if not holds.all():
        shown = [
            f"{name:>8}: {value.tolist()}" for name, value in (case | {"answer": answer}).items()
        ]
        rows = np.flatnonzero(~holds).tolist()
        raise AssertionError("\n".join([f"{statement}, at the unlabeled rows {rows}.", *shown]))


def keeps_agreed_labels(rule: RuleFunction, case: Case) -> None:
    labels = _labels(rule, case)
    from_a_machine = (labels == case["y_svm"]) | (labels == case["y_s3vm"])
    _require(from_a_machine, "A label is neither machine's", case, labels)


def selects_only_disputed_rows(rule: RuleFunction, case: Case) -> None:
    """A rule that returns labels alone is taken to select the rows that it changes."""
    answer = _answer(rule, case)
    selected = np.asarray(getattr(answer, "selected", labels_of(answer) != case["y_svm"]), bool)
    disputed = case["y_svm"] != case["y_s3vm"]
    _require(disputed | ~selected, "A row on which the machines agree is selected", case, selected)


def treats_the_classes_alike(rule: RuleFunction, case: Case) -> None:
    negated = case | {name: -case[name] for name in ("y_svm", "y_s3vm", "y")}
    labels = _labels(rule, case)
    _require(labels == -_labels(rule, negated), "Exchanging the classes matters", case, labels)


def ignores_the_row_order(rule: RuleFunction, case: Case) -> None:
    l, X = len(case["y"]), case["X"]
    backwards = {name: case[name][::-1] for name in ("y_svm", "y_s3vm", "y")}
    backwards["X"] = np.vstack([X[:l][::-1], X[l:][::-1]])
    labels = _labels(rule, case)
    _require(labels == _labels(rule, backwards)[::-1], "Reversing the rows matters", case, labels)


def accepts_its_own_answer(rule: RuleFunction, case: Case) -> None:
    labels = _labels(rule, case)
    again = _labels(rule, case | {"y_s3vm": labels})
    _require(labels == again, "Offered its own answer as the S3VM's, it declines", case, labels)


RULE_INVARIANTS = {
    name: Property(name, check, _disputes())
    for name, check in {
        "keeps agreed labels": keeps_agreed_labels,
        "selects only disputed rows": selects_only_disputed_rows,
        "treats the classes alike": treats_the_classes_alike,
        "ignores the row order": ignores_the_row_order,
        "accepts its own answer": accepts_its_own_answer,
    }.items()
}
