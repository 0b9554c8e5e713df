"""The pictures of a `reproduce` folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from ..pipeline import METHODS
from ..plots import COLOURS, SHAPES, save
from .moons import THREE_MOONS, TWO_MOONS, draw_moons
from .results import Results, gains
from .runs import EPSILONS


def draw_figures(results: Results, methods: Sequence[str], out: Path) -> None:
    rivals = [method for method in methods if method != "svm"]
    study = {setting: r for setting, r in results.items() if EPSILONS.keys() <= r.keys()}
    with rc_context({"text.parse_math": False}):  # The name of a user's set is no formula.
        figures = {
            "figure1": draw_moons(THREE_MOONS),
            "figure2": draw_moons(TWO_MOONS),
            "figure3": gain_by_set(study, list(EPSILONS)) if study else None,
            "gains": gain_by_set(results, rivals) if rivals else None,
            "safety": gain_against_loss(results, rivals) if rivals else None,
        }
        for name, figure in figures.items():
            if figure:
                save(figure, out / f"{name}.png")
            else:  # One from an earlier run would not match the tables.
                (out / f"{name}.png").unlink(missing_ok=True)


def gain_by_set(results: Results, methods: Sequence[str]) -> Figure:
    """A panel for each number of labels and kernel, with each method's gain on each set."""
    names = list(dict.fromkeys(setting.dataset for setting in results))
    panels = sorted({(setting.n_labeled, setting.kernel) for setting in results})
    size = (max(6, 1.2 + 2.8 * len(panels)), 2 + 0.3 * len(names))
    figure = Figure(figsize=size, layout="constrained")
    axes = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for ax, panel in zip(axes, panels):
        sets = {s.dataset: r for s, r in results.items() if (s.n_labeled, s.kernel) == panel}
        for i, method in enumerate(methods):
            # The methods spread over 0.6 of a set's line, so that equal gains stay visible.
            offset = 0.6 * ((i + 0.5) / len(methods) - 0.5)
            heights = [names.index(name) + offset for name in sets]
            gain = [gains(accuracies, method).mean() for accuracies in sets.values()]
            label = f"ε = {EPSILONS[method]}" if methods == list(EPSILONS) else method
            ax.plot(gain, heights, ms=4.5, label=label, **_look(method, i))
        ax.axvline(0, color="0.3", lw=0.8)
        ax.grid(axis="y", color="0.92")
        ax.set_title("{} labels, {}".format(*panel))
    axes[0].set_yticks(range(len(names)), names)
    axes[0].set_ylim(len(names) - 0.5, -0.5)
    figure.supxlabel("mean gain over the SVM, in points", fontsize="medium")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
    return figure


def gain_against_loss(results: Results, methods: Sequence[str]) -> Figure:
    """One point for each method. The best place is the top right."""
    figure = Figure(figsize=(6.5, 4), layout="constrained")
    ax = figure.subplots()
    for i, method in enumerate(methods):
        gain = [gains(accuracies, method).mean() for accuracies in results.values()]
        ax.plot(min(gain), np.mean(gain), ms=9, label=method, **_look(method, i))
    ax.axhline(0, color="0.3", lw=0.8)
    ax.axvline(0, color="0.3", lw=0.8)
    ax.set(xlabel="gain in the worst setting", ylabel="mean gain")
    ax.set_title(f"Points above the SVM in {len(results)} settings")
    figure.legend(loc="outside right center")
    return figure


def _look(method: str, position: int) -> dict[str, Any]:
    """Matplotlib's style for a method, which is at `position` in this picture's legend.

    Each of our methods has the same colour and shape in every picture. A user's own is hollow.
    """
    ours = [name for name in METHODS if name != "svm"]  # Gains are over the SVM, so it has none.
    is_users_own = ":" in method  # It is named MODULE:FUNCTION.
    if is_users_own:
        i = len(METHODS) + position
    elif method in ours:
        i = ours.index(method)
    else:  # Figure 3 alone has these, so they may borrow the looks of methods that it lacks.
        further_epsilons = [name for name in EPSILONS if name != "s3vm-us"]
        i = further_epsilons.index(method)
    # There are more shapes than colours, so a colour that comes round again has another shape.
    look = {"color": COLOURS[i % len(COLOURS)], "marker": SHAPES[i % len(SHAPES)]}
    return look | {"linestyle": "", "zorder": 3, "fillstyle": "none" if is_users_own else "full"}
