"""The exercise of chapter 5: label propagation."""

import numpy as np

from ..small_inputs import graph
from .definition import Example, Exercise, Part, named

CHAIN = graph(4, {(0, 2): 1, (2, 3): 1, (3, 1): 1})
ISLAND = graph(5, {(0, 3): 1, (1, 3): 3, (2, 4): 1})
ISLAND_STORY = "Rows 0 and 1 are labeled, and joined to row 3. Rows 2 and 4 have only each other."

REACHED_ROWS = Part(
    "reached_rows",
    lambda rows, **_: {"the rows, sorted": sorted(rows)},
    [
        Example(
            ISLAND_STORY,
            {"W": ISLAND, "l": 2},
            "Only row 3 is reached. Give its number among all m rows, and leave out the labeled "
            "rows. Having an edge is not enough: the edges must lead to a label.",
        ),
        Example(
            "Rows 0 and 1 are labeled. A chain of edges runs from row 1 to 4, to 3 and to 2.",
            {"W": graph(5, {(1, 4): 1, (4, 3): 0.001, (3, 2): 1}), "l": 2},
            "Row 4 is one edge from a label, row 3 is two, and row 2 is three. Any weight above 0 "
            "is an edge. Keep going until a whole pass reaches no new row.",
        ),
    ],
)

HARMONIC = Part(
    "harmonic",
    named("F_u"),
    [
        Example(
            "One unlabeled row, with weights of 1 and 3 to the two labeled rows.",
            {"W": graph(3, {(0, 2): 1, (1, 2): 3}), "F_l": np.eye(2)},
            "Its degree is 4, for the edges to labeled rows count too. So Lambda_uu = [[4]] and "
            "W_ul F_l = [[1, 3]].",
        ),
        Example(
            "The chain 0 - 2 - 3 - 1, in which every row also has a weight of 1 on itself.",
            {"W": CHAIN + np.eye(4), "F_l": np.eye(2)},
            "The degrees of rows 2 and 3 are 3. Lambda is the degrees minus W, so its diagonal "
            "is 3 - 1, and Lambda_uu = [[2, -1], [-1, 2]]. W_ul F_l = [[1, 0], [0, 1]].",
        ),
        Example(
            ISLAND_STORY,
            {"W": ISLAND, "F_l": np.eye(2)},
            "Solve for row 3 alone, since rows 2 and 4 would make Lambda_uu singular. Those two "
            "score 0. F_u has rows 2, 3 and 4, in that order.",
        ),
        Example(
            "Four labeled rows of three classes, all joined to one unlabeled row.",
            {
                "W": graph(5, {(0, 4): 1, (1, 4): 2, (2, 4): 3, (3, 4): 4}),
                "F_l": np.eye(3)[[0, 1, 2, 0]],
            },
            "F_l has a row for each labeled row, and a column for each class. The first class "
            "has the weights 1 and 4, of 10 in all.",
        ),
    ],
)

PROPAGATION = Exercise(
    "propagation",
    worked_example=Example(
        "Chapter 5's chain 0 - 2 - 3 - 1, in which rows 0 and 1 are labeled.",
        {"W": CHAIN, "y": np.array([0, 1])},
        "Lambda_uu = [[2, -1], [-1, 2]], and W_ul F_l = [[1, 0], [0, 1]].",
    ),
    main=Part("propagate", named("F_u"), examples=[]),
    helpers=[REACHED_ROWS, HARMONIC],
    component="propagation",
)
