"""The exercises of chapter 6: single linkage, and the paths in its tree."""

from typing import Any

import numpy as np

from ...base.arrays import Floats
from ...textbook.linkage import single_linkage
from ..small_inputs import distances_on_a_line, floats
from .definition import Example, Exercise, Part, Values, named


def _read_merges(merges: Any, **_: Any) -> Values:
    """A merge may name its two nodes in either order."""
    first, second, heights, sizes = np.transpose(merges)
    nodes = np.sort(np.column_stack([first, second]))
    return {"the nodes of each merge": nodes, "the heights": heights, "the sizes": sizes}


LINE = 0, 21, 1, 3, 6, 10, 16
LINE_STORY = "Chapter 6's line: a positive at 0, a negative at 21, and rows at 1, 3, 6, 10 and 16."

LINKAGE = Exercise(
    "linkage",
    worked_example=Example(
        LINE_STORY,
        {"D": distances_on_a_line(*LINE)},
        "The rows at 1, 3, 6 and 10 join the row at 0 one by one, and make nodes 7 to 10.",
    ),
    main=Part(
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
    component="linkage",
)


def _merges(*places: float) -> Floats:
    """The tree of rows at these places on a line, as the grader sends it."""
    return np.array(single_linkage(distances_on_a_line(*places)), dtype=np.float64)


MERGES = "Each merge holds its two nodes, its height, and its number of rows."

MERGE_STEPS = Part(
    "merge_steps",
    named("steps"),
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
    named("p", "n"),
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
    worked_example=Example(
        LINE_STORY,
        {"merges": _merges(*LINE), "y": np.array([1, -1])},
        "The chapter has a table of the unlabeled rows. The two labeled rows come first.",
    ),
    main=PATH_LENGTHS,
    helpers=[MERGE_STEPS],
    component="paths",
)
