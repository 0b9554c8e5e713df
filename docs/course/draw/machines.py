"""The pictures of the SVM and TSVM."""

import numpy as np
from matplotlib.colors import LinearSegmentedColormap

from s3vm_ref.course.marks import (
    BLUE,
    ORANGE,
    band,
    crosses,
    labeled,
    note,
    rings,
    rows,
    scores_on_grid,
)
from s3vm_ref.testing import exact_s3vm
from s3vm_ref.textbook import tsvm as transductive
from s3vm_ref.textbook.kernels import distances, gaussian_kernel, mean_distance
from s3vm_ref.textbook.svm import score, sign, svm

C = 10.0  # the default of `predict`
SCORES = LinearSegmentedColormap.from_list("scores", [BLUE, "white", ORANGE])


def linear_score(X, y, alpha, b):
    return lambda points: score(points @ X.T, y, alpha, b)


def gaussian_score(X, y, alpha, b, width):
    return lambda points: score(gaussian_kernel(distances(X, points).T, width), y, alpha, b)


def margin(figure, X, y, alpha, b, cheap_alpha, cheap_b):
    solutions = {10: (alpha, b), 0.1: (cheap_alpha, cheap_b)}
    for ax, (cost, (alpha, b)) in zip(figure.subplots(1, 2), solutions.items()):
        w = alpha * y @ X
        band(ax, linear_score(X, y, alpha, b), (-4, 6.5), (-3, 6.5))
        foot = np.array([3, (-b - 3 * w[0]) / w[1]])  # a point of the boundary
        ax.annotate("", foot + w / (w @ w), foot, arrowprops={"arrowstyle": "<->"})
        note(ax, "margin", foot + w / (w @ w) / 2, (9, -9), rotation=45)
        for level in (-1, 0, 1):
            across = -2.4 if level < 1 else (level - b - 5 * w[1]) / w[0] - 0.3
            place = across, (level - b - across * w[0]) / w[1]
            note(ax, f"$f = {level}$", place, (7, 7), rotation=-45)
        labeled(ax, X, y)
        rings(ax, X[alpha > 1e-6], size=19)
        for point, label, multiplier in zip(X, y, alpha):
            note(ax, rf"$\alpha$ = {multiplier:.2f}", point, (36, 4) if label > 0 else (-12, -18))
        ax.set_title(f"C = {cost}: the margin is {1 / np.linalg.norm(w):.2f}")
    figure.supxlabel("A ring marks a support vector.", fontsize="medium")


def kernels(figure, X, y):
    for ax, width in zip(figure.subplots(1, 3), (0.2, 1, 2.5)):
        alpha, b = svm(gaussian_kernel(distances(X, X), width), y, np.full(len(y), C))
        grid = scores_on_grid(ax, gaussian_score(X, y, alpha, b, width), (-0.7, 1.7), (-0.7, 1.7))
        shades = ax.contourf(*grid, np.linspace(-1.5, 1.5, 16), cmap=SCORES)
        labeled(ax, X, y)
        ax.set(
            title=rf"width {width}: each $\alpha$ = {alpha[0]:.1f}", xticks=[0, 1], yticks=[0, 1]
        )
    figure.colorbar(shades, ax=figure.axes, label="score f", ticks=[-1, 0, 1], shrink=0.8)


def strips(ax, title, L, y, U, truth, transduce):
    """One machine of `predict`, with the score that `predict` keeps to itself."""
    X, y, l = np.vstack([L, U]), np.array(y), len(y)
    width = mean_distance(distances(X, X))
    K = gaussian_kernel(distances(X, X), width)
    if transduce:
        assigned, alpha, b = transductive.tsvm(K, y, C, *transductive.balance(y, len(U), C))
        f = gaussian_score(X, np.append(y, assigned), alpha, b, width)
    else:
        f = gaussian_score(X[:l], y, *svm(K[:l, :l], y, np.full(l, C)), width)
    band(ax, f, (-2.4, 2.4), (-1.6, 1.6))
    labels = sign(f(U))
    rows(ax, U, labels)
    labeled(ax, L, y)
    crosses(ax, U[labels != truth])
    ax.set(title=f"{title}: {np.sum(labels != truth)} errors", xticks=[], yticks=[])


def tsvm(figure, fair, U, truth):
    for ax, name in zip(figure.subplots(1, 2), ("SVM", "TSVM")):
        strips(ax, name, *fair, U, truth, transduce=name == "TSVM")
    key = "The solid line is the boundary, and the band is grey. A cross marks an error."
    figure.supxlabel(key, fontsize="medium")


def tsvm_wrong(figure, lopsided, U, truth, grid, problem):
    first, *others = figure.subplots(1, 3)
    strips(first, "The wrong share", *lopsided, U, truth, transduce=True)
    y, best = problem[1], exact_s3vm(*problem)
    answers = {
        "Stuck": transductive.tsvm(*problem),
        "The best assignment": (best.y[2:], best.alpha, best.bias),
    }
    for ax, (title, (assigned, alpha, b)) in zip(others, answers.items()):
        labels = np.append(y, assigned)
        band(ax, linear_score(grid, labels, alpha, b), (-6, 6), (-4, 4))
        rows(ax, grid[2:], assigned)
        labeled(ax, grid[:2], y)
        w = alpha * labels @ grid
        ax.set(title=f"{title}: margin {1 / np.linalg.norm(w):.0f}", xticks=[], yticks=[])


def moons(figure, moons, moon, local, best):
    for ax, title, found in zip(figure.subplots(1, 2), ("TSVM", "The optimum"), (local, best)):
        f = gaussian_score(moons, found.y, found.alpha, found.bias, 0.5)
        band(ax, f, (-1.4, 2.4), (-0.9, 1.4))
        rows(ax, moons[2:], found.y[2:])
        labeled(ax, moons[:2], moon[:2])
        errors = np.sum(found.y != moon)
        ax.set(
            title=f"{title}: objective {found.primal:.0f}, {errors} errors", xticks=[], yticks=[]
        )


def gap(figure, primal_and_dual):
    def values(multiplier):
        return primal_and_dual(np.full(2, multiplier), -4 * multiplier)  # the boundary midway

    ax, multipliers = figure.subplots(), np.linspace(0.1, 0.4, 61)
    primal, dual = np.transpose([values(multiplier) for multiplier in multipliers])
    ax.plot(multipliers, primal, color=ORANGE, label="primal")
    ax.plot(multipliers, dual, "--", color=BLUE, label="dual")
    high, low = values(0.2)
    ax.annotate("", (0.2, high), (0.2, low), arrowprops={"arrowstyle": "<->"})
    note(ax, f"the claim:\ngap {high - low:.2f}", (0.2, (high + low) / 2), (-6, 0), ha="right")
    ax.plot(0.25, values(0.25)[0], "ko")
    note(ax, "the optimum: gap 0", (0.25, values(0.25)[0]), (0, -18))
    ax.set(xlabel="each of the two multipliers", ylim=(0, 1.3))
    ax.legend()
