"""The exercises of chapters 10 and 11: blend and the audit."""

from typing import Any

import numpy as np

from ...base.arrays import Floats
from ...textbook.beyond.blend import regress
from ...textbook.kernels import linear_kernel
from ..small_inputs import floats, on_a_line
from .definition import Example, Exercise, Part, named


def _indicators(*classes: int) -> Floats:
    """Y for labeled rows of these classes: 1 for a row's own class and else 0, less 1 / c."""
    c = max(classes) + 1
    return np.asarray(np.eye(c)[list(classes)] - 1 / c)


def _with_noise_everywhere(K: Floats, Y: Floats, noise: float) -> Any:
    K = K.copy()
    K[: len(Y), : len(Y)] += noise
    return regress(K, Y, 0)


def _draw_regression(generator: np.random.Generator) -> dict[str, Any]:
    """A few rows on a small grid, in which each of two or three classes has a label."""
    l, u, c = generator.integers(3, 7), generator.integers(1, 4), generator.integers(2, 4)
    X = generator.integers(-2, 3, size=(l + u, 2)).astype(np.float64)  # Some rows are equal.
    classes = generator.permutation(np.arange(l) % c)
    return {"K": linear_kernel(X), "Y": _indicators(*classes), "noise": generator.uniform(0.01, 1)}


BLEND = Exercise(
    "blend",
    worked_example=Example(
        "Chapter 10's second kernel, on two labeled rows and one unlabeled one.",
        {"K": linear_kernel(on_a_line(1, -1, 1)), "Y": _indicators(0, 1), "noise": 1.0},
        "A = [[2, -1], [-1, 2]], so det A = 3 and alpha = Y / 3. The sum of Y_ik alpha_ik "
        "is 1/3. The log evidence is -1/2 (log 3 + 2 log(1/3)).",
    ),
    main=Part(
        "regress",
        named("F", "the log evidence"),
        [
            Example(
                "Three labeled rows of two classes, that have nothing in common.",
                {
                    "K": linear_kernel(np.vstack([np.eye(3), floats([1, 1, 0])])),
                    "Y": _indicators(0, 0, 1),
                    "noise": 1.0,
                },
                "A = 2 I, and the sum of Y_ik alpha_ik is 0.75. l = 3 counts the rows of Y "
                "and c = 2 its columns, so the log evidence is -1/2 (log 8 + 3 log 0.75).",
            ),
            Example(
                "Four labeled rows of three classes, that have nothing in common.",
                {
                    "K": linear_kernel(np.vstack([np.eye(4), floats([1, 0, 0, 0], [0, 1, 1, 0])])),
                    "Y": _indicators(0, 1, 2, 2),
                    "noise": 0.5,
                },
                "A = 1.5 I, and the sum of Y_ik alpha_ik is 16/9. With c = 3 the factor in "
                "front of both terms is -1, so the log evidence is -(4 log 1.5 + 4 log(16/9)).",
            ),
        ],
        reminder="A = K_ll + noise I, alpha = A^-1 Y and F = K_ul alpha. The log evidence is "
        "-(c - 1) / 2 * (log det A + l log(the sum of Y_ik alpha_ik)).",
        mistakes={
            "the noise is added to every entry of K_ll, and not only to its diagonal": (
                _with_noise_everywhere
            ),
            "the noise is left out": lambda K, Y, noise: regress(K, Y, 0),
            "the noise is squared": lambda K, Y, noise: regress(K, Y, noise**2),
        },
    ),
    draw=_draw_regression,
    answer_file="textbook/beyond/blend.py",
)


def _draw_audit(generator: np.random.Generator) -> dict[str, Any]:
    """A draw from at most 10 rows. It leans to wins, as a good method's does, and may have ties."""
    D = int(generator.integers(1, 11))
    d = int(generator.integers(1, D + 1))
    wins, losses, _ = generator.multinomial(d, [0.6, 0.25, 0.15]).tolist()
    # A round risk could equal one of the computed probabilities, and then rounding would decide.
    return {"D": D, "d": d, "wins": wins, "losses": losses, "risk": generator.uniform(0.01, 0.3)}


AUDIT = Exercise(
    "audit",
    worked_example=Example(
        "Chapter 11's draw: 6 of 20 disputed rows, and all are wins.",
        {"D": 20, "d": 6, "wins": 6, "losses": 0, "risk": 0.05},
        "With W = 13 such a draw has the chance 0.044, which is below the risk. With "
        "W = 14 it has 0.077. The other 6 rows may all be losses, so the lead is 14 - 6.",
    ),
    main=Part(
        "least_lead",
        named("the least lead"),
        [
            Example(
                "All four disputed rows were drawn: two wins, a loss and a tie.",
                {"D": 4, "d": 4, "wins": 2, "losses": 1, "risk": 0.05},
                "Only one truth has at least these wins, losses and ties: W = 2 and L = 1.",
            ),
            Example(
                "One of three disputed rows was drawn, and it is a tie.",
                {"D": 3, "d": 1, "wins": 0, "losses": 0, "risk": 0.05},
                "One row is a tie, so L is at most 2. With W = 0 and L = 2, the chance of a "
                "lead of 0 or more is 1/3, so that truth is plausible.",
            ),
            Example(
                "Two of five disputed rows were drawn, and both are wins.",
                {"D": 5, "d": 2, "wins": 2, "losses": 0, "risk": 0.2},
                "With W = 2 the chance of that is 0.1, which is below the risk. With W = 3 "
                "it is 0.3, and the other two rows may be losses.",
            ),
            Example(
                "Two of four disputed rows were drawn, and both are ties.",
                {"D": 4, "d": 2, "wins": 0, "losses": 0, "risk": 0.2},
                "A truth must have at least the ties that were drawn, so W + L is at most 2. "
                "With W = 0 and L = 2 the chance of a lead of 0 or more is 1/6, which is "
                "below the risk. With W = 0 and L = 1 it is 1/2.",
            ),
        ],
        reminder="A truth has W wins and L losses among all D rows, and its lead is W - L.",
    ),
    helpers=[
        Part(
            "chance_of_lead",
            named("the chance"),
            [
                Example(
                    "Two rows are drawn from three wins and a loss.",
                    {"lead": 2, "D": 4, "d": 2, "W": 3, "L": 1},
                    "A lead of 2 needs two wins. That is 3 of the 6 draws, since no row is drawn "
                    "twice. A lead of exactly `lead` counts.",
                ),
                Example(
                    "Two rows are drawn from two wins, a loss and two ties.",
                    {"lead": 1, "D": 5, "d": 2, "W": 2, "L": 1},
                    "Of the 10 draws, 4 have a win and a tie, and 1 has two wins. A greater lead "
                    "counts too. A win and a loss have the lead 0.",
                ),
            ],
        )
    ],
    draw=_draw_audit,
    answer_file="textbook/beyond/audit.py",
)
