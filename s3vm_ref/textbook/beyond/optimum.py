"""The global optimum of TSVM's objective, by branch and bound.

The idea is from Chapelle, Sindhwani and Keerthi (2006). A node of the search gives labels to some
rows of U, and leaves the others open, with the label 0. Train the SVM on the rows that have a
label. Each further row can only add to its objective. So that objective is a lower bound for every
way to label the open rows. If it is no better than the best labeling so far, we try none of them.
"""

import numpy as np

from ..svm import score, svm


def branch_and_bound(
    K: np.ndarray, y: np.ndarray, C: float, C_positive: float, C_negative: float, positives: int
) -> tuple[np.ndarray, float]:
    """The best labels for U among all with that many positives, and their objective."""
    l, u = len(y), len(K) - len(y)
    room = {1: positives, -1: u - positives}  # how many rows of U each class takes
    best, best_objective = np.zeros(u, dtype=int), np.inf
    nodes = [np.zeros(u, dtype=int)]
    while nodes:
        assigned = nodes.pop()
        # Step 1: bound the node.
        costs = np.append(np.full(l, C), np.where(assigned > 0, C_positive, C_negative))
        bound, f = train(K, np.append(y, assigned), costs)
        if bound >= best_objective:
            continue
        # Step 2: with no open row left, the bound is the objective of a labeling.
        open_rows = np.flatnonzero(assigned == 0)
        if len(open_rows) == 0:
            best, best_objective = assigned, bound
            continue
        # Step 3: branch on the open row that f is surest of. Its other label will raise the bound
        # most. The likelier label goes last on the list, so it is tried first.
        i = open_rows[abs(f[l + open_rows]).argmax()]
        likelier = 1 if f[l + i] >= 0 else -1
        for label in (-likelier, likelier):
            if np.sum(assigned == label) < room[label]:
                child = assigned.copy()
                child[i] = label
                nodes.append(child)
    return best, best_objective


def train(K: np.ndarray, labels: np.ndarray, costs: np.ndarray) -> tuple[float, np.ndarray]:
    """The objective of the SVM on the rows whose label is not 0, and its score f at every row."""
    rows = np.flatnonzero(labels)
    y, C = labels[rows], costs[rows]
    alpha, b = svm(K[np.ix_(rows, rows)], y, C)
    f = score(K[:, rows], y, alpha, b)
    squared_norm = (alpha * y) @ (f[rows] - b)
    return float(squared_norm / 2 + C @ np.maximum(0, 1 - y * f[rows])), f
