"""S3VM-us: TSVM, guarded by a dendrogram."""

from ...selection.by_hierarchy import HierarchyChoice, by_hierarchy
from ..contract import Problem
from ..guard import Account, Guarded, guard, guarded_method


def run(problem: Problem) -> Guarded[HierarchyChoice]:
    tree, epsilon = problem.geometry.tree, problem.settings.epsilon
    return guard(
        problem,
        problem.tsvm_scores,
        lambda binary, y_svm, y_s3vm: by_hierarchy(y_svm, y_s3vm, binary.y, tree, epsilon),
    )


def account(choice: HierarchyChoice) -> Account:
    values = {"p": choice.p, "n": choice.n, "t": choice.t}
    if not choice.B.any():
        return values, "The dendrogram was confident about no disputed row, so there was no vote."
    return values, (
        f"The dendrogram was confident about {choice.B.sum()} of {choice.S.sum()} disputed rows, "
        f"and their vote went to the {'S3VM' if choice.selected.any() else 'SVM'} "
        f"(S3VM {choice.s3vm_vote}, SVM {choice.svm_vote})."
    )


METHOD = guarded_method(run, account, columns=("p", "n", "t"))
