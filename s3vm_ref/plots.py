"""Pictures of the algorithms at work. Needs the [paper] extra."""

import io
from collections.abc import Mapping, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from scipy.sparse.linalg import aslinearoperator, svds

from .base.arrays import Floats, Rows, dense, stack
from .base.validation import any_error_state, as_rows
from .base.writing import write_whole
from .pipeline import Transduction
from .structure import Dendrogram, path_lengths, path_nodes
from .structure.dendrogram import as_dendrogram
from .svm.tsvm import TSVMFit

__all__ = ["plot_annealing", "plot_dendrogram", "plot_labels", "plot_methods"]

# Okabe and Ito's colours, which colour-blind readers can tell apart. Shapes repeat the message.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000", "#F0E442")
SHAPES = "os^Dv<>PXph"


@any_error_state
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
    L, U = np.split(_plane(X), [len(y)])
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


@any_error_state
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
    down = -(-len(results) // across)
    for i, (title, result) in enumerate(results.items()):
        corner = (i % across / across, 1 - (i // across + 1) / down)
        panel = ax.inset_axes((*corner, 0.97 / across, 0.88 / down))
        changed = result.labels != result.svm_labels
        plot_labels(X_labeled, y_labeled, X_unlabeled, result.labels, changed=changed, ax=panel)
        panel.set(title=title, xticks=[], yticks=[], xlabel="", ylabel="")
        panel.legend([], []).remove()
    return ax


@any_error_state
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
    leaves, pending = [], [2 * m - 2]
    while pending:
        if (node := pending.pop()) < m:
            leaves.append(node)
        else:
            pending += tree.children[node - m, ::-1].tolist()
    x, step = np.argsort(leaves).tolist(), [0] * m + tree.steps.tolist()
    for node, (a, b) in enumerate(tree.children, m):
        x.append((x[a] + x[b]) / 2)
        ax.plot([x[a], x[a], x[b], x[b]], [step[a], step[node], step[node], step[b]], "0.6", lw=1)

    lengths = path_lengths(tree, y)
    for label, name, length, i in ((-1, "n", lengths.n, 0), (1, "p", lengths.p, 1)):
        path = path_nodes(tree, y, row, label)
        line = [x[node] for node in path], [step[node] for node in path]
        look = f"{name} = {length[row]}"
        ax.plot(
            *line, "--" if i else "-", color=COLOURS[i], lw=4 - i, drawstyle="steps-pre", label=look
        )
        given = [x[leaf] for leaf in np.flatnonzero(y == label)]
        ax.scatter(
            given,
            [0] * len(given),
            80,
            COLOURS[i],
            marker=SHAPES[i],
            zorder=3,
            label=f"labeled {label:+d}",
        )
    ax.set_xticks(
        x[:m] if m <= 40 else [],
        [*map(str, range(m) if names is None else names)] if m <= 40 else [],
    )
    ax.set_ylabel("merge step")
    ax.legend(fontsize="small")
    return ax


@any_error_state
def plot_annealing(tsvm: TSVMFit, *, ax: Axes | None = None) -> Axes:
    """The objective after each solve: switches lower it, and each rise in cost raises it."""
    ax = _axes(ax)
    objectives = np.array([step.objective for step in tsvm.trace])
    rounds = np.unique([step.scale for step in tsvm.trace], return_index=True)[1]
    switches = np.setdiff1d(np.arange(len(objectives)), rounds)
    ax.semilogy(objectives, color="0.6")
    ax.plot(rounds, objectives[rounds], SHAPES[0], color=COLOURS[0], label="after a rise in cost")
    ax.plot(switches, objectives[switches], SHAPES[1], color=COLOURS[1], label="after switching")
    ax.set(xlabel="solve", ylabel="primal objective")
    ax.legend(fontsize="small")
    return ax


def save(figure: Figure, path: Path) -> None:
    picture = io.BytesIO()
    figure.savefig(picture, format=path.suffix[1:].lower(), dpi=100)
    write_whole(path, picture.getvalue())


def _axes(ax: Axes | None) -> Axes:
    if ax is None:
        from matplotlib import pyplot  # Importing it may start a window system.

        ax = pyplot.subplots(layout="constrained")[1]
    return ax


def _plane(X: Rows) -> Floats:
    m, d = X.shape
    if d <= 2:
        return np.pad(dense(X), ((0, 0), (0, 2 - d)))
    mean = np.asarray(X.mean(axis=0)).reshape(1, d)
    if min(m, d) <= 500:
        left, sizes, _ = np.linalg.svd(dense(X) - mean, full_matrices=False)
    else:  # As an operator, wide sparse data are centred without being filled in.
        centred = aslinearoperator(X) - aslinearoperator(np.ones((m, 1))) @ aslinearoperator(mean)
        left, sizes, _ = svds(centred, k=2, random_state=0)
    top = np.argsort(-sizes)[:2]
    return np.asarray(left[:, top] * sizes[top])
