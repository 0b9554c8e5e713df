"""`paths`: the steps at which each row of a dendrogram meets a labeled row of either class."""

import numpy as np

from ....base.arrays import Floats, Ints, Mask, renumbered
from ....structure import Dendrogram, path_lengths
from ...engine.cases import MANY_ROWS, Case
from ...engine.component import Component
from ...engine.dropping import Droppable, keep_rows
from ..linkage.leaves import Leaves, merges
from .inputs import PATHS_KINDS, paths_on, tiny_paths
from .judge import judge_paths


def _reference(Z: Floats, y: Ints) -> tuple[Ints, Ints]:
    lengths = path_lengths(Dendrogram(Z[:, :2].astype(np.int64), Z[:, 2]), y)
    return lengths.p, lengths.n


def _keep_rows(case: Case, keep: Mask) -> Case | None:
    """The rows that are left join at the heights at which they did before."""
    part = keep_rows(case, keep)
    if part is None:
        return None
    tree = Leaves.of_merges(case["Z"], case["Z"][:, 2])
    places = np.flatnonzero(keep[tree.order])
    # From each kept leaf to the next, the greatest of the heights between them.
    heights = np.maximum.reduceat(tree.heights[: places[-1]], places[:-1])
    return part | {"Z": merges(Leaves(renumbered(tree.order[places]), heights))}


COMPONENT = Component(
    "paths",
    inputs=("Z", "y"),
    outputs=("p", "n"),
    shapes=lambda m, **_: {"p": (m,), "n": (m,)},
    reference=_reference,
    judge=judge_paths,
    non_trivial="p and n differed for an unlabeled row",
    tiny_case=tiny_paths,
    kinds=PATHS_KINDS,
    case_on=paths_on,
    most_rows=MANY_ROWS,
    rows=Droppable(lambda case: len(case["Z"]) + 1, _keep_rows),
)
