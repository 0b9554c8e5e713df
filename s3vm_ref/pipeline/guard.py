"""What the methods share in which an S3VM proposes labels, and a two-class rule guards them."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

import numpy as np

from ..base.arrays import Array, Floats, Ints
from .contract import Explanation, Method, OneVsRest, Problem, Transduction
from .multiclass import against_rest, combine
from .result import Guarding, RuleChoice

Guarded: TypeAlias = Transduction[Guarding[RuleChoice]]
# A rule's account of its choice: its values for each row, by column name, and a sentence.
Account: TypeAlias = tuple[Mapping[str, Array], str]


def guard(
    problem: Problem, proposal: Floats, rule: Callable[[OneVsRest, Ints, Ints], RuleChoice]
) -> Guarded[RuleChoice]:
    """Let `rule(binary, y_svm, y_s3vm)` choose between the SVM and the proposed class scores.

    The rule is called for each class against the rest, with both machines' labels as -1 and +1.
    """
    svm, s3vm = problem.svm_scores.argmax(axis=1), proposal.argmax(axis=1)
    classes, choices = problem.classes.tolist(), {}
    for binary in problem.binaries:
        y_svm, y_s3vm = against_rest(svm, binary.positive), against_rest(s3vm, binary.positive)
        choices[classes[binary.positive]] = rule(binary, y_svm, y_s3vm)
    scores, selected = combine(list(choices.values()), problem.svm_scores, proposal)
    return problem.answer(scores, selected, proposal, details=Guarding(choices))


def guarded_method(
    run: Callable[[Problem], Guarded[RuleChoice]],
    account: Callable[[RuleChoice], Account],
    columns: tuple[str, ...] = (),
    *,
    takes_class_weight: bool = True,
    sample: int = Method.sample,
) -> Method[Guarding[RuleChoice]]:
    """A method that explains itself by its `account` of each choice, which gives these columns."""

    def explain(result: Guarded[RuleChoice], names: Array) -> Explanation:
        columns = {"s3vm": names[result.s3vm_labels]}
        disputed = np.sum(result.s3vm_labels != result.svm_labels)
        sentences = [f"The S3VM disputed {disputed} of the SVM's {len(result.labels)} labels."]
        for positive, choice in result.details.choices.items():
            values, sentence = account(choice)
            # A row shows the values of the two-class problem of the class that was proposed for it.
            proposed = result.s3vm_labels == positive
            for name, column in values.items():
                columns[name] = np.where(proposed, column, columns.get(name, column))
            if len(names) > 2:
                sentence = f"{names[positive]} against the rest: {sentence}"
            sentences.append(sentence)
        source = np.where(result.labels != result.svm_labels, "s3vm", "svm")
        return Explanation(source, columns, sentences)

    return Method(
        run,
        explain,
        columns=("s3vm", *columns),
        sources=("svm", "s3vm"),
        takes_class_weight=takes_class_weight,
        sample=sample,
    )
