"""Pictures of the algorithms at work. Needs the [paper] extra."""

import io
import math
from collections.abc import Mapping, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from scipy.sparse.linalg import aslinearoperator, svds

from .base.arrays import Floats, Rows, dense, stack
from .base.validation import as_rows, with_default_float_errors
from .base.writing import write_whole
from .pipeline import Transduction
from .structure import Dendrogram, path_lengths, path_nodes
from .structure.dendrogram import as_dendrogram
from .svm.tsvm import TSVMFit

__all__ = ["plot_annealing", "plot_dendrogram", "plot_labels", "plot_methods"]

# Okabe and Ito's colours, which colour-blind readers can tell apart. Shapes repeat the message.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000", "#F0E442")
SHAPES = "os^Dv<>PXph"
MOST_NAMED_LEAVES = 40  # More names would overlap under a dendrogram.
MOST_FOR_FULL_SVD = 500  # rows or columns; past that, finding just two components is faster


@with_default_float_errors
def plot_labels(
    X_labeled: Rows,
    y_labeled: ArrayLike,
    X_unlabeled: Rows,
    labels: ArrayLike,
    *,
    changed: ArrayLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Given labels large, predicted ones small, and a ring around each `changed` row.

    More than two features are drawn on their first two principal components.
    """
    ax, y, labels = _axes(ax), np.asarray(y_labeled), np.asarray(labels)
    X = stack(as_rows("X_labeled", X_labeled), as_rows("X_unlabeled", X_unlabeled))
    L, U = np.split(in_plane(X), [len(y)])
    classes, marks = np.unique([*y, *labels]), []
    for label, colour, shape in zip(classes, cycle(COLOURS), cycle(SHAPES)):
        ax.plot(*U[labels == label].T, shape, color=colour, ms=4, mew=0)
        marks += ax.plot(*L[y == label].T, shape, color=colour, ms=9, mec="black", zorder=3)
    names = [*map(str, classes)]
    if changed is not None and np.any(changed):
        marks += ax.plot(*U[np.asarray(changed)].T, "o", ms=7, mfc="none", mec="0.2", mew=0.5)
        names.append("not the SVM's")
    if X.shape[1] > 2:
        ax.set(xlabel="principal component 1", ylabel="principal component 2")
    ax.legend(marks, names, fontsize="small", loc="upper left", bbox_to_anchor=(1, 1))
    return ax


@with_default_float_errors
def plot_methods(
    X_labeled: Rows,
    y_labeled: ArrayLike,
    X_unlabeled: Rows,
    results: Mapping[str, Transduction[Any]],
    *,
    ax: Axes | None = None,
) -> Axes:
    """Panels inside `ax`, three abreast: one for each title and result."""
    ax = _axes(ax)
    ax.set_axis_off()
    across = min(3, len(results))
    down = math.ceil(len(results) / across)
    for i, (title, result) in enumerate(results.items()):
        row, column = divmod(i, across)
        left, bottom = column / across, 1 - (row + 1) / down
        # A panel leaves a little of its place free, for its title and as a gap.
        panel = ax.inset_axes((left, bottom, 0.97 / across, 0.88 / down))
        changed = result.labels != result.svm_labels
        plot_labels(X_labeled, y_labeled, X_unlabeled, result.labels, changed=changed, ax=panel)
        panel.set(title=title, xticks=[], yticks=[], xlabel="", ylabel="")
        panel.legend([], []).remove()
    return ax


@with_default_float_errors
def plot_dendrogram(
    tree: Dendrogram | ArrayLike,
    y: ArrayLike,
    row: int,
    *,
    names: Sequence[object] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The tree by merge step, with the paths p and n of one of its m rows marked."""
    tree = as_dendrogram(tree)
    ax, y, m = _axes(ax), np.asarray(y), tree.m
    nodes, forks = tree_layout(tree)
    ax.add_collection(LineCollection(list(forks), colors="0.6", linewidths=1 if m < 200 else 0.4))
    ax.autoscale()

    def mark(label: int, legend: str, colour: str, shape: str, **line: Any) -> None:
        """The path from the row to this label, and the rows that have it."""
        path = nodes[path_nodes(tree, y, row, label)]
        ax.plot(*path.T, color=colour, drawstyle="steps-pre", label=legend, **line)
        x, step = nodes[np.flatnonzero(y == label)].T
        ax.scatter(x, step, s=80, c=colour, marker=shape, zorder=3, label=f"labeled {label:+d}")

    lengths = path_lengths(tree, y)
    mark(-1, f"n = {lengths.n[row]}", COLOURS[0], SHAPES[0], linestyle="-", linewidth=4)
    mark(+1, f"p = {lengths.p[row]}", COLOURS[1], SHAPES[1], linestyle="--", linewidth=3)
    if m <= MOST_NAMED_LEAVES:
        ax.set_xticks(nodes[:m, 0], [str(name) for name in (range(m) if names is None else names)])
    else:
        ax.set_xticks([])
    ax.set_ylabel("merge step")
    ax.legend(fontsize="small")
    return ax


@with_default_float_errors
def plot_annealing(tsvm: TSVMFit, *, ax: Axes | None = None) -> Axes:
    """The objective after each solve: switches lower it, and each rise in cost raises it."""
    ax = _axes(ax)
    objectives = np.array([step.objective for step in tsvm.trace])
    # A round's first solve is where its scale first occurs.
    rounds = np.unique([step.scale for step in tsvm.trace], return_index=True)[1]
    switches = np.setdiff1d(np.arange(len(objectives)), rounds)
    ax.semilogy(objectives, color="0.6")
    ax.plot(rounds, objectives[rounds], SHAPES[0], color=COLOURS[0], label="after a rise in cost")
    ax.plot(switches, objectives[switches], SHAPES[1], color=COLOURS[1], label="after switching")
    ax.set(xlabel="solve", ylabel="primal objective")
    ax.legend(fontsize="small")
    return ax


def save(figure: Figure, path: Path) -> None:
    """In the format that the path's suffix names. A failure leaves no half-written file."""
    picture = io.BytesIO()
    figure.savefig(picture, format=path.suffix[1:].lower(), dpi=100)
    write_whole(path, picture.getvalue())


def _axes(ax: Axes | None) -> Axes:
    if ax is None:
        from matplotlib import pyplot  # Importing it may start a window system.

        ax = pyplot.subplots(layout="constrained")[1]
    return ax


def tree_layout(tree: Dendrogram) -> tuple[Floats, Floats]:
    """The point of each node, and the four corners of the line that joins each merge's children.

    The m leaves stand side by side at step 0, and a merge stands at its step, above its children.
    """
    x = np.argsort(_leaves_in_order(tree)).tolist()  # each row's place in that order
    step, forks = [0] * tree.m + tree.steps.tolist(), []
    for node, (a, b) in enumerate(tree.children, tree.m):
        x.append((x[a] + x[b]) / 2)
        forks.append([(x[a], step[a]), (x[a], step[node]), (x[b], step[node]), (x[b], step[b])])
    return np.column_stack([x, step]), np.array(forks)


def _leaves_in_order(tree: Dendrogram) -> list[int]:
    """The rows from left to right, in an order in which no two branches cross."""
    root = 2 * tree.m - 2
    leaves, pending = [], [root]
    while pending:
        node = pending.pop()
        if node < tree.m:
            leaves.append(node)
        else:
            left, right = tree.children[node - tree.m].tolist()
            pending += [right, left]  # The last one is taken next.
    return leaves


def in_plane(X: Rows, points: Floats | None = None) -> Floats:
    """Two coordinates for each row: its own, or those on the first two principal components.

    If other `points` are given, the result has theirs, in that same plane.
    """
    (m, d), drawn = X.shape, X if points is None else points
    if d <= 2:
        return np.pad(dense(drawn), ((0, 0), (0, 2 - d)))
    mean = np.asarray(X.mean(axis=0)).reshape(1, d)
    if min(m, d) <= MOST_FOR_FULL_SVD:
        _, sizes, directions = np.linalg.svd(dense(X) - mean, full_matrices=False)
    else:  # As an operator, wide sparse data are centred without being filled in.
        centred = aslinearoperator(X) - aslinearoperator(np.ones((m, 1))) @ aslinearoperator(mean)
        _, sizes, directions = svds(centred, k=2, random_state=0)
    axes = directions[np.argsort(-sizes)[:2]].T
    return np.asarray(drawn @ axes - mean @ axes)
