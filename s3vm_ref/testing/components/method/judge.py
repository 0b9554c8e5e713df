"""The judge of `method`. It goes through the stages: the SVM, TSVM, the structure, the rule.

Where the candidate shows a stage's result, that is judged, and the next stage starts from it. Where
it does not, its labels must follow from some right result of that stage.
"""

from typing import Any

import numpy as np

from ....base.arrays import Floats, Ints
from ...engine.invariants import Invariant, Violation
from ...engine.precision import Precision
from ..verdicts import EITHER, refuse_labels
from .guards import Rule, cluster_rule, graph_rule, tree_rule
from .optima import Machines, Scores

MOST_SHOWN = 3  # local optima, in a failure


def judge_method(
    method: str,
    X_labeled: Floats,
    y: Ints,
    X_unlabeled: Floats,
    kernel: str,
    width: float,
    C: float,
    precision: Precision,
    **answer: Floats,
) -> bool:
    """Each stage must be right. The case is non-trivial if the labels are not just the SVM's."""
    X = np.vstack([X_labeled, X_unlabeled])
    machines = Machines(X, y, kernel, width, C, precision.tolerance)
    for name in sorted({"labels", "y_svm", "assigned", "y_s3vm"} & set(answer)):
        is_sign = abs(answer[name]) == 1
        Invariant.WELL_FORMED.require(is_sign.all(), f"{name}: -1 and +1", answer[name])
    labels = answer["labels"]

    if method == "svm":
        _judge_svm(machines, labels)
        return len(set(labels)) == 2
    y_svm = _judge_svm(machines, answer.get("y_svm"))
    if method == "tsvm":
        _judge_tsvm(machines, answer.get("assigned"), labels)
    else:
        y_s3vm = _judge_tsvm(machines, answer.get("assigned"), answer.get("y_s3vm"))
        rule = RULES[method](machines, answer, precision)
        _judge_rule(machines, rule, y_svm, y_s3vm, labels)
    return bool(np.any(labels == -y_svm))


def _judge_svm(machines: Machines, shown: Floats | None) -> Ints:
    """The SVM's labels, as far as they are known."""
    right = machines.svm.labels
    if shown is None:
        return right
    wrong, f = shown == -right, machines.svm.f
    refuse_labels(Invariant.SVM_STAGE, wrong, shown, machines.l, "the signs of f", f=f)
    return shown.astype(np.int64)


def _judge_tsvm(machines: Machines, assigned: Floats | None, shown: Floats | None) -> Ints | None:
    """TSVM's labels, if what the candidate shows settles them."""
    scores = None if assigned is None else _judge_assigned(machines, assigned.astype(np.int64))
    if shown is None:
        return None if scores is None else scores.labels
    if scores is None:
        _judge_signs(machines, shown.astype(np.int64))
    else:
        wrong = shown == -scores.labels
        refuse_labels(Invariant.SIGN_OF_F, wrong, shown, machines.l, "the signs of f", f=scores.f)
    return shown.astype(np.int64)


def _judge_assigned(machines: Machines, assigned: Ints) -> Scores:
    count = int(np.sum(assigned > 0))
    Invariant.CLASS_COUNT.require(count == machines.positives, machines.positives, count)
    scores = machines.with_assigned(assigned)
    pair = scores.pair_to_switch(assigned)
    if pair:
        actual = "a positive with f = {:.6g} and a negative with {:.6g}".format(*scores.f[pair])
        rows = [machines.l + i for i in pair]
        expected = {"pairs to switch": "none", **_tsvm_settings(machines)}
        raise Violation(Invariant.NO_SWITCH, expected, actual, rows)
    return scores


def _judge_signs(machines: Machines, signs: Ints) -> None:
    """TSVM's labels, without the assigned ones that they came from."""
    # An assigned positive with f < 0 and a negative with f > 0 would be switched. So signs with as
    # many positives as were assigned are the assigned labels, and can be judged at any size.
    if not machines.can_list_optima and np.sum(signs > 0) == machines.positives:
        scores = machines.with_assigned(signs)
        expected = "the signs of f, when these labels are the assigned ones"
        wrong = signs == -scores.labels
        if wrong.any():
            rows = (machines.l + np.flatnonzero(wrong)).tolist()
            reasons = {"labels": expected, "f": scores.f[wrong], **_tsvm_settings(machines)}
            raise Violation(Invariant.TSVM_STAGE, reasons, {"labels": signs[wrong]}, rows)

    tried = []
    for right in machines.tsvm_labels(hint=signs * 1.0):
        if not np.any(signs == -right):
            return
        tried.append(right)
    nearest = min(tried, key=lambda right: np.sum(signs == -right))
    rows = (machines.l + np.flatnonzero(signs == -nearest)).tolist()
    actual: dict[str, Any] = {"labels": signs, "positive labels": np.sum(signs > 0)}
    if not np.any(signs == -machines.svm.labels):
        actual["hint"] = "these are the SVM's labels"
    elif np.sum(signs > 0) == machines.positives:
        actual["hint"] = "these may be the assigned labels, and TSVM predicts the signs of f"
    expected_labels = _optima(tried) | _tsvm_settings(machines)
    raise Violation(Invariant.TSVM_STAGE, expected_labels, actual, rows)


def _tsvm_settings(machines: Machines) -> dict[str, Any]:
    """The count and the costs that a right TSVM ends with, for a failure's message."""
    return {
        "assigned positives": f"{machines.positives} of {machines.u}",
        "final costs": (
            f"{machines.C:.6g} for a labeled row, {machines.C_positive:.6g} for an assigned "
            f"positive, {machines.C:.6g} for a negative"
        ),
    }


def _judge_rule(
    machines: Machines, rule: Rule, y_svm: Ints, y_s3vm: Ints | None, labels: Floats
) -> None:
    """Require that the labels are the rule's for `y_s3vm`, or if that is None, for some optimum."""
    if y_s3vm is not None:
        rule(y_svm, y_s3vm)
        return
    rule(y_svm, np.full(machines.u, EITHER))  # what holds whatever TSVM says
    tried, violations = [], []
    for possible in machines.tsvm_labels(hint=labels):
        try:
            rule(y_svm, possible)
            return
        except Violation as violation:
            tried.append(possible)
            violations.append(violation)
    nearest = min(violations, key=lambda violation: len(violation.rows))
    expected = {"y_svm": y_svm, **_optima(tried), **_tsvm_settings(machines)}
    expected["then"] = nearest.invariant.value[0]
    if isinstance(nearest.expected, dict):
        expected |= {f"at the wrong rows, {name}": one for name, one in nearest.expected.items()}
    actual = {"labels": labels, "hint": "return y_svm, assigned and y_s3vm too, to learn the stage"}
    raise Violation(Invariant.SOME_OPTIMUM, expected, actual, nearest.rows)


def _optima(labels: list[Ints]) -> dict[str, Any]:
    """TSVM's possible labels, for a failure's message."""
    distinct = np.unique(labels, axis=0)
    either = " (0 is either)" if np.any(distinct == EITHER) else ""
    if len(distinct) == 1:
        return {f"TSVM's only right labels{either}": distinct[0]}
    shown = enumerate(distinct[:MOST_SHOWN], start=1)
    return {f"TSVM's labels, choice {i} of {len(distinct)}{either}": one for i, one in shown}


RULES = {"s3vm-c": cluster_rule, "s3vm-p": graph_rule, "s3vm-us": tree_rule}
