"""The pictures of clusters, graphs and trees."""

from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree

from s3vm_ref.course.marks import BLUE, ORANGE, labeled, note
from s3vm_ref.plots import COLOURS, SHAPES
from s3vm_ref.textbook.kernels import distances
from s3vm_ref.textbook.propagation import iterate

BACKING = {"color": "white", "pad": 1}


def kmeans(figure, X, start):
    ax, centres, rounds = figure.subplots(), start, [1, 2, 3, 4]
    for number in rounds:
        clusters = distances(X, centres).argmin(axis=1)
        for cluster, (colour, shape) in enumerate(zip(COLOURS[2:4], "^D")):
            members = X[clusters == cluster, 0]
            ax.plot(members, np.full(len(members), number), shape, color=colour, ms=9)
        (centre,) = ax.plot(centres, [number - 0.28] * 2, "kv", ms=6)
        (border,) = ax.plot([centres.mean()] * 2, [number - 0.4, number + 0.3], "k:")
        centres = np.array([X[clusters == cluster].mean(axis=0) for cluster in (0, 1)])
    ax.set_yticks(rounds, [f"round {number}" for number in rounds])
    ax.set(xticks=X[:, 0], ylim=(4.5, 0.4))
    names = "a centre", "midway between the centres"
    figure.legend([centre, border], names, loc="outside upper center", ncols=2, frameon=False)


def propagation(figure, X, W, F_l, F_u, guess):
    graph, progress = figure.subplots(1, 2, width_ratios=[3, 2])
    for i, j in combinations(range(len(X)), 2):
        if W[i, j] > 0.003:
            graph.plot(*X[[i, j]].T, color="0.65", lw=5 * np.sqrt(W[i, j]))
    for i, scores in enumerate(np.vstack([F_l, F_u])):
        best, given = scores.argmax(), i < len(F_l)
        look = {"ms": 13, "mec": "black"} if given else {"ms": 8}
        graph.plot(*X[i], SHAPES[best], color=COLOURS[best], **look)
        text = f"class {best}" if given else f"{scores.max():.2f}"
        note(graph, f"row 3: {text}" if i == 3 else text, X[i], (11, -4), ha="left", bbox=BACKING)
    graph.set(title="Edges by weight, and each row's highest score", aspect="equal")
    graph.set(xlim=(4.65, 7.2), ylim=(2.55, 4.05))

    scores = np.array([iterate(W, F_l, guess, steps)[0] for steps in range(81)])
    for i, curve in enumerate(scores.T):
        progress.plot(curve, f"-{SHAPES[i]}", color=COLOURS[i], markevery=10, label=f"class {i}")
        progress.axhline(F_u[0, i], color=COLOURS[i], ls=":")
    progress.set(title="Row 3's scores; equation 1 is dotted", xlabel="steps")
    progress.legend(loc="center right")


def tree(figure, X, y, merges, p, n):
    ax, m, row = figure.subplots(), len(X), 4
    place, step, parent = list(X[:, 0]), [0] * m + list(range(1, m)), {}
    for node, (left, right, _, _) in enumerate(merges, start=m):
        parent[left] = parent[right] = node
        place.append((place[left] + place[right]) / 2)
        corners = [step[left], step[node], step[node], step[right]]
        ax.plot(np.repeat([place[left], place[right]], 2), corners, color="0.6", lw=1)
    paths = ("n", n, "negative", BLUE, 7), ("p", p, "positive", ORANGE, 3)
    for name, lengths, label, colour, thickness in paths:
        path = [row]
        while step[path[-1]] < lengths[row]:
            path.append(parent[path[-1]])
        places, steps = np.array(place)[path], np.array(step)[path]
        ax.plot(places, steps, color=colour, lw=thickness, drawstyle="steps-pre")
        ax.plot(places[-1], steps[-1], "o", color=colour, ms=11)
        text = f"{name} = {lengths[row]}: the row at {place[row]} meets the {label}"
        note(ax, text, (place[path[-2]], steps[-1]), (8, 14), bbox=BACKING, ha="left")
    ax.plot(X[2:], np.zeros(m - 2), "o", color="0.4")
    labeled(ax, np.c_[X[:2], [0, 0]], y)
    ax.set(xticks=X[:, 0], yticks=range(m), ylim=(-0.4, 7), ylabel="merge step")


def spanning_tree(figure, X):
    ax, hops = figure.subplots(), minimum_spanning_tree(distances(X, X)).tocoo()
    for i, j, length in zip(hops.row, hops.col, hops.data):
        ax.plot(*X[[i, j]].T, color=BLUE, lw=2)
        beside = (10, 0) if X[i, 0] == X[j, 0] else (0, -12)
        note(ax, f"{length:g}", X[[i, j]].mean(axis=0), beside, color=BLUE)
    ax.plot(*X.T, "o", color="0.3")
    for i, point in enumerate(X):
        note(ax, f"row {i}", point, (20, 0) if i in (2, 4) else (0, 12))
    ax.set(aspect="equal", xlim=(-0.7, 8.2), ylim=(-0.7, 3.7))
