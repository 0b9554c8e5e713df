"""The playground's four pictures. Each is drawn on an empty figure, from a scene and a step."""

import math
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from ...base.arrays import Floats, Ints, renumbered
from ...kernels import distances, gaussian_kernel
from ...pipeline import Settings, transduce_each
from ...plots import COLOURS, SHAPES, in_plane, tree_layout
from ...structure.lloyd import Assignment
from ...tracing import pictures
from ...tracing.steps import Algorithm1, Algorithm3, Solve
from ..marks import BLUE, ORANGE, Interval, band, crosses, labeled, note, rings, rows
from .scenes import UNKNOWN, Scene, traced

TITLES = {
    "svm": "SVM",
    "tsvm": "TSVM",
    "blend": "blend",
    "s3vm-c": "S3VM-c",
    "s3vm-p": "S3VM-p",
    "s3vm-us": "S3VM-us",
}
KEY = "Large marks are labeled rows. A cross is an error. A ring is a label that is not the SVM's."
GREEN, PINK = COLOURS[2:4]
NUMBERED_ROWS = 10  # More numbers would hide each other in the first panel.


def solves(scene: Scene) -> Sequence[Solve]:
    tsvm = traced(scene, "s3vm-us").tsvm
    assert tsvm
    return tsvm.solves


def assignments(scene: Scene) -> Sequence[Assignment]:
    rule = traced(scene, "s3vm-c").rule
    assert isinstance(rule, Algorithm1)
    return rule.assignments


def algorithm_3(scene: Scene) -> Algorithm3:
    rule = traced(scene, "s3vm-us").rule
    assert isinstance(rule, Algorithm3)
    return rule


def methods(figure: Figure, scene: Scene, _step: int = 0) -> None:
    """Each method's labels, then S3VM-us's tree and its vote."""
    L, U = np.split(scene.X, [scene.l])
    results = transduce_each(L, scene.y, U, list(TITLES), Settings(**scene.options))
    figure.set_layout_engine("constrained")
    panels = figure.subplot_mosaic(
        [
            ["hidden", "svm", "tsvm", "blend"],
            ["hidden", "s3vm-c", "s3vm-p", "s3vm-us"],
            ["vote", *["tree"] * 3],
        ],
        width_ratios=[1.5, 1, 1, 1],
    )
    _hidden_labels(panels["hidden"], scene)
    points = scene.points[scene.l :]
    for method, result in results.items():
        wrong = (scene.hidden != UNKNOWN) & (result.labels != scene.hidden)
        changed = result.labels != result.svm_labels
        count = f"{wrong.sum()} wrong" if scene.hidden.any() else f"{changed.sum()} changed"
        _frame(panels[method], scene, f"{TITLES[method]}: {count}")
        rows(panels[method], points, result.labels, size=3)
        rings(panels[method], points[changed], size=6)
        crosses(panels[method], points[wrong], size=4)
    figure.suptitle(KEY, fontsize="small")
    _tree_with_B(panels["tree"], scene)
    _vote(panels["vote"], algorithm_3(scene), results["tsvm"].labels)


def _hidden_labels(ax: Axes, scene: Scene) -> None:
    """Some rows have their number in place of a mark, in the colour of their class."""
    _frame(ax, scene, "the hidden labels" if scene.hidden.any() else "the rows")
    points = scene.points[scene.l :]
    spacing = math.ceil(len(scene.points) / NUMBERED_ROWS)
    has_number = scene.numbers[scene.l :] % spacing == 0
    ax.plot(*points[(scene.hidden == UNKNOWN) & ~has_number].T, "o", color="0.6", ms=3)
    rows(ax, points[~has_number], scene.hidden[~has_number], size=3)
    for i in np.flatnonzero(has_number):
        colour = {-1: BLUE, 1: ORANGE, UNKNOWN: "0.6"}[scene.hidden[i]]
        box = {"boxstyle": "round,pad=0.1", "facecolor": "white", "edgecolor": colour}
        note(ax, str(scene.numbers[scene.l + i]), points[i], (0, 0), fontsize="x-small", bbox=box)


def _tree_with_B(ax: Axes, scene: Scene) -> None:
    """The dendrogram, with a triangle at each disputed row. It is filled if the row is in B."""
    rule = algorithm_3(scene)
    leaves = _dendrogram(ax, scene, made=rule.tree.m - 1)[scene.l : rule.tree.m]
    ax.plot(*leaves[rule.B].T, "^", color=GREEN, ms=8, label=f"B: {np.sum(rule.B)} rows")
    undecided = rule.S & ~rule.B
    words = f"disputed, but not in B: {np.sum(undecided)}"
    ax.plot(*leaves[undecided].T, "^", color="0.3", mfc="white", ms=8, label=words)
    ax.legend(loc="lower right", bbox_to_anchor=(1, 0.92), ncols=2, frameon=False)
    ax.set_title("S3VM-us's tree", loc="left")
    ax.yaxis.set(label_position="right", ticks=[], label_text="")


def _vote(ax: Axes, rule: Algorithm3, y_s3vm: Ints) -> None:
    pictures.vote(ax, rule, y_s3vm)
    winner = "TSVM" if rule.selected.any() else "the SVM"
    title = f"vote {rule.s3vm_vote:+d}: {winner} gets B" if rule.B.any() else "B is empty: no vote"
    ax.set_title(title)


def tsvm_step(figure: Figure, scene: Scene, step: int) -> None:
    """Draw one solve of TSVM's search, beside the objective at every solve."""
    every_solve = solves(scene)
    solve, solution = every_solve[step], every_solve[step].solution
    ax, chart = _two_panels(figure)

    def f(points: Floats) -> Floats:
        return solution.score(gaussian_kernel(distances(points, scene.X), scene.options["width"]))

    if scene.X.shape[1] == 2:  # With other columns, a point of the picture has no one score.
        band(ax, f, *_limits(scene))
    rows(ax, scene.points[scene.l :], solution.y[scene.l :], size=6)
    rings(ax, scene.points[np.append(solve.to_positive, solve.to_negative)])
    if len(solve.to_positive):
        words = "the ringed rows are misranked, and are switched next"
    elif solve.s < 1:
        words = "no pair is misranked, so s, the weight of U, is raised next"
    else:
        words = "no pair is misranked, so this is the end"
    _frame(ax, scene, f"The assigned labels at s = {solve.s:.2g}:\n{words}")

    _chart(chart, [each.objective for each in every_solve], step, "the objective")
    before = [i for i, each in enumerate(every_solve) if len(each.to_positive)]
    heights = [every_solve[i].objective for i in before]
    chart.plot(before, heights, "v", color=PINK, label=f"a switch follows ({len(before)} in all)")
    chart.legend(loc="upper left")


def lloyd(figure: Figure, scene: Scene, step: int) -> None:
    """Draw one step of k-means, beside the spread at every step.

    At an even step the rows have joined their centres, and at an odd one the centres have moved.
    """
    every = assignments(scene)
    clusters, centres = every[step // 2].clusters, every[(step + 1) // 2].centres
    if step % 2:  # A centre without rows is gone, and the others are numbered anew.
        clusters, words = renumbered(clusters), "Each centre moves to the mean of its rows"
    elif step == 2 * (len(every) - 1):
        words = "No row has a nearer centre, so this is the end"
    else:
        words = "Each row joins its nearest centre"
    ax, chart = _two_panels(figure)
    stars = in_plane(scene.data.X, centres)
    _lines(ax, np.stack([scene.points, stars[clusters]], axis=1), color="0.8")
    for i, colour, shape in zip(range(len(centres)), COLOURS, SHAPES):
        ax.plot(*scene.points[clusters == i].T, shape, color=colour, ms=6)
        ax.plot(*stars[i], "*", color=colour, mec="black", ms=18)
    across, up = _limits(scene)
    ax.set(xlim=across, ylim=up, aspect="equal", xticks=[], yticks=[])
    ax.set_title(f"{words}.\nThe stars are the centres.")

    spreads = [every[0].objective]
    for before, after in pairwise(every):
        # The spread at the odd step between the two: the old clusters, about the new centres.
        moved = np.sum((scene.X - after.centres[renumbered(before.clusters)]) ** 2)
        spreads += [moved, after.objective]
    _chart(chart, spreads, step, "the spread E")


def merges(figure: Figure, scene: Scene, step: int) -> None:
    """The hops that single linkage has used so far, beside the part of the tree that they make."""
    rule, (ax, chart) = algorithm_3(scene), _two_panels(figure)
    hops = scene.points[rule.hops[:step]]
    _lines(ax, hops[:-1], color="0.5")
    _lines(ax, hops[-1:], color=PINK, linewidth=5)
    # For each class, the rows whose cluster holds one of its labels.
    meets = {label: np.full(rule.tree.m, False) for label in (-1, 1)}
    for left, right in islice(rule.tree.merged_rows(), step):
        for label in {scene.y[row] for row in left + right if row < scene.l}:
            meets[label][left + right] = True
    ax.plot(*scene.points.T, "o", color="0.5", mfc="white", ms=6)
    only_class = meets[1].astype(int) - meets[-1]  # 0, and not drawn, for both classes or neither
    rows(ax, scene.points, only_class, size=6)
    ax.plot(*scene.points[meets[-1] & meets[1]].T, "D", color="0.3", ms=6)
    nodes, words = _dendrogram(chart, scene, made=step), "No merge yet"
    if step:
        newest = {"marker": "o", "ms": 15, "mfc": "none", "mec": PINK, "mew": 2.5, "zorder": 5}
        ax.plot(*hops[-1].T, linestyle="", **newest)
        chart.plot(*nodes[rule.tree.m + step - 1], **newest)
        words = f"Merge {step} joins the ringed rows, {rule.tree.heights[step - 1]:.2g} apart"
    key = "A row is coloured once it has met a label,\nand dark once it has met both classes."
    _frame(ax, scene, f"{words}.\n{key}")


def _dendrogram(ax: Axes, scene: Scene, made: int) -> Floats:
    """Draw it by steps, faintly past the merges that are `made`. Returns each node's point."""
    tree = algorithm_3(scene).tree
    nodes, forks = tree_layout(tree)
    _lines(ax, forks[made:], color="0.88")
    _lines(ax, forks[:made], color="0.4")
    labeled(ax, nodes[: scene.l], scene.y)
    ax.set(xlim=(-1, tree.m), ylim=(-0.09 * tree.m, 1.03 * tree.m), xticks=[], ylabel="merge step")
    return nodes


def _two_panels(figure: Figure) -> Any:
    """The margins are fixed, so that the panels stay in place from step to step."""
    margins = {"left": 0.01, "right": 0.99, "bottom": 0.11, "top": 0.85, "wspace": 0.2}
    return figure.subplots(1, 2, width_ratios=[3, 2], gridspec_kw=margins)


def _limits(scene: Scene) -> tuple[Interval, Interval]:
    border = 0.08 * np.ptp(scene.points, axis=0).max() or 1
    low, high = scene.points.min(axis=0) - border, scene.points.max(axis=0) + border
    return (low[0], high[0]), (low[1], high[1])


def _frame(ax: Axes, scene: Scene, title: str) -> None:
    """A panel of the plane, with the labeled rows."""
    across, up = _limits(scene)
    ax.set(title=title, xlim=across, ylim=up, aspect="equal", xticks=[], yticks=[])
    labeled(ax, scene.points[: scene.l], scene.y)


def _lines(ax: Axes, lines: Any, color: str, linewidth: float = 1) -> None:
    ax.add_collection(LineCollection(lines, colors=color, linewidths=linewidth, zorder=1))


def _chart(ax: Axes, values: Sequence[float], step: int, name: str) -> None:
    """A chart of the value at every step, with a line at the present one."""
    ax.plot(values, ".-", color=BLUE)
    ax.axvline(step, color=ORANGE, lw=3, zorder=0)
    ax.set(xlabel="step", title=f"{name}: {values[step]:.4g}")
    ax.locator_params(axis="x", integer=True)
