"""The exercises of chapters 4 to 6: clusters, graphs and trees."""

from typing import Any

import numpy as np

from ...base.arrays import Floats
from ...textbook.linkage import single_linkage
from ..small_inputs import distances_on_a_line, floats, graph, on_a_line
from .definition import Example, Exercise, Part, Values, one_value, worked_example


def _read_clusters(clusters: Any, **_: Any) -> Values:
    """The clusters may have any numbers, so a row's cluster is known by its first row."""
    numbers = list(clusters)
    firsts = [numbers.index(number) for number in numbers]
    return {"clusters": clusters, "the first row of each row's cluster": firsts}


KMEANS = Exercise(
    "kmeans",
    [
        worked_example(
            "kmeans",
            _read_clusters,
            Example(
                "Chapter 4's line.",
                {"X": on_a_line(0, 2, 4, 11, 12), "centres": on_a_line(0, 2)},
                "The clusters are [0 1 1 1 1] in round 1, [0 0 1 1 1] in round 2, and "
                "[0 0 0 1 1] in round 3. Only in round 4 does no row move.",
            ),
            shown_only=("clusters",),
        ),
        Part(
            "kmeans",
            _read_clusters,
            [
                Example(
                    "The corners of a rectangle, with a centre on each of the two left ones.",
                    {
                        "X": floats([0, 0], [0, 1], [4, 0], [4, 1]),
                        "centres": floats([0, 0], [0, 1]),
                    },
                    "The means are (2, 0) and (2, 1): each feature has a mean of its own. No row "
                    "moves after that, though other starting centres would do better.",
                ),
                Example(
                    "Three rows in the plane, with centres on the first two.",
                    {"X": floats([3, 3], [-5, 0], [0, 0]), "centres": floats([3, 3], [-5, 0])},
                    "Row 2 is 4.24 from the first centre and 5 from the second. Those are "
                    "Euclidean distances: the root of the sum of the squared differences.",
                ),
                Example(
                    "Five rows on a line, of which one is far out.",
                    {"X": on_a_line(0, 3, 4, 6, 27), "centres": on_a_line(0, 4)},
                    "The second cluster's mean moves from 4 to 10, then to 16.5, then to 27. It "
                    "loses the rows at 3, 4 and 6 on the way. Its median would hardly move.",
                ),
                Example(
                    "Three centres, of which the middle one is nearest to no row.",
                    {"X": on_a_line(-1, 0, 10, 11), "centres": on_a_line(-1, 5, 11)},
                    "An empty cluster has no mean. NumPy gives NaN for it, and argmin then picks "
                    "the NaN. So drop that centre, or leave it where it is.",
                ),
            ],
            shown_only=("clusters",),
        ),
    ],
    component="kmeans",
)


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
    one_value("F_u"),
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
    [
        worked_example(
            "propagate",
            one_value("F_u"),
            Example(
                "Chapter 5's chain 0 - 2 - 3 - 1, in which rows 0 and 1 are labeled.",
                {"W": CHAIN, "y": np.array([0, 1])},
                "Lambda_uu = [[2, -1], [-1, 2]], and W_ul F_l = [[1, 0], [0, 1]].",
            ),
        ),
        REACHED_ROWS,
        HARMONIC,
    ],
    component="propagation",
)


def _read_merges(merges: Any, **_: Any) -> Values:
    """A merge may name its two nodes in either order."""
    first, second, heights, sizes = np.transpose(merges)
    nodes = np.sort(np.column_stack([first, second]))
    return {"the nodes of each merge": nodes, "the heights": heights, "the sizes": sizes}


LINE = 0, 21, 1, 3, 6, 10, 16
LINE_STORY = "Chapter 6's line: a positive at 0, a negative at 21, and rows at 1, 3, 6, 10 and 16."

LINKAGE = Exercise(
    "linkage",
    [
        worked_example(
            "single_linkage",
            _read_merges,
            Example(
                LINE_STORY,
                {"D": distances_on_a_line(*LINE)},
                "The rows at 1, 3, 6 and 10 join the row at 0 one by one, and make nodes 7 to 10.",
            ),
        ),
        Part(
            "single_linkage",
            _read_merges,
            [
                Example(
                    "Three rows on a line, at 0, 1 and 5.",
                    {"D": distances_on_a_line(0, 1, 5)},
                    "Rows 0 and 1 merge first, and become node 3, with 2 rows. Its rows are 5 and "
                    "4 away from row 2, and single linkage takes the least of those.",
                ),
                Example(
                    "Five rows on a line, at 0, 10, 1, 12 and 15.",
                    {"D": distances_on_a_line(0, 10, 1, 12, 15)},
                    "Rows 0 and 2 make node 5, and rows 1 and 3 make node 6. Row 4 is 3 away from "
                    "node 6, and they make node 7. Nodes 5 and 7 are 9 apart, and hold 2 + 3 rows.",
                ),
                Example(
                    "Three rows on a line, at 0, 4 and 4.",
                    {"D": distances_on_a_line(0, 4, 4)},
                    "Two different rows may be 0 apart. They merge first, at the height 0.",
                ),
            ],
        ),
    ],
    component="linkage",
)


def _merges(*places: float) -> Floats:
    return np.array(single_linkage(distances_on_a_line(*places)), dtype=np.float64)


def _read_paths(returned: Any, **_: Any) -> Values:
    p, n = returned
    return {"p": p, "n": n}


MERGES = "Each merge holds its two nodes, its height, and its number of rows."

MERGE_STEPS = Part(
    "merge_steps",
    one_value("steps"),
    [
        Example(
            "Three merges, of heights 2, 5 and 9.",
            {"merges": _merges(0, 2, 7, 16)},
            "The first merge is step 1, since step 0 is for the leaves.",
        ),
        Example(
            "Five merges, of heights 1, 2, 2, 2 and 5.",
            {"merges": _merges(0, 1, 3, 5, 7, 12)},
            "Merges 2, 3 and 4 have one height, so all three take the step of the last of them.",
        ),
        Example(
            "Two merges, of heights 0.3 - 0.2 and 0.1, which differ only by rounding.",
            {"merges": floats([0, 1, 0.3 - 0.2, 2], [3, 2, 0.1, 3])},
            "For == those heights differ. For math.isclose they are equal, so both take step 2.",
        ),
    ],
    reminder=MERGES,
)

PATH_LENGTHS = Part(
    "path_lengths",
    _read_paths,
    [
        Example(
            "A positive at 0, a negative at 20, and rows at 7 and 18.",
            {"merges": _merges(0, 20, 7, 18), "y": np.array([1, -1])},
            "Step 1 joins 18 to the negative, step 2 joins 7 to the positive, and step 3 joins "
            "all. So the row at 7 has p = 2 and n = 3. Those are steps: not heights, numbers of "
            "nodes, or edges climbed. A labeled row meets its own class at step 0.",
        ),
        Example(
            "A negative at 0, positives at 10 and 30, and a row at 27.",
            {"merges": _merges(0, 10, 30, 27), "y": np.array([-1, 1, 1])},
            "Step 1 joins 27 to the positive at 30, and step 2 joins 0 and 10. A path ends at the "
            "first node with any labeled row of the class under it.",
        ),
        Example(
            "A positive at 0, a negative at 4, and a row midway, at 2.",
            {"merges": _merges(0, 4, 2), "y": np.array([1, -1])},
            "Both merges have the height 2, so merge_steps gives both the step 2.",
        ),
    ],
    reminder=f"{MERGES} p is the step at which a row meets a labeled positive, and n a negative.",
)

PATHS = Exercise(
    "paths",
    [
        worked_example(
            "path_lengths",
            _read_paths,
            Example(
                LINE_STORY,
                {"merges": _merges(*LINE), "y": np.array([1, -1])},
                "The chapter has a table of the unlabeled rows. The two labeled rows come first.",
            ),
        ),
        MERGE_STEPS,
        PATH_LENGTHS,
    ],
    component="paths",
)
