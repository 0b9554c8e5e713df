"""The exercise of chapter 3: TSVM."""

from typing import Any

import numpy as np

from ...base.arrays import Floats
from ...textbook.kernels import linear_kernel
from ..small_inputs import floats, on_a_line
from .definition import Example, Exercise, Part, named


def _tsvm_input(X: Floats, positives: int = 1, **given_costs: float) -> dict[str, Any]:
    """The first row is a labeled negative, and the second a labeled positive.

    `positives` is how many of the other rows TSVM must assign +1.
    """
    costs = {"C": 10.0, "C_positive": 10.0, "C_negative": 10.0} | given_costs
    return {"K": linear_kernel(X), "y": np.array([-1, 1])} | costs | {"positives": positives}


TWO_LAYERS = floats([-8, -2], [8, 2], [-1, -3], [-2, -3], [1, -2], [-1, 2], [1, 3], [2, 3])
TWO_LAYERS_STORY = (
    "A negative at (-8, -2) and a positive at (8, 2). The unlabeled rows are (-1, -3), (-2, -3), "
    "(1, -2), and (-1, 2), (1, 3), (2, 3)."
)

TSVM = Exercise(
    "tsvm",
    worked_example=Example(
        "Chapter 3's line: a negative at 0, a positive at 12, and unlabeled rows at -2, "
        "-1, 1, 5, 7 and 9.",
        _tsvm_input(on_a_line(0, 12, -2, -1, 1, 5, 7, 9), positives=3),
        "The three that score highest get +1, and nothing is switched. At the full costs "
        "the band runs from 1 to 5, so f(x) = (x - 3) / 2.",
    ),
    main=Part(
        "tsvm",
        named("assigned", "alpha", "b"),
        [
            Example(
                "A negative at 0, a positive at 12, and unlabeled rows at 10, 7 and 8. Only "
                "one of them may be positive.",
                _tsvm_input(on_a_line(0, 12, 10, 7, 8), positives=1),
                "The first SVM scores all three above 0, but only the highest gets +1. The "
                "last band runs from 8 to 10, so f(x) = x - 9.",
            ),
            Example(
                "A negative at 0, a positive at 12, and unlabeled rows at 5 and 7, which "
                "are cheap.",
                _tsvm_input(on_a_line(0, 12, 5, 7), C_positive=0.002, C_negative=0.001),
                "Both stay inside the band, so their multipliers equal their last costs: "
                "C_negative for the row at 5 and C_positive for the row at 7, times s. The "
                "last SVM must be trained with s at exactly 1.",
            ),
            Example(
                TWO_LAYERS_STORY,
                _tsvm_input(TWO_LAYERS, positives=3),
                "The first SVM assigns -1, -1, +1, -1, +1, +1. As s grows, the boundary "
                "turns, until (1, -2) scores below (-1, 2). That pair is switched. A search "
                "that begins with a large s bends to its first guess, and never switches.",
            ),
            Example(
                f"{TWO_LAYERS_STORY} They are cheap.",
                _tsvm_input(TWO_LAYERS, positives=3, C_positive=0.0075, C_negative=0.005),
                "(1, -2) and (-1, 2) are switched only when s is 1. A row that is switched "
                "takes the cost of its new label at once. All six stay inside the band, so "
                "their multipliers equal their costs.",
            ),
            Example(
                "A negative at 0, a positive at 12, and unlabeled rows at 4 and 8, which are "
                "far dearer than the labeled ones.",
                _tsvm_input(on_a_line(0, 12, 4, 8), C=0.01, C_positive=1e4, C_negative=1e4),
                "Even at the first s they outweigh the labeled rows, so no switch can mend a "
                "wrong first assignment. The row at 8 scores highest under the first SVM, so "
                "it gets +1. np.argsort and sorted put the lowest first.",
            ),
            Example(
                "A negative at 0, a positive at 12, and unlabeled rows at 2 and 4. None of "
                "them may be positive.",
                _tsvm_input(on_a_line(0, 12, 2, 4), positives=0),
                "Both get -1, and there is no pair to switch. Beware that the slice [-0:] "
                "is a whole array, and that an empty array has no minimum.",
            ),
        ],
        reminder="s is the share of their full cost that the unlabeled rows carry.",
    ),
    component="tsvm",
)
