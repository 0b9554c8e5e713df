"""The exercise of chapter 4: k-means."""

from typing import Any

from ..small_inputs import floats, on_a_line
from .definition import Example, Exercise, Part, Values


def _read_clusters(clusters: Any, **_: Any) -> Values:
    """The clusters may have any numbers, so a row's cluster is known by its first row."""
    numbers = list(clusters)
    firsts = [numbers.index(number) for number in numbers]
    return {"clusters": clusters, "the first row of each row's cluster": firsts}


KMEANS = Exercise(
    "kmeans",
    worked_example=Example(
        "Chapter 4's line.",
        {"X": on_a_line(0, 2, 4, 11, 12), "centres": on_a_line(0, 2)},
        "The clusters are [0 1 1 1 1] in round 1, [0 0 1 1 1] in round 2, and "
        "[0 0 0 1 1] in round 3. Only in round 4 does no row move.",
    ),
    main=Part(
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
    component="kmeans",
)
