"""The exercises of chapters 7 to 9: the paper's three rules.

In most examples the machines disagree on every row, so the answer shows who labeled each.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from ...base.arrays import Floats, Ints
from ...textbook.linkage import single_linkage
from ...textbook.paths import path_lengths
from ..small_inputs import distances_on_a_line, graph, leaning
from .definition import Example, Exercise, Part, Values
from .trees import LINE

CHANGED = "the rows of U that differ from y_svm"


def _read_labels(labels: Any, y_svm: Ints, **_: Any) -> Values:
    """The labels, and the rows on which they overrule the SVM if they have the shape for that."""
    if np.shape(labels) != y_svm.shape:
        return {"labels": labels}
    return {"labels": labels, CHANGED: np.flatnonzero(labels != y_svm)}


def _rule(
    name: str, reminder: str, worked: Example, examples: Sequence[Example], **more: Any
) -> Exercise:
    """The exercise of one rule, which has one function, and a check of the same name."""
    function = name.replace("-", "_")
    main = Part(function, _read_labels, examples, shown_only=[CHANGED], reminder=reminder)
    return Exercise(name, worked, main, component=name, **more)


def _rounding_hint(name: str, share: float, rows: int) -> Iterator[str]:
    """A hint, if the setting `name` times `rows` is a whole number that floats would miss."""
    exact = Fraction(str(share)) * rows
    if exact.denominator == 1 and Fraction(share) * rows != exact:
        yield (
            f"Here {share} * {rows} is exactly {exact}, so rounding matters. A float holds "
            f"{share} as {share:.20f}, and Fraction({name}) keeps that error. "
            f"Fraction(str({name})) is exact."
        )


def _s3vm_p_hints(y_svm: Ints, eta: float, **_: Any) -> Iterator[str]:
    return _rounding_hint("eta", eta, len(y_svm))


def _s3vm_us_hints(y_svm: Ints, y_s3vm: Ints, y: Ints, D: Floats, epsilon: float) -> Iterator[str]:
    """Point out a tied vote, or a row that is exactly on the threshold."""
    p, n = path_lengths(single_linkage(D), y)
    t, threshold = (n - p)[len(y) :], Fraction(str(epsilon)) * len(D)
    B = [i for i in np.flatnonzero(y_svm != y_s3vm) if abs(t[i]) >= threshold]
    if B and y_s3vm[B] @ t[B] == 0:  # On B the SVM's vote is the negative of the S3VM's.
        yield "Here the vote is a tie, and a tie goes to the S3VM."
    if any(abs(t[i]) == threshold for i in B):
        yield f"Here a row has |t| = epsilon m = {threshold}. A row on the threshold is in B."
        yield from _rounding_hint("epsilon", epsilon, len(D))


def _labels(y_svm: list[int], y_s3vm: list[int], y: Sequence[int] = (1, -1)) -> dict[str, Any]:
    return {"y_svm": np.array(y_svm), "y_s3vm": np.array(y_s3vm), "y": np.array(y)}


def _disputed(*y_s3vm: int) -> dict[str, Any]:
    """The SVM says the opposite on every row."""
    return _labels([-label for label in y_s3vm], list(y_s3vm))


CHAPTER_7 = _labels([1, -1, 1, -1, -1], [1, 1, -1, 1, 1])
CHAPTER_7_STORY = "Chapter 7's line, with a positive at 0 and a negative at 21."

S3VM_C = _rule(
    "s3vm-c",
    "In each cluster, a machine's label bias is the sign of the sum of its labels.",
    Example(
        CHAPTER_7_STORY,
        CHAPTER_7 | {"clusters": np.array([0, 2, 0, 0, 1, 1, 2])},
        "`clusters` covers all m rows, the labeled ones first. In clusters 0, 1 and 2 the SVM's "
        "sums are 1, 0 and -2, and the S3VM's are 3, 0 and 0. So the S3VM gets only cluster 0.",
    ),
    [
        Example(
            "The labeled positive shares a cluster with both unlabeled rows.",
            _labels([1, -1], [1, 1]) | {"clusters": np.array([0, 1, 0, 0])},
            "The labeled row counts in both sums, which are 1 for the SVM and 3 for the S3VM. "
            "They have the same sign and the S3VM's is larger, so it gets the cluster.",
        ),
        Example(
            "Three unlabeled rows form cluster 1, in which both machines lean to -1.",
            _labels([-1, -1, 1], [-1, -1, -1]) | {"clusters": np.array([0, 0, 1, 1, 1])},
            "The sums are -1 and -3. The confidence is a sum's size without its sign, so the "
            "S3VM's is greater, and it gets the cluster.",
        ),
        Example(
            "Three unlabeled rows form cluster 1, in which the machines lean different ways.",
            _labels([-1, -1, 1], [1, 1, 1]) | {"clusters": np.array([0, 0, 1, 1, 1])},
            "The sums are -1 and 3. The S3VM is more confident, but its label bias is not the "
            "SVM's, so the SVM keeps the cluster.",
        ),
        Example(
            "Three unlabeled rows form cluster 1, in which the machines are equally confident.",
            _labels([1, 1, -1], [1, -1, 1]) | {"clusters": np.array([0, 0, 1, 1, 1])},
            "Both sums are 1. The S3VM needs a greater confidence, so the SVM keeps the cluster.",
        ),
        Example(
            "Two unlabeled rows form cluster 1, in which the SVM's labels cancel.",
            _labels([1, -1], [1, 1]) | {"clusters": np.array([0, 0, 1, 1])},
            "The sums are 0 and 2. The sign of 0 is 0 here, and not +1 as in the textbook's "
            "`sign`. So the label biases differ, and the SVM keeps the cluster.",
        ),
    ],
)


NEIGHBOURS_ON_THE_LINE = graph(
    7, {(0, 2): 1, (2, 3): 1 / 2, (3, 4): 1 / 3, (4, 5): 1 / 4, (5, 6): 1 / 6, (6, 1): 1 / 5}
)

S3VM_P = _rule(
    "s3vm-p",
    "A row's support h is the S3VM's label times its positive less its negative score. c counts "
    "the rows with h >= 0, and there is room for eta u rows, rounded down.",
    Example(
        CHAPTER_7_STORY,
        CHAPTER_7 | {"W": NEIGHBOURS_ON_THE_LINE, "eta": 0.8},
        "The supports h are 19, 15, -9, 1 and -11, each over 21. So c = 3, which is less than "
        "eta u = 4. The S3VM labels rows 0, 1 and 3 of U.",
    ),
    [
        Example(
            "Three unlabeled rows, whose positive scores are 0.7, 0.1 and 0.",
            _disputed(1, -1, 1) | {"W": leaning(7, 1, 0), "eta": 0.5},
            "A row's support is the S3VM's label times its positive less its negative score: "
            "0.4, 0.8 and -1. eta u = 1.5 is rounded down, and u counts only unlabeled rows. So "
            "the S3VM labels just the row of greatest support, row 1 of U.",
        ),
        Example(
            "Three unlabeled rows, whose positive scores are 0.8, 0.5 and 0.3.",
            _disputed(1, 1, 1) | {"W": leaning(8, 5, 3), "eta": 1.0},
            "The supports are 0.6, 0 and -0.4. There is room for three rows, but c = 2: a "
            "support of 0 counts, and a negative one does not.",
        ),
        Example(
            "Two unlabeled rows, whose positive scores are 0.9 and 0.7.",
            _labels([1, -1], [1, 1]) | {"W": leaning(9, 7), "eta": 0.5},
            "There is room for one row. Row 0 of U has the greater support and takes that place, "
            "though the machines agree on it. So no label changes.",
        ),
        Example(
            "Two unlabeled rows. The first is joined to the positive, and the second to nothing.",
            _disputed(1, 1) | {"W": graph(4, {(0, 2): 1}), "eta": 1.0},
            "No label reaches the second row, so both its scores are 0. That gives h = 0, but "
            "such a row is never counted or taken.",
        ),
    ],
    hints=_s3vm_p_hints,
)

THE_LINE = {"D": distances_on_a_line(*LINE)}
THE_LINE_STORY = "Chapter 6's line, where the unlabeled rows have t = n - p = 5, 4, 3, 2 and -1."

S3VM_US = _rule(
    "s3vm-us",
    "B holds the rows on which the machines disagree and |t| >= epsilon m.",
    Example(
        f"{CHAPTER_7_STORY} The unlabeled rows have t = n - p = 5, 4, 3, 2 and -1.",
        CHAPTER_7 | THE_LINE | {"epsilon": 0.25},
        "The threshold is 0.25 * 7 = 1.75, so B holds rows 1, 2 and 3 of U. The S3VM's vote is "
        "4 - 3 + 2 = 3 and the SVM's is -3. So the S3VM labels all of B, and nothing else.",
    ),
    [
        Example(
            THE_LINE_STORY,
            _disputed(1, 1, 1, 1, 1) | THE_LINE | {"epsilon": 0.5},
            "The threshold is epsilon m = 3.5, where m = 7 counts the labeled rows too. So B "
            "holds rows 0 and 1 of U. The S3VM wins by 9 to -9, and labels only those two.",
        ),
        Example(
            THE_LINE_STORY,
            _disputed(1, 1, 1, 1, -1) | THE_LINE | {"epsilon": 0.1},
            "The threshold is 0.7. It is the size of t that must reach it, so the last row is in "
            "B too. The S3VM wins by 15 to -15.",
        ),
        Example(
            THE_LINE_STORY,
            _labels([1, 1, -1, 1, -1], [1, -1, 1, 1, -1]) | THE_LINE | {"epsilon": 0.25},
            "B holds rows 1 and 2 of U. The S3VM's vote is -4 + 3 and the SVM's is 4 - 3: each "
            "row weighs as much as its t. The SVM wins all of B, even the row that backs the S3VM.",
        ),
        Example(
            THE_LINE_STORY,
            _labels([-1, 1, 1, 1, -1], [1, 1, -1, -1, -1]) | THE_LINE | {"epsilon": 0.25},
            "B holds rows 0, 2 and 3 of U. The S3VM's vote is 5 - 3 - 2 = 0, and so is the SVM's. "
            "A tie goes to the S3VM.",
        ),
        Example(
            "A positive at 0, a negative at 21, and rows at 1 and 3, which have t = 2 and 1.",
            _disputed(1, 1) | {"D": distances_on_a_line(0, 21, 1, 3), "epsilon": 0.5},
            "The threshold is 0.5 * 4 = 2. A row that is exactly on it is in B.",
        ),
    ],
    hints=_s3vm_us_hints,
)

# Its lesson is to learn from odd inputs, so no example points at its bugs.
REPAIR = replace(S3VM_US, name="repair", main=replace(S3VM_US.main, examples=[]))
