"""The exercise of chapter 12: a whole S3VM-us."""

from typing import Any

import numpy as np

from ..small_inputs import on_a_line
from .definition import Example, Exercise, Part, Values

STEPS = "y_svm", "assigned", "y_s3vm", "labels"


def _read_steps(returned: Any, **_: Any) -> Values:
    return {step: returned[step] for step in STEPS}


def _rows(labeled: dict[int, int], unlabeled: list[int], **settings: Any) -> dict[str, Any]:
    """`labeled` has the label of each place on a line."""
    return {
        "X_labeled": on_a_line(*labeled),
        "y": np.array(list(labeled.values())),
        "X_unlabeled": on_a_line(*unlabeled),
        "kernel": "linear",
        "width": 1.0,
        "C": 10.0,
    } | settings


WHOLE = Exercise(
    "whole",
    worked_example=Example(
        "Chapter 12's line.",
        _rows({0: -1, 12: 1}, [-2, -1, 1, 5, 7, 9]),
        "The SVM's boundary is at 6, and TSVM's at 3. Only the row at 5 is disputed. Its "
        "t is 1, which reaches the threshold of 0.8, so TSVM gets it.",
    ),
    main=Part(
        "whole_s3vm_us",
        _read_steps,
        [
            Example(
                "Half of the labels are positive, and there are five unlabeled rows.",
                _rows({0: -1, 12: 1}, [-1, 1, 5, 9, 10]),
                "r u = 2.5, which goes up to 3, though Python's round gives 2. TSVM's boundary "
                "is at 3. The disputed row at 5 has t = 0, so it keeps the SVM's label.",
            ),
            Example(
                "Three of the four labels are positive, and the cost is low.",
                _rows({0: -1, 10: 1, 11: 1, 12: 1}, [1, 2, 4, 9], C=1.0),
                "TSVM assigns +1 to three rows, with C_positive = 1/3 and C_negative = 1. Its "
                "scores are -1, -0.33, 1 and 4.33, so the row at 2 is assigned +1 but "
                "predicted -1. The row at 4 is disputed, and its t of -1 backs the SVM.",
            ),
            Example(
                "A negative between two positives, which needs the Gaussian kernel.",
                _rows({0: -1, -8: 1, 8: 1}, [1, 3, 6], kernel="gaussian", width=2.5),
                "With K = exp(-D^2 / 2.5^2), the SVM's scores are -0.8, 0.03 and 0.68. Use "
                "the width that is given, and not the mean distance.",
            ),
        ],
    ),
    component="method",
    check_options={"method": "s3vm-us"},
    answer_file="course/exercises/whole_answer.py",
)
