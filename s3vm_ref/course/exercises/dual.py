"""The exercise of chapter 1: the SVM, from its dual."""

from typing import Any

import numpy as np

from ...base.arrays import Floats, Ints
from ...textbook.kernels import linear_kernel
from ...textbook.quadratic import minimise_quadratic
from ...textbook.svm import best_bias, score, solve_dual
from ..small_inputs import floats, on_a_line
from .definition import Example, Exercise, Part, Values, named


def _read_bias(b: Any, K: Floats, y: Ints, C: Floats, alpha: Floats) -> Values:
    """Several biases can be right, so it is their loss that is compared."""
    slack = np.maximum(0, 1 - y * score(K, y, alpha, b))
    return {"b": b, "the slacks": slack, "sum of C_i slack_i": C @ slack}


def _candidates(K: Floats, y: Ints, alpha: Floats) -> Floats:
    """Each row's candidate: the b that gives it the score y_i."""
    return np.asarray(y - score(K, y, alpha, 0))


def _svm_input(X: Floats, y: list[int], C: list[float]) -> dict[str, Any]:
    return {"K": linear_kernel(X), "y": np.array(y), "C": floats(*C)}


FOUR_ROWS = floats([0, 0], [2, 2], [-2, -1], [3, 5]), [-1, 1, -1, 1]
FOUR_ROWS_STORY = "Chapter 1's rows: (0, 0) and (-2, -1) are negative, (2, 2) and (3, 5) positive."

SOLVE_DUAL = Part(
    "solve_dual",
    named("alpha"),
    [
        Example(
            "A negative at 1 and a positive at 3, on a line.",
            _svm_input(on_a_line(1, 3), [-1, 1], [10, 10]),
            "Q = [[1, -3], [-3, 9]], and y' alpha = 0 makes both multipliers equal to some a. So "
            "the dual is 2a - 4a^2 / 2, which is greatest at a = 1/2.",
        ),
        Example(
            "The same two rows, with lower costs that differ.",
            _svm_input(on_a_line(1, 3), [-1, 1], [0.4, 0.1]),
            "The dual rises until both multipliers are 1/2. But each must stay at or below its "
            "own C_i, and they must stay equal, so both stop at 0.1.",
        ),
        Example(
            "A negative at 0, and positives at 2, 1 and 5. The row at 1 is cheap.",
            _svm_input(on_a_line(0, 2, 1, 5), [-1, 1, 1, 1], [10, 10, 0.5, 10]),
            "The band runs from 0 to 2, so w = 1. The row at 1 is inside it, so its multiplier is "
            "its cost. The row at 5 is beyond it, so its multiplier is 0, the lower bound.",
        ),
    ],
    mistakes={
        "the solver gets q = +1. It minimises, so it needs the dual's negative, with q = -1": (
            lambda K, y, C: minimise_quadratic(np.outer(y, y) * K, np.ones(len(y)), C, y)
        ),
        "K takes the place of Q. Beware that y * K * y is K, since NumPy spreads both y over the "
        "columns. np.outer(y, y) has the entries y_i y_j": (
            lambda K, y, C: minimise_quadratic(K, -np.ones(len(y)), C, y)
        ),
        "P is Q / 2. The solver halves P itself": lambda K, y, C: solve_dual(K / 2, y, C),
        "P is 2 Q": lambda K, y, C: solve_dual(2 * K, y, C),
        "the condition is that the alpha_i sum to 0, and not the alpha_i y_i": (
            lambda K, y, C: np.zeros(len(y))
        ),
        "every row gets the highest of the costs": (
            lambda K, y, C: solve_dual(K, y, np.full(len(y), C.max()))
        ),
    },
)

BEST_BIAS = Part(
    "best_bias",
    _read_bias,
    [
        Example(
            f"{FOUR_ROWS_STORY} alpha is the right one.",
            _svm_input(*FOUR_ROWS, [10] * 4) | {"alpha": floats(0.25, 0.25, 0, 0)},
            "Without a bias the scores are 0, 2, -1.5 and 4. To give a row the score y_i, b must "
            "be -1, -1, 0.5 and -3 in turn. Of these candidates, -1 has the least loss.",
        ),
        Example(
            "A negative at 0, and positives at 2 and 1. The row at 1 is cheap, and in the band.",
            _svm_input(on_a_line(0, 2, 1), [-1, 1, 1], [10, 10, 0.5])
            | {"alpha": floats(0.75, 0.25, 0.5)},
            "Without a bias the scores are 0, 2 and 1, so the candidates are -1, -1 and 0. Their "
            "losses are 0.5, 0.5 and 10. The third row is a support vector, but it is not on the "
            "band's edge.",
        ),
        Example(
            "Negatives at 0 and 1, which are cheap, and a dear positive at 2.",
            _svm_input(on_a_line(0, 1, 2), [-1, -1, 1], [0.1, 0.1, 1])
            | {"alpha": floats(0.1, 0.1, 0.2)},
            "Without a bias the scores are 0, 0.3 and 0.6, so the candidates are -1, -1.3 and "
            "0.4. With each slack multiplied by its cost, their losses are 1.43, 1.7 and 0.31.",
        ),
        Example(
            "A dear negative at 1, and cheap positives at 2 and 3.",
            _svm_input(on_a_line(1, 2, 3), [-1, 1, 1], [1, 0.1, 0.1])
            | {"alpha": floats(0.2, 0.1, 0.1)},
            "Without a bias the scores are 0.3, 0.6 and 0.9. The negative needs the score -1, so "
            "its candidate is -1.3. The others are 0.4 and 0.1. The losses are 0.31, 1.7 and 1.43.",
        ),
        Example(
            f"{FOUR_ROWS_STORY} The costs are so low that every multiplier is 0 or C_i.",
            _svm_input(*FOUR_ROWS, [0.1] * 4) | {"alpha": floats(0.1, 0.1, 0, 0)},
            "No support vector is free, so none need lie on the band's edge. The candidates are "
            "-1, 0.2, -0.4 and -0.6. Every b from -0.6 to -0.4 has the least loss, and is right.",
        ),
    ],
    shown_only=("b", "the slacks"),
    reminder="A row's candidate is the b that gives it the score y_i. The loss of a b is the sum "
    "of C_i slack_i.",
    mistakes={
        "b is the mean of all the candidates, and not the best of them": (
            lambda K, y, C, alpha: _candidates(K, y, alpha).mean()
        ),
        "b is the mean over all support vectors, though those with alpha_i = C_i are in the band": (
            lambda K, y, C, alpha: _candidates(K, y, alpha)[alpha > 0].mean()
        ),
        "the loss leaves out the costs C_i": (
            lambda K, y, C, alpha: best_bias(K, y, np.ones(len(y)), alpha)
        ),
        "the score adds up alpha_j K_ij, without y_j": (
            lambda K, y, C, alpha: best_bias(K * y, y, C, alpha)
        ),
    },
)

DUAL = Exercise(
    "dual",
    worked_example=Example(
        FOUR_ROWS_STORY,
        _svm_input(*FOUR_ROWS, [10] * 4),
        "Only the closest pair are support vectors. The chapter works it under By hand.",
    ),
    main=Part("svm", named("alpha", "b"), examples=[]),
    helpers=[SOLVE_DUAL, BEST_BIAS],
    component="dual",
)
