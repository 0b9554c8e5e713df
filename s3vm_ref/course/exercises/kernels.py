"""The exercise of chapter 2: distances and kernels."""

import numpy as np

from ..small_inputs import floats
from .definition import Example, Exercise, Part, named

DISTANCES = Part(
    "distances",
    named("D"),
    [
        Example(
            "Two rows in X, and three in Z.",
            {"X": floats([0, 0], [3, 0]), "Z": floats([3, 4], [0, 0], [-3, 8])},
            "D has a row for each row of X, and a column for each row of Z. From (0, 0) to "
            "(3, 4) is the square root of 3^2 + 4^2, which is 5.",
        )
    ],
    mistakes={
        "the sizes of the differences are added up, without squares and a root": (
            lambda X, Z: abs(X[:, np.newaxis] - Z).sum(axis=2)
        ),
        "the differences are added up first, and squared afterwards. Look at your brackets": (
            lambda X, Z: abs((X[:, np.newaxis] - Z).sum(axis=2))
        ),
    },
)

LINEAR_KERNEL = Part(
    "linear_kernel",
    named("K"),
    [
        Example(
            "Three rows with two features.",
            {"X": floats([1, 2], [3, 0], [-1, 1])},
            "K has an entry for each two rows, so it is 3 x 3. K[0, 1] is 1 * 3 + 2 * 0.",
        )
    ],
)

GAUSSIAN_KERNEL = Part(
    "gaussian_kernel",
    named("K"),
    [
        Example(
            "The distances from one row to four others. They are not yet squared.",
            {"D": floats([0, 1.5, 3, 6]), "width": 3.0},
            "D / width is 0, 1/2, 1 and 2. So K is exp of 0, -1/4, -1 and -4.",
        )
    ],
    mistakes={
        "the exponent is divided by 2, as in some other books": (
            lambda D, width: np.exp(-(D**2) / (2 * width**2))
        ),
        "the width is not squared": lambda D, width: np.exp(-(D**2) / width),
        "D is not squared": lambda D, width: np.exp(-D / width**2),
        "neither D nor the width is squared": lambda D, width: np.exp(-D / width),
        "the minus sign is missing, or is squared away": lambda D, width: np.exp((D / width) ** 2),
    },
)

KERNELS = Exercise(
    "kernels",
    worked_example=Example(
        "Chapter 2's square, with +1 on one diagonal and -1 on the other.",
        {
            "X": floats([0, 0], [1, 1], [0, 1], [1, 0]),
            "y": np.array([1, 1, -1, -1]),
            "C": floats(10, 10, 10, 10),
            "kernel": "gaussian",
            "width": 1.0,
        },
        "The first row of K is 1, exp(-2), exp(-1) and exp(-1). Each multiplier is "
        "1 / (1 - 2 exp(-1) + exp(-2)).",
    ),
    main=Part("svm_on_rows", named("alpha", "b"), examples=[]),
    helpers=[DISTANCES, LINEAR_KERNEL, GAUSSIAN_KERNEL],
    component="dual",
    check_options={"inputs": "rows"},
)
