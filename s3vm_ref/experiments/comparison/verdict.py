"""Whether the candidate is as good as the reference.

Accuracy has no say, since a poor search can be the more accurate. A figure counts against the
candidate only if its whole 95% interval is past the limit. The limits lie between what right
programs and one without annealing reach; docs/comparing.md has those figures.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .measuring import Measured
from .summary import Summary, pooled_share


class Limits(NamedTuple):
    most_objective: float  # times the reference's
    least_equal: float  # the share of equal labels, for the SVM and TSVM
    least_equal_if_guarded: float  # the same, among the rows where a side leaves the SVM
    enough_changed: int  # labels of S3VM-c, to tell a factor of two from chance


OVERALL = Limits(
    most_objective=1.01, least_equal=0.985, least_equal_if_guarded=0.9, enough_changed=100
)
# These are looser, as each of many sets could be unlucky.
ANY_SET = Limits(
    most_objective=1.05, least_equal=0.95, least_equal_if_guarded=0.5, enough_changed=200
)


def judge(method: str, sets: Sequence[Summary], overall: Summary) -> tuple[bool, str]:
    """Whether it passes, and the verdict in words."""
    shows_assigned = not np.isnan(overall.objective_ratio.value)
    for summary in (overall, *sets):
        limits = OVERALL if summary is overall else ANY_SET
        where = "Over all data sets" if summary is overall else f"On {summary.name}"
        if summary.objective_ratio.low > limits.most_objective:
            return False, (
                f"{where}, its TSVM ends at poorer local optima, with "
                f"{summary.objective_ratio.value:.2f} times the reference's objective. Does it "
                f"raise the costs slowly, and switch to the end? {_speed(sets, overall)}"
            )
        if fault := _other_labels(method, summary.measured, limits):
            advice = "`s3vm-ref check` may show why."
            if method != "svm" and not shows_assigned:
                advice += (
                    " If it searches in another way than ours, return `assigned`, the labels that"
                    " TSVM trained with. It then passes if its objective is no worse."
                )
            return False, f"{where}, {fault}. {advice} {_speed(sets, overall)}"

    return True, f"{_what_a_pass_shows(method, overall)} {_speed(sets, overall)}"


def _what_a_pass_shows(method: str, overall: Summary) -> str:
    """The verdict in words, if no fault was proved. It names any figure that looks poor."""
    more = "but there are too few splits to tell that from chance. Add splits or data sets."
    objective, agreement = overall.objective_ratio.value, overall.agreement.value
    theirs, ours = np.sum([one.changed for one in overall.measured], axis=0)
    if method == "svm":
        return "Its labels are an optimal SVM's."
    if objective > ANY_SET.most_objective:
        return f"Its TSVM's objective is {objective:.2f} times the reference's, {more}"
    if method == "s3vm-c" and max(theirs, ours) > 2 * min(theirs, ours):
        return f"It changes {theirs:.0f} of the SVM's labels, and the reference {ours:.0f}, {more}"
    if not np.isnan(objective):
        return f"Its TSVM's objective, at {objective:.3f} times ours, is not measurably worse."
    if method == "s3vm-c":
        return (
            "It changes about as many labels as the reference. Which ones depends on k-means: "
            "return `assigned` and `clusters` to have those judged."
        )
    if overall.counted == 0:
        return "Neither side changes any of the SVM's labels, which shows little. Add data sets."
    if agreement < _least_equal(method, OVERALL):
        return f"It has only {agreement:.1%} of the reference's labels, {more}"
    return f"It has {agreement:.1%} of the reference's labels."


def _least_equal(method: str, limits: Limits) -> float:
    return limits.least_equal_if_guarded if method.startswith("s3vm") else limits.least_equal


def _other_labels(method: str, measured: Sequence[Measured], limits: Limits) -> str:
    """How its labels differ from the reference's, or "" if they do not differ too much."""
    # Where `assigned` shows that it has found another optimum, it may rightly give other labels.
    splits = [one for one in measured if not one.is_at_another_optimum]
    least = _least_equal(method, limits)
    if method != "s3vm-c":
        equal = pooled_share([one.equal for one in splits], [one.counted for one in splits])
        is_too_low = equal.high < least
        return f"it has only {equal.value:.1%} of the reference's labels" if is_too_low else ""

    # k-means starts at random, so two right runs change other rows. But they change about as many,
    # and only to TSVM's labels.
    changed = [one.changed.candidate for one in splits]
    theirs, ours = sum(changed), sum(one.changed.reference for one in splits)
    if max(theirs, ours) > max(2 * min(theirs, ours), limits.enough_changed):
        return f"it changes {theirs:.0f} of the SVM's labels, and the reference {ours:.0f}"
    disputed = pooled_share([one.disputed for one in splits], changed)
    if disputed.high < least:
        return f"only {disputed.value:.1%} of its changed labels are the reference TSVM's"
    return ""


def _speed(sets: Sequence[Summary], overall: Summary) -> str:
    sentence = f"It takes {overall.time_ratio.value:.3g} times the reference's time"
    if len(sets) == 1:
        return f"{sentence}."
    by_time = sorted(sets, key=lambda summary: summary.time_ratio.value)
    best, worst = (f"{one.time_ratio.value:.3g} on {one.name}" for one in (by_time[0], by_time[-1]))
    return f"{sentence}, from {best} to {worst}."
