"""The pictures of a `reproduce` folder."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from ..pipeline.methods import BUILT_IN
from ..plots import COLOURS, SHAPES, save
from .moons import THREE_MOONS, TWO_MOONS, draw_moons
from .results import Compared, Results, gains, mean_accuracy, only, values_of
from .runs import EPSILONS

STYLE: Any = {
    "text.parse_math": False,  # The name of a user's set or method is no formula.
    "pdf.fonttype": 42,  # TrueType, which publishers ask for
}


def draw_figures(results: Results, compared: Compared, out: Path) -> None:
    # Figure 3 shows the settings in which S3VM-us was run at every epsilon.
    study = {setting: r for setting, r in results.items() if EPSILONS.keys() <= r.keys()}
    epsilons = Compared(list(EPSILONS), names={m: f"ε = {e}" for m, e in EPSILONS.items()})
    several_sizes = len(values_of(results, "n_labeled")) > 1
    with rc_context(STYLE):
        figures = {
            "figure1": draw_moons(THREE_MOONS),
            "figure2": draw_moons(TWO_MOONS),
            "figure3": gain_by_set(study, epsilons) if study else None,
            "gains": gain_by_set(results, compared) if compared.rivals else None,
            "safety": gain_against_loss(results, compared) if compared.rivals else None,
            "learning-curve": learning_curve(results, compared) if several_sizes else None,
        }
        for name, figure in figures.items():
            for path in (out / f"{name}.png", out / f"{name}.pdf"):
                if figure:
                    save(figure, path)
                else:  # One from an earlier run would not match the tables.
                    path.unlink(missing_ok=True)


def gain_by_set(results: Results, compared: Compared) -> Figure:
    """A panel for each number of labels and kernel, with each method's gain on each set."""
    names, methods = values_of(results, "dataset"), compared.rivals
    panels = sorted({(setting.n_labeled, setting.kernel) for setting in results})
    size = (3.5 + 2.8 * len(panels), 2 + 0.3 * max(len(names), len(methods)))
    figure = Figure(figsize=size, layout="constrained")
    axes = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for ax, panel in zip(axes, panels):
        sets = {s.dataset: r for s, r in results.items() if (s.n_labeled, s.kernel) == panel}
        for i, method in enumerate(methods):
            # The methods spread over 0.6 of a set's line, so that equal gains stay visible.
            offset = 0.6 * ((i + 0.5) / len(methods) - 0.5)
            heights = [names.index(name) + offset for name in sets]
            gain = [gains(r, method, compared.baseline).mean() for r in sets.values()]
            ax.plot(gain, heights, ms=4.5, **_look(method, compared))
        ax.axvline(0, color="0.3", lw=0.8)
        ax.grid(axis="y", color="0.92")
        ax.set_title("{} labels, {}".format(*panel))
    axes[0].set_yticks(range(len(names)), names)
    axes[0].set_ylim(len(names) - 0.5, -0.5)
    figure.supxlabel(f"mean gain over {compared.baseline_in_words}, in points", fontsize="medium")
    marks = axes[0].lines[: len(methods)]
    figure.legend(marks, list(map(compared.name, methods)), loc="outside right upper")
    return figure


def gain_against_loss(results: Results, compared: Compared) -> Figure:
    """One point for each method. The best place is the top right."""
    figure = Figure(figsize=(7, _height_for_legend(compared)), layout="constrained")
    ax, marks = figure.subplots(), []
    for method in compared.rivals:
        gain = [gains(r, method, compared.baseline).mean() for r in results.values()]
        marks += ax.plot(min(gain), np.mean(gain), ms=9, **_look(method, compared))
    ax.axhline(0, color="0.3", lw=0.8)
    ax.axvline(0, color="0.3", lw=0.8)
    ax.set(xlabel="gain in the worst setting", ylabel="mean gain")
    ax.set_title(f"Points above {compared.baseline_in_words} in {len(results)} settings")
    figure.legend(marks, list(map(compared.name, compared.rivals)), loc="outside right center")
    return figure


def learning_curve(results: Results, compared: Compared) -> Figure:
    """A panel for each kernel, with each method's mean accuracy by the number of labels."""
    kernels, sizes = values_of(results, "kernel"), values_of(results, "n_labeled")
    size = (2.5 + 4 * len(kernels), _height_for_legend(compared))
    figure = Figure(figsize=size, layout="constrained")
    axes = figure.subplots(1, len(kernels), sharey=True, squeeze=False)[0]
    for ax, kernel in zip(axes, kernels):
        for method in compared.methods:
            means = [
                mean_accuracy(only(results, kernel=kernel, n_labeled=n), method) for n in sizes
            ]
            ax.semilogx(sizes, means, **_look(method, compared, linestyle="-"))
        ax.minorticks_off()
        ax.set_xticks(sizes, list(map(str, sizes)))
        ax.set(title=f"{kernel} kernel", xlabel="labeled rows")
    sets = values_of(results, "dataset")
    where = sets[0] if len(sets) == 1 else f"{len(sets)} data sets"
    axes[0].set_ylabel(f"mean accuracy on {where}, in percent")
    names = list(map(compared.name, compared.methods))
    figure.legend(axes[0].lines, names, loc="outside right center")
    return figure


def _height_for_legend(compared: Compared) -> float:
    """In inches, of which a line of the legend takes a quarter."""
    return max(4, len(compared.methods) / 4)


def _look(method: str, compared: Compared, linestyle: str = "") -> dict[str, Any]:
    """Matplotlib's style. Each of our methods has the same in every picture. Others are hollow."""
    ours = [name for name in BUILT_IN if name != "svm"] + ["svm"]  # Few pictures show the SVM.
    if method in ours:
        i = ours.index(method)
    else:  # It takes a colour that none of ours has in this picture, while there are any.
        others = [name for name in compared.methods if name not in ours]
        taken = [ours.index(name) % len(COLOURS) for name in compared.methods if name in ours]
        free = [place for place in range(len(COLOURS)) if place not in taken]
        after_ours = range(len(ours), len(ours) + len(others))
        i = [*free, *after_ours][others.index(method)]
    # There are more shapes than colours, so a colour that comes round again has another shape.
    look = {"color": COLOURS[i % len(COLOURS)], "marker": SHAPES[i % len(SHAPES)]}
    fillstyle = "full" if method in ours else "none"
    return look | {"linestyle": linestyle, "zorder": 3, "fillstyle": fillstyle}
