"""S3VM-us: TSVM, guarded by a dendrogram."""

from ...selection.by_hierarchy import HierarchyChoice, by_hierarchy
from ..contract import Problem
from ..guard import Account, Chooser, Rule
from . import tsvm


def prepare(problem: Problem) -> Chooser[HierarchyChoice]:
    tree, epsilon = problem.geometry.tree, problem.settings.epsilon
    return lambda binary, y_svm, y_s3vm: by_hierarchy(y_svm, y_s3vm, binary.y, tree, epsilon)


def account(choice: HierarchyChoice) -> Account:
    values = {"p": choice.p, "n": choice.n, "t": choice.t}
    if not choice.B.any():
        return values, "The dendrogram was confident about no disputed row, so there was no vote."
    return values, (
        f"The dendrogram was confident about {choice.B.sum()} of {choice.S.sum()} disputed rows, "
        f"and their vote went to the {'S3VM' if choice.selected.any() else 'SVM'} "
        f"(S3VM {choice.s3vm_vote}, SVM {choice.svm_vote})."
    )


RULE = Rule(prepare, account, columns=("p", "n", "t"))
METHOD = RULE.over(tsvm.METHOD)
