"""The marks that the chapters' pictures and the playground share."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..base.arrays import Floats
from ..plots import COLOURS, SHAPES

Interval: TypeAlias = tuple[float, float]
Score: TypeAlias = Callable[[Floats], Floats]  # of each of some points

BLUE, ORANGE = COLOURS[:2]
GRID = 120  # points along each side of a panel, which makes a boundary look smooth


def rows(ax: Axes, X: ArrayLike, labels: ArrayLike, size: float = 5, **style: Any) -> None:
    """A blue circle for each row that has -1, and an orange square for each that has +1."""
    X, labels = np.asarray(X), np.asarray(labels)
    for label, colour, shape in zip((-1, 1), COLOURS, SHAPES):
        ax.plot(*X[labels == label].T, shape, color=colour, ms=size, **style)


def labeled(ax: Axes, X: ArrayLike, y: ArrayLike) -> None:
    rows(ax, X, y, size=10, mec="black", zorder=3)


def rings(ax: Axes, X: ArrayLike, size: float = 17) -> None:
    ax.plot(*np.transpose(X), "o", ms=size, mfc="none", mec="black", zorder=4)


def crosses(ax: Axes, X: Floats, size: float = 7) -> None:
    """A cross on each point."""
    ax.plot(*X.T, "x", color="black", ms=size, mew=size / 7, zorder=4)


def note(ax: Axes, text: str, point: Any, offset: Interval = (0, 12), **style: Any) -> None:
    """Text beside a point of the plot. The offset is in typographic points."""
    style = {"ha": "center", "va": "center"} | style
    ax.annotate(text, point, xytext=offset, textcoords="offset points", **style)


def scores_on_grid(
    ax: Axes, f: Score, across: Interval, up: Interval
) -> tuple[Floats, Floats, Floats]:
    """Frame the panel, and return the arguments of a contour plot of the score f."""
    ax.set(xlim=across, ylim=up, aspect="equal")
    first, second = np.meshgrid(np.linspace(*across, GRID), np.linspace(*up, GRID))
    return first, second, f(np.c_[first.ravel(), second.ravel()]).reshape(first.shape)


def band(ax: Axes, f: Score, across: Interval, up: Interval) -> None:
    """The boundary, and the band between the scores -1 and +1."""
    grid = scores_on_grid(ax, f, across, up)
    ax.contourf(*grid, [-1, 1], colors="0.92")
    ax.contour(*grid, [-1, 0, 1], colors="0.3", linestyles=["--", "-", "--"], linewidths=1)
