"""Paths through a dendrogram, from each row to its nearest positive and negative labeled row.

The paper does not say how long a path is. There are two readings:

"steps"  climb to the first node that has a labeled row of the class under it. The length is that
         node's step: 1 if the first merge made it, 2 if the second did, and so on.
         This one reproduces the paper's tables.
"edges"  count the edges all the way to the nearest labeled leaf of the class.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Ints
from ..base.validation import as_both_signs, check_choice
from .dendrogram import Dendrogram, as_dendrogram

MEASURES = ("steps", "edges")


@dataclass(frozen=True)
class PathLengths:
    p: Ints  # for each of the m rows, the length of its path to a labeled positive
    n: Ints  # and to a labeled negative


def path_lengths(tree: Dendrogram | ArrayLike, y: ArrayLike, measure: str = "steps") -> PathLengths:
    """p and n for all rows, in O(m). The first len(y) rows are the labeled ones.

    The `measure` of a path is "steps", the merge step at which it ends, or "edges", their number.
    """
    tree, y = as_labeled_tree(tree, y, measure)
    return measure_paths(tree, y, measure)


def measure_paths(tree: Dendrogram, y: Ints, measure: str = "steps") -> PathLengths:
    """`path_lengths` without its checks."""

    def lengths_to(label: int) -> Ints:
        down = _edges_down(tree, y, label)
        of_nodes = _merge_steps(tree, down) if measure == "steps" else _edge_counts(tree, down)
        return np.array(of_nodes[: tree.m], dtype=np.int64)

    return PathLengths(p=lengths_to(1), n=lengths_to(-1))


def path_nodes(
    tree: Dendrogram | ArrayLike, y: ArrayLike, row: int, label: int, measure: str = "steps"
) -> list[int]:
    """The nodes on the path from `row` to the class `label`, which is +1 or -1."""
    tree, y = as_labeled_tree(tree, y, measure)
    if row not in range(tree.m) or label not in (-1, 1):
        raise ValueError(f"row must be 0 to {tree.m - 1} and label -1 or +1, not {row}, {label}")
    children = tree.children.tolist()
    parent = {child: node for node, pair in enumerate(children, tree.m) for child in pair}
    down = _edges_down(tree, y, label)
    path = [row]
    if measure == "steps":
        while down[path[-1]] == math.inf:
            path.append(parent[path[-1]])
        return path
    shortest = _edge_counts(tree, down)
    # Climb until the shortest way leads down, and then follow it to its leaf.
    while down[path[-1]] > shortest[path[-1]]:
        path.append(parent[path[-1]])
    while path[-1] >= tree.m:
        path.append(min(children[path[-1] - tree.m], key=lambda child: down[child]))
    return path


def _edges_down(tree: Dendrogram, y: Ints, label: int) -> list[float]:
    """For each node, the edges down to its nearest labeled leaf of the class; infinity if none."""
    down = [0 if given == label else math.inf for given in y.tolist()]
    down += [math.inf] * (tree.m - len(y))
    for a, b in tree.children.tolist():
        down.append(1 + min(down[a], down[b]))
    return down


def _merge_steps(tree: Dendrogram, down: list[float]) -> list[float]:
    """Each node's length in "steps": its own if the class is under it, or else its parent's."""
    lengths: list[float] = [0] * tree.m + tree.steps.tolist()
    for node, a, b in _from_the_root(tree):
        if down[a] == math.inf:
            lengths[a] = lengths[node]
        if down[b] == math.inf:
            lengths[b] = lengths[node]
    return lengths


def _edge_counts(tree: Dendrogram, down: list[float]) -> list[float]:
    """Each node's length in "edges": the way down, or the way over its parent if that is less."""
    lengths = down.copy()
    for node, a, b in _from_the_root(tree):
        lengths[a] = min(lengths[a], lengths[node] + 1)
        lengths[b] = min(lengths[b], lengths[node] + 1)
    return lengths


def _from_the_root(tree: Dendrogram) -> Iterator[tuple[int, int, int]]:
    """Each merged node with its two children, every parent before its children."""
    left, right = tree.children[::-1].T.tolist()
    return zip(reversed(range(tree.m, 2 * tree.m - 1)), left, right)


def as_labeled_tree(
    tree: Dendrogram | ArrayLike, y: ArrayLike, measure: str = "steps"
) -> tuple[Dendrogram, Ints]:
    check_choice("measure", measure, MEASURES)
    tree, y = as_dendrogram(tree), as_both_signs("y", y)
    if len(y) > tree.m:
        raise ValueError(f"y has {len(y)} labels, but the tree has only {tree.m} rows")
    return tree, y
