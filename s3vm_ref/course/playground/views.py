"""The playground's four pictures. Each is drawn on an empty figure, from a scene and a step."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from ...base.arrays import Floats, Ints
from ...pipeline import Settings, transduce_each
from ...plots import COLOURS, SHAPES, tree_layout
from ...selection.by_hierarchy import HierarchyChoice
from ...structure import naive_single_linkage
from ...textbook.kernels import distances, gaussian_kernel
from ...textbook.svm import score
from ..marks import BLUE, ORANGE, Interval, band, crosses, labeled, note, rings, rows
from .scenes import M, Scene
from .steps import lloyd_steps, tsvm_steps

TITLES = {
    "svm": "SVM",
    "tsvm": "TSVM",
    "blend": "blend",
    "s3vm-c": "S3VM-c",
    "s3vm-p": "S3VM-p",
    "s3vm-us": "S3VM-us",
}
KEY = """Large marks are labeled rows.

A cross is an error.

A ring is a label
that is not the SVM's."""
GREEN, PINK = COLOURS[2:4]


def methods(figure: Figure, scene: Scene, _step: int = 0) -> None:
    """Each method's labels, then S3VM-us's tree and its vote."""
    L, U = np.split(scene.X, [scene.l])
    settings = Settings(
        C=scene.C, width=scene.width, k=scene.k, eta=scene.eta, epsilon=scene.epsilon
    )
    results = transduce_each(L, scene.y, U, list(TITLES), settings)
    figure.set_layout_engine("constrained")
    panels = figure.subplot_mosaic(
        [
            ["hidden", "svm", "tsvm", "blend"],
            [".", "s3vm-c", "s3vm-p", "s3vm-us"],
            ["vote", *["tree"] * 3],
        ],
    )
    _frame(panels["hidden"], scene, "the hidden labels")
    rows(panels["hidden"], U, scene.hidden, size=4)
    for number, point in zip(scene.numbers, scene.X):
        if number % 5 == 0:
            note(panels["hidden"], str(number), point, (0, -10), fontsize="x-small")
    for method, result in results.items():
        wrong = result.labels != scene.hidden
        _frame(panels[method], scene, f"{TITLES[method]}: {np.sum(wrong)} wrong")
        rows(panels[method], U, result.labels, size=4)
        rings(panels[method], U[result.labels != result.svm_labels], size=8)
        crosses(panels[method], U[wrong])
    figure.text(0.06, 0.55, KEY, va="center")

    choice: HierarchyChoice = results["s3vm-us"].details.choices[1]
    _tree_with_B(panels["tree"], scene, choice)
    _vote(panels["vote"], scene, choice, results["tsvm"].labels)


def _tree_with_B(ax: Axes, scene: Scene, choice: HierarchyChoice) -> None:
    """The dendrogram, with a triangle at each disputed row. It is filled if the row is in B."""
    leaves = _dendrogram(ax, scene)[scene.l : M]
    ax.plot(*leaves[choice.B].T, "^", color=GREEN, ms=8, label=f"B: {np.sum(choice.B)} rows")
    undecided = choice.S & ~choice.B
    words = f"disputed, but not in B: {np.sum(undecided)}"
    ax.plot(*leaves[undecided].T, "^", color="0.3", mfc="white", ms=8, label=words)
    ax.legend(loc="lower right", bbox_to_anchor=(1, 0.97), ncols=2, frameon=False)
    ax.set_title("S3VM-us's tree", loc="left")
    ax.yaxis.set(label_position="right", ticks=[], label_text="")


def _vote(ax: Axes, scene: Scene, choice: HierarchyChoice, y_s3vm: Ints) -> None:
    """A bar for each disputed row, which points up if the tree backs TSVM."""
    support, in_B = (y_s3vm * choice.t)[choice.S], choice.B[choice.S]
    order = np.argsort(-support)
    ax.bar(range(len(order)), support[order], color=[GREEN if b else "0.75" for b in in_B[order]])
    threshold = scene.epsilon * M
    ax.axhspan(-threshold, threshold, color="0.92", zorder=0)
    ax.axhline(0, color="black", lw=0.8)
    winner = "TSVM" if choice.s3vm_vote >= choice.svm_vote else "the SVM"
    title = f"vote {choice.s3vm_vote:+d}: {winner} gets B" if in_B.any() else "B is empty: no vote"
    ax.set(title=title, xticks=[], ylabel="TSVM's label times t", xlabel="the disputed rows")


def tsvm_step(figure: Figure, scene: Scene, step: int) -> None:
    """Draw one step of TSVM's search, beside the objective at every step."""
    steps = tsvm_steps(scene)
    training, solution = steps[step], steps[step].solution
    ax, chart = _two_panels(figure)

    def f(points: Floats) -> Floats:
        K = gaussian_kernel(distances(scene.X, points).T, scene.width)
        return score(K, solution.y, solution.alpha, solution.bias)

    band(ax, f, *_limits(scene))
    U = scene.X[scene.l :]
    rows(ax, U, solution.y[scene.l :], size=6)
    rings(ax, U[training.pair])
    if training.pair:
        words = "the ringed pair is misranked, and is switched next"
    elif training.s < 1:
        words = "no pair is misranked, so s, the weight of U, is raised next"
    else:
        words = "no pair is misranked, so this is the end"
    _frame(ax, scene, f"The assigned labels and the band at s = {training.s:.2g}:\n{words}")

    _chart(chart, [each.solution.primal for each in steps], step, "the objective")
    before = [i for i, each in enumerate(steps) if each.pair]
    heights = [steps[i].solution.primal for i in before]
    chart.plot(before, heights, "v", color=PINK, label=f"a switch follows ({len(before)} in all)")
    chart.legend(loc="upper left")


def lloyd(figure: Figure, scene: Scene, step: int) -> None:
    """Draw one step of k-means, beside the spread at every step."""
    steps = lloyd_steps(scene)
    clusters, centres = steps[step].clusters, steps[step].centres
    ax, chart = _two_panels(figure)
    _lines(ax, np.stack([scene.X, centres[clusters]], axis=1), color="0.8")
    for i, colour, shape in zip(range(len(centres)), COLOURS, SHAPES):
        ax.plot(*scene.X[clusters == i].T, shape, color=colour, ms=6)
        ax.plot(*centres[i], "*", color=colour, mec="black", ms=18)
    across, up = _limits(scene)
    ax.set(xlim=across, ylim=up, aspect="equal", xticks=[], yticks=[])
    ax.set_title(f"{steps[step].words}.\nThe stars are the centres.")
    _chart(chart, [each.spread for each in steps], step, "the spread E")


def merges(figure: Figure, scene: Scene, step: int) -> None:
    """The hops that single linkage has used so far, beside the part of the tree that they make."""
    tree = naive_single_linkage(scene.D)
    under = [[row] for row in range(M)]  # the rows under each node
    hops = []  # for each merge, the two closest rows of its clusters
    cluster = np.arange(M)  # the node that each row is under, at this step
    for node, (left, right) in enumerate(tree.children[:step], start=M):
        between = scene.D[np.ix_(under[left], under[right])]
        i, j = np.unravel_index(between.argmin(), between.shape)
        hops.append(scene.X[[under[left][i], under[right][j]]])
        under.append(under[left] + under[right])
        cluster[under[node]] = node

    ax, chart = _two_panels(figure)
    _lines(ax, hops[:-1], color="0.5")
    _lines(ax, hops[-1:], color=PINK, linewidth=5)
    # For each class, the rows whose cluster holds one of its labels.
    meets = [np.isin(cluster, cluster[: scene.l][scene.y == label]) for label in (-1, 1)]
    ax.plot(*scene.X.T, "o", color="0.5", mfc="white", ms=6)
    rows(ax, scene.X, meets[1].astype(int) - meets[0], size=6)
    ax.plot(*scene.X[meets[0] & meets[1]].T, "D", color="0.3", ms=6)
    words = f"Merge {step} takes a hop of {tree.heights[step - 1]:.2f}" if step else "No merge yet"
    key = "A row is coloured once it has met\na label, and dark once it has met both classes."
    _frame(ax, scene, f"{words}. {key}")
    _dendrogram(chart, scene, made=step)


def _dendrogram(ax: Axes, scene: Scene, made: int = M) -> Floats:
    """Draw it by steps, faintly past the merges that are `made`. Returns each node's point."""
    nodes, forks = tree_layout(naive_single_linkage(scene.D))
    _lines(ax, forks[made:], color="0.88")
    _lines(ax, forks[:made], color="0.4")
    labeled(ax, nodes[: scene.l], scene.y)
    ax.set(xlim=(-1, M), ylim=(-5, M + 1), xticks=[], ylabel="merge step")
    return nodes


def _two_panels(figure: Figure) -> Any:
    """The margins are fixed, so that the panels stay in place from step to step."""
    margins = {"left": 0.01, "right": 0.99, "bottom": 0.12, "top": 0.87, "wspace": 0.18}
    return figure.subplots(1, 2, width_ratios=[3, 2], gridspec_kw=margins)


def _limits(scene: Scene) -> tuple[Interval, Interval]:
    low, high = scene.X.min(axis=0) - 0.3, scene.X.max(axis=0) + 0.3
    return (low[0], high[0]), (low[1], high[1])


def _frame(ax: Axes, scene: Scene, title: str) -> None:
    """A panel of the plane, with the labeled rows."""
    across, up = _limits(scene)
    ax.set(title=title, xlim=across, ylim=up, aspect="equal", xticks=[], yticks=[])
    labeled(ax, scene.X[: scene.l], scene.y)


def _lines(ax: Axes, lines: Any, color: str, linewidth: float = 1) -> None:
    ax.add_collection(LineCollection(lines, colors=color, linewidths=linewidth, zorder=1))


def _chart(ax: Axes, values: Sequence[float], step: int, name: str) -> None:
    """A chart of the value at every step, with a line at the present one."""
    ax.plot(values, ".-", color=BLUE)
    ax.axvline(step, color=ORANGE, lw=3, zorder=0)
    ax.set(xlabel="step", title=f"{name}: {values[step]:.4g}")
    ax.locator_params(axis="x", integer=True)
