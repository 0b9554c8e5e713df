"""What the methods share in which an S3VM proposes labels, and a two-class rule guards them."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np

from ..base.arrays import Array, Floats, Ints
from ..selection.choice import Choice
from .contract import Explanation, Problem, Side, Transduction
from .multiclass import against_rest, combine

# From a rule's choice: its values for each row, and a sentence.
Account: TypeAlias = tuple[Mapping[str, Array], str]


def guard(
    problem: Problem, proposal: Floats, rule: Callable[[Side, Ints, Ints], Choice]
) -> Transduction:
    """Give the rule each class against the rest, with the two machines' y_svm and y_s3vm."""
    svm, s3vm = problem.svm_scores.argmax(axis=1), proposal.argmax(axis=1)
    choices = {
        problem.classes.tolist()[side.positive]: rule(
            side, against_rest(svm, side.positive), against_rest(s3vm, side.positive)
        )
        for side in problem.sides
    }
    scores, selected = combine(list(choices.values()), problem.svm_scores, proposal)
    return problem.answer(scores, selected, proposal, choices=choices)


def explained_by(account: Callable[[Any], Account]) -> Callable[[Transduction, Array], Explanation]:
    """A method's `explain`, from its account of one choice."""

    def explain(result: Transduction, names: Array) -> Explanation:
        columns, several = {"s3vm": names[result.s3vm_labels]}, len(result.choices) > 1
        disputed = np.sum(result.s3vm_labels != result.svm_labels)
        sentences = [f"The S3VM disputed {disputed} of the SVM's {len(result.labels)} labels."]
        for positive, choice in result.choices.items():
            values, words = account(choice)
            # With several problems, a row shows that of the class that was proposed for it.
            rows = (result.s3vm_labels == positive) | (not several)
            for name, column in values.items():
                columns[name] = np.where(rows, column, columns.get(name, column))
            sentences.append(f"{names[positive]} against the rest: {words}" if several else words)
        source = np.where(result.labels != result.svm_labels, "s3vm", "svm")
        return Explanation(source, columns, sentences)

    return explain
