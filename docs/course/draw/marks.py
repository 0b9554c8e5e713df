"""The marks that all the pictures share."""

import numpy as np
from matplotlib.colors import LinearSegmentedColormap

from s3vm_ref.plots import COLOURS, SHAPES

BLUE, ORANGE = COLOURS[:2]
SCORES = LinearSegmentedColormap.from_list("scores", [BLUE, "white", ORANGE])


def rows(ax, X, labels, size=5, **style):
    X, labels = np.asarray(X), np.asarray(labels)
    for label, colour, shape in zip((-1, 1), COLOURS, SHAPES):
        ax.plot(*X[labels == label].T, shape, color=colour, ms=size, **style)


def labeled(ax, X, y):
    rows(ax, X, y, size=10, mec="black", zorder=3)


def rings(ax, X, size=17):
    ax.plot(*np.transpose(X), "o", ms=size, mfc="none", mec="black", zorder=4)


def crosses(ax, X):
    for point in X:
        note(ax, r"$\times$", point, (0, 9), fontsize="large")


def note(ax, text, point, offset=(0, 12), **style):
    style = {"ha": "center", "va": "center"} | style
    ax.annotate(text, point, xytext=offset, textcoords="offset points", **style)


def scores_on_grid(ax, f, across, up):
    """Frame the panel, and return the arguments of a contour plot of the score f."""
    ax.set(xlim=across, ylim=up, aspect="equal")
    first, second = np.meshgrid(np.linspace(*across, 120), np.linspace(*up, 120))
    return first, second, f(np.c_[first.ravel(), second.ravel()]).reshape(first.shape)


def band(ax, f, across, up):
    """The boundary, and the band between the scores -1 and +1."""
    grid = scores_on_grid(ax, f, across, up)
    ax.contourf(*grid, [-1, 1], colors="0.92")
    ax.contour(*grid, [-1, 0, 1], colors="0.3", linestyles=["--", "-", "--"], linewidths=1)
