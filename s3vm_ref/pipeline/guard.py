"""What the methods share in which an S3VM proposes labels, and a two-class rule guards them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, TypeAlias

import numpy as np

from ..base.arrays import Array, Floats, Ints
from .contract import Explanation, Method, OneVsRest, Problem, Transduction
from .multiclass import against_rest, combine
from .result import Guarding, RuleChoice

GuardedResult: TypeAlias = Transduction[Guarding[RuleChoice]]
# choose(binary, y_svm, y_s3vm) decides for one class against the rest, on labels of -1 and +1.
Chooser: TypeAlias = Callable[[OneVsRest, Ints, Ints], RuleChoice]
# A rule's account of its choice: its values for each row, by column name, and a sentence.
Account: TypeAlias = tuple[Mapping[str, Array], str]


@dataclass(frozen=True)
class Rule(Generic[RuleChoice]):
    """A selection rule, apart from the machine that it guards."""

    # Reads what the rule needs of the rows, such as their dendrogram, once for all classes.
    prepare: Callable[[Problem], Chooser[RuleChoice]]
    account: Callable[[RuleChoice], Account]
    columns: tuple[str, ...] = ()  # those that `account` gives

    def over(self, proposal: Method[Any]) -> Method[Guarding[RuleChoice]]:
        """The method in which this rule chooses between the SVM's labels and the proposal's."""
        method = guarded_method(
            partial(self._run, proposal),
            self.account,
            self.columns,
            takes_class_weight=proposal.takes_class_weight,
            sample=proposal.sample,
        )
        if proposal.max_rows < method.max_rows:  # It takes more than the rule's one matrix.
            method = replace(method, memory=proposal.memory, max_rows=proposal.max_rows)
        return method

    def _run(self, proposal: Method[Any], problem: Problem) -> GuardedResult[RuleChoice]:
        choose = self.prepare(problem)  # First, since a dendrogram's matrix then becomes K.
        # The proposal may read a setting in a way of its own, which must not change the rule.
        settings = proposal.adjust(problem.settings) if proposal.adjust else problem.settings
        return guard(problem, proposal.result_on(problem.under(settings)).scores, choose)


def guard(
    problem: Problem, proposal: Floats, choose: Chooser[RuleChoice]
) -> GuardedResult[RuleChoice]:
    """Choose between the SVM and the proposed class scores, for each class against the rest."""
    svm, s3vm = problem.svm_scores.argmax(axis=1), proposal.argmax(axis=1)
    classes, choices = problem.classes.tolist(), {}
    for binary in problem.binaries:
        y_svm, y_s3vm = against_rest(svm, binary.positive), against_rest(s3vm, binary.positive)
        choices[classes[binary.positive]] = choose(binary, y_svm, y_s3vm)
    scores, selected = combine(list(choices.values()), problem.svm_scores, proposal)
    return problem.answer(scores, selected, proposal, details=Guarding(choices))


def guarded_method(
    run: Callable[[Problem], GuardedResult[RuleChoice]],
    account: Callable[[RuleChoice], Account],
    columns: tuple[str, ...] = (),
    *,
    takes_class_weight: bool = True,
    sample: int = Method.sample,
) -> Method[Guarding[RuleChoice]]:
    """A method that explains itself by its `account` of each choice, which gives these columns."""
    return Method(
        run,
        partial(_explain, account),
        columns=("s3vm", *columns),
        sources=("svm", "s3vm"),
        takes_class_weight=takes_class_weight,
        sample=sample,
    )


def unguarded_method(scores: Callable[[Problem], Floats]) -> Method[Guarding[Any]]:
    """The method that takes every label of an S3VM, given the function for its class scores."""
    return guarded_method(partial(_take_every_label, scores), no_account)


def no_account(choice: object) -> Account:
    return {}, ""


def _take_every_label(scores: Callable[[Problem], Floats], problem: Problem) -> GuardedResult[Any]:
    proposal = scores(problem)
    every_row = np.full(len(proposal), True)
    return problem.answer(proposal, every_row, proposal, details=Guarding(choices={}))


def _explain(
    account: Callable[[RuleChoice], Account], result: GuardedResult[RuleChoice], names: Array
) -> Explanation:
    columns = {"s3vm": names[result.s3vm_labels]}
    disputed = np.sum(result.s3vm_labels != result.svm_labels)
    sentences = [f"The S3VM disputed {disputed} of the SVM's {len(result.labels)} labels."]
    for positive, choice in result.details.choices.items():
        values, sentence = account(choice)
        # A row shows the values of the two-class problem of the class that was proposed for it.
        proposed = result.s3vm_labels == positive
        for name, column in values.items():
            if name in columns:
                columns[name] = np.where(proposed, column, columns[name])
            else:  # The first problem fills every row. With two classes it is the only one.
                columns[name] = np.array(column)
        if len(names) > 2:
            sentence = f"{names[positive]} against the rest: {sentence}"
        sentences.append(sentence)
    source = np.where(result.labels != result.svm_labels, "s3vm", "svm")
    return Explanation(source, columns, sentences)
