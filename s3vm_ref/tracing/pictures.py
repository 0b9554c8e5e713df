"""The page's pictures. Each function draws on one pair of axes; rows are counted among all m."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..base.arrays import Array, Floats, Ints, renumbered
from ..plots import COLOURS, MOST_NAMED_LEAVES, SHAPES, plot_dendrogram, plot_labels
from .recording import Trace
from .steps import Algorithm2, Algorithm3, GraphStep, TSVMStep


def labels_in_plane(
    ax: Axes, run: Trace, plane: Floats, labels: Array, names: Mapping[int, int], classes: Array
) -> None:
    """These labels of the unlabeled rows, with the number of each row in `names` beside it."""
    # Draw each class as its position, and then write its name into the legend.
    l, position = len(run.y), {label: c for c, label in enumerate(run.result.classes)}
    given, found = renumbered(run.y), [position[one] for one in labels]
    plot_labels(plane[:l], given, plane[l:], found, changed=labels != run.result.svm_labels, ax=ax)
    signs = ("\N{MINUS SIGN}1: ", "+1: ") if run.svm else [""] * len(classes)
    for text, sign, name in zip(ax.get_legend().get_texts(), signs, classes):  # type: ignore[union-attr]
        text.set_text(sign + shorten(str(name)))
    style: dict[str, Any] = {"xytext": (6, 4)}
    if len(names) < len(plane):  # Among many rows, a number needs a pointer.
        box = {"boxstyle": "round,pad=0.15", "facecolor": "white"}
        style = {"xytext": (18, 16), "arrowprops": {"arrowstyle": "-"}, "bbox": box}
    for row, name in names.items():
        ax.annotate(str(name), tuple(plane[row]), textcoords="offset points", fontsize=9, **style)
    ax.margins(0.08)
    ax.set(xticks=[], yticks=[])


def objectives(ax: Axes, tsvm: TSVMStep) -> None:
    values = np.array([solve.objective for solve in tsvm.solves])
    solves = 1 + np.arange(len(values))
    switched = np.array([len(solve.to_positive) > 0 for solve in tsvm.solves])
    ax.plot(solves, values, ".-", color=COLOURS[0])
    ax.plot(solves[switched], values[switched], "v", color=COLOURS[1], label="a switch follows")
    ax.set(xlabel="solve", ylabel="objective")
    ax.locator_params(axis="x", integer=True)
    ax.legend()


def paths(ax: Axes, run: Trace, rule: Algorithm3, row: int, numbers: Ints) -> None:
    plot_dendrogram(rule.tree, run.y, row, names=numbers.tolist(), ax=ax)
    if rule.tree.m <= MOST_NAMED_LEAVES:
        ax.set_xlabel("row")
    ax.legend(fontsize="small", loc="upper left", bbox_to_anchor=(1, 1))
    ax.locator_params(axis="y", integer=True)


def vote(ax: Axes, rule: Algorithm3, y_s3vm: Ints) -> None:
    """A bar for each disputed row, which points up if the tree backs TSVM."""
    support, in_B = (y_s3vm * rule.t)[rule.S], rule.B[rule.S]
    order = np.argsort(-support)
    colours = [COLOURS[2] if is_in_B else "0.65" for is_in_B in in_B[order]]
    ax.bar(range(len(order)), support[order], width=0.8 if len(order) < 100 else 1, color=colours)
    ax.axhspan(-rule.threshold, rule.threshold, color="0.92", zorder=0)
    ax.axhline(0, color="black", lw=0.8)
    ax.set(xticks=[], ylabel="TSVM's label times t", xlabel="the disputed rows")
    ax.locator_params(axis="y", integer=True)


def confidences(ax: Axes, rule: Algorithm2, disputed: Array) -> None:
    """Each row's h against its rank. The band covers the ranks that TSVM gets to label."""
    places, taken = rule.ranks, min(rule.quota, rule.c)
    ax.plot(places[~disputed], rule.h[~disputed], ".", color="0.6", label="the machines agree")
    ax.plot(places[disputed], rule.h[disputed], SHAPES[1], color=COLOURS[1], label="disputed")
    ax.axvspan(0.5, taken + 0.5, color="0.92", zorder=0, label=f"the top {taken}")
    ax.axhline(0, color="black", lw=0.8)
    ax.set(xlabel="rank", ylabel="h")
    ax.locator_params(axis="x", integer=True)
    ax.legend()


def sweeps(ax: Axes, graph: GraphStep, row: int, classes: Array) -> None:
    lines = ax.plot([scores[row] for scores in graph.sweeps], ".-")
    for c, line in enumerate(lines):
        line.set_color(COLOURS[c % len(COLOURS)])
    ax.set(xlabel="sweep", ylabel="score", ylim=(-0.03, 1.03))
    ax.locator_params(axis="x", integer=True)
    ax.legend(
        lines,
        [shorten(str(name)) for name in classes],
        loc="upper left",
        bbox_to_anchor=(1, 1),
        fontsize="small",
    )


def shorten(name: str) -> str:
    """A long name in a legend would leave no room for the picture."""
    return name if len(name) <= 24 else f"{name[:23]}…"
