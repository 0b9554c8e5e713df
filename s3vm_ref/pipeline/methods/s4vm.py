"""S4VM: the labels that gain most over the SVM in the worst of several separators."""

from ...base.arrays import sign
from ...selection.by_worst_case import WorstCaseChoice, by_worst_case
from ...svm.separators import Search, separators
from ..contract import Problem
from ..guard import Account, GuardedResult, guard, guarded_method
from ..multiclass import class_scores
from ..settings import SOLVERS


def run(problem: Problem) -> GuardedResult[WorstCaseChoice]:
    K, solver = problem.geometry.K, SOLVERS[problem.settings.solver]
    search = Search(seed=problem.settings.seed)
    svm_signs = sign(problem.svm_scores)  # a column for each class against the rest
    found = {
        binary.positive: separators(
            K, binary.y, svm_signs[:, binary.positive], binary.ratio, search, solver, progress
        )
        for binary, progress in problem.binaries_with_progress()
    }
    # The proposal is the labeling of the best separator, which comes first. A labeling must keep
    # the share of positives, so a row's label may differ from its score's sign. We therefore take
    # the sign from the label and the size from the score, plus 1 lest a score of 0 lose the sign.
    proposal = class_scores([one.labelings[0] * (1 + abs(one.scores[0])) for one in found.values()])
    # The rule weighs all the labelings, and so does not read the proposal's labels.
    return guard(
        problem,
        proposal,
        lambda binary, y_svm, _: by_worst_case(y_svm, found[binary.positive].labelings),
    )


def account(choice: WorstCaseChoice) -> Account:
    outcome = "stands" if choice.worst_gain >= 0 else "was refused"
    sentence = f"The safest answer gains {choice.worst_gain:g} in the worst case, and {outcome}."
    relaxed = choice.relaxed.round(4) + 0.0  # Adding 0.0 turns -0.0 into 0.0.
    return {"against": choice.against, "relaxed": relaxed}, sentence


METHOD = guarded_method(
    run, account, columns=("against", "relaxed"), takes_class_weight=False, sample=1000
)
