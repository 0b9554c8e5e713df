"""Why an unlabeled row got its label, in words. The same reason always has the same words."""

import numpy as np

from .recording import Trace
from .steps import Algorithm1, Algorithm2, Algorithm3

ROUNDING = 1e-9  # in a score, which is 1 on the margin


def reason(run: Trace, i: int) -> str:
    """For row i of the unlabeled ones."""
    if run.svm is None:
        return _by_propagation(run, i)
    y_svm = run.svm.labels[i]
    if run.tsvm is None and abs(run.svm.scores[i]) < ROUNDING:
        return "The SVM's score is 0 but for rounding, so either label would be as good."
    if run.tsvm is None:
        return f"The SVM's score is {run.svm.scores[i]:.3f}, and its sign is the label."
    y_s3vm = run.tsvm.labels[i]
    if y_s3vm == y_svm:
        return f"Both machines say {y_svm:+d}, so there is nothing to choose."
    dispute = f"The SVM says {y_svm:+d} and TSVM says {y_s3vm:+d}."
    if isinstance(run.rule, Algorithm1):
        return f"{dispute} {_by_clusters(run.rule, i)}"
    if isinstance(run.rule, Algorithm2):
        return f"{dispute} {_by_graph(run.rule, i)}"
    if isinstance(run.rule, Algorithm3):
        return f"{dispute} {_by_tree(run.rule, i, y_s3vm)}"
    first, last = run.tsvm.first_assigned[i], run.tsvm.assigned[i]
    if last != y_s3vm:
        return (
            f"{dispute} It was assigned {last:+d}, but the rows around it pulled its score across."
        )
    if first == last:
        return f"{dispute} Its rank gave it {first:+d} in the first assignment, and it ended so."
    return f"{dispute} It was first assigned {first:+d}, and was switched to {last:+d}."


def _by_clusters(rule: Algorithm1, i: int) -> str:
    c = rule.clusters[i]
    if rule.lb_svm[c] != rule.lb_s3vm[c]:
        return (
            f"In its cluster {c + 1} their label biases differ ({rule.lb_svm[c]:+d} and "
            f"{rule.lb_s3vm[c]:+d}), so the SVM labels it."
        )
    verdict = "greater, so TSVM" if rule.selected[i] else "no greater, so the SVM"
    return (
        f"In its cluster {c + 1} both have the label bias {rule.lb_svm[c]:+d}. TSVM's confidence, "
        f"{rule.cf_s3vm[c]} against {rule.cf_svm[c]}, is {verdict} labels it."
    )


def _by_graph(rule: Algorithm2, i: int) -> str:
    if not rule.reached[i]:
        return "No label reaches it in the graph, so the SVM labels it."
    if rule.h[i] < 0:
        return f"Propagation is against TSVM (h = {rule.h[i]:.4f}), so the SVM labels it."
    verdict, machine = ("within", "TSVM") if rule.selected[i] else ("outside", "the SVM")
    return (
        f"Propagation backs TSVM with h = {rule.h[i]:.4f}. That ranks {rule.ranks[i]}, {verdict} "
        f"the top {min(rule.quota, rule.c)}, so {machine} labels it."
    )


def _by_tree(rule: Algorithm3, i: int, y_s3vm: int) -> str:
    paths = f"Its t = n - p = {rule.n[i]} - {rule.p[i]} = {rule.t[i]}"
    if not rule.B[i] and rule.t[i] == 0:
        return "It meets both classes in one merge, so t = 0 and it is not in B. The SVM labels it."
    if not rule.B[i]:
        return f"{paths}, and |t| < {rule.threshold:g}, so it is not in B. The SVM labels it."
    winner = "TSVM" if rule.selected[i] else "The SVM"
    vote = f"{max(rule.s3vm_vote, rule.svm_vote)} to {min(rule.s3vm_vote, rule.svm_vote)}"
    words = f"{paths}, and |t| ≥ {rule.threshold:g}, so it is in B. {winner} won B's vote, {vote}."
    backs_tsvm = y_s3vm * rule.t[i] > 0
    if rule.t[i] != 0 and backs_tsvm != rule.selected[i]:
        words += " The row's own t was on the losing side, but one vote decides for all of B."
    return words


def _by_propagation(run: Trace, i: int) -> str:
    assert run.graph
    if not run.graph.reached[i]:
        return "No label reaches it in the graph, so it gets the plain SVM's label."
    second, best = np.sort(run.graph.F[i])[-2:]
    words = f"That class has its highest score, {best:.3f}. The next is {second:.3f}."
    if run.graph.F[i].argmax() != run.graph.limit[i].argmax():
        words += " It leads only once the scores are fitted to the classes' shares."
    return words
