"""TSVM with warm starts, switching all violating pairs at once."""

import numpy as np

from ..dual import kernel_blocks as kernels
from ..dual import working_sets as dual

BUGS = [
    "first assignment by threshold",
    "costs stay behind when labels switch",
    "warm start not rebalanced",
    "annealing ends short of the full cost",
    "switches capped, last one not solved",
    "only misclassified rows may switch",
    "pairs sought within tiles",
    "loose tolerance kept in the last round",
    "only rows at their bound may switch",
    "switch threshold scaled by the largest score",
]
TILE = 256


def _first_assignment(K, y, C, positives, bug):
    labeled = len(y)
    beta = np.zeros(labeled)
    dual.solve(kernels.Stored(K[:labeled, :labeled]), y, C, beta, 1e-6)
    scores = K[labeled:, :labeled] @ beta
    assigned = -np.ones(len(scores))
    best = np.argsort(-scores, kind="stable")[:positives]
    assigned[best] = 1
    if bug == "first assignment by threshold" and positives:
        assigned[scores >= scores[best[-1]]] = 1
    return assigned, beta


def _rebalance(beta):
    """Shrink the heavier class until beta sums to zero."""
    up, down = beta[beta > 0].sum(), -beta[beta < 0].sum()
    if up != down:
        beta[beta > 0 if up > down else beta < 0] *= min(up, down) / max(up, down)


def _pairs(rows, labels, scores, threshold):
    """Match the lowest positives with the highest negatives, while they are out of order."""
    rows = rows[np.argsort(scores[rows], kind="stable")]
    positive, negative = rows[labels[rows] > 0], rows[labels[rows] < 0][::-1]
    count = min(len(positive), len(negative))
    pairs = np.array([positive[:count], negative[:count]])
    return pairs[:, scores[pairs[0]] < scores[pairs[1]] - threshold]


def _switches(rows, labels, scores, at_bound, threshold, bug):
    if bug == "only misclassified rows may switch":
        rows = rows[labels[rows] * scores[rows] < 0]
    if bug == "only rows at their bound may switch":
        rows = rows[at_bound[rows]]
    if bug == "switch threshold scaled by the largest score":
        threshold = 1e-2 * np.abs(scores).max()
    tiles = np.split(
        rows, range(TILE, len(rows), TILE) if bug == "pairs sought within tiles" else 1
    )
    return np.hstack([_pairs(tile, labels, scores, threshold) for tile in tiles])


def annealed(K, y, C, C_positive, C_negative, positives, bug=None):
    K, y = np.asarray(K, float), np.asarray(y, float)
    assigned, beta = _first_assignment(K, y, C, int(positives), bug)
    kernel, unlabeled = kernels.Stored(K), np.arange(len(y), len(K))
    labels, beta = np.r_[y, assigned], np.r_[beta, np.zeros(len(assigned))]
    full_cost = np.r_[np.broadcast_to(C, y.shape), np.where(assigned > 0, C_positive, C_negative)]
    shares = [*(1e-5 * 2.0 ** np.arange(17)), 1.0]
    if bug == "annealing ends short of the full cost":
        shares.pop()
    for previous, share in zip([shares[0], *shares], shares, strict=False):
        beta[unlabeled] *= share / previous
        if bug != "warm start not rebalanced":
            _rebalance(beta)
        last = share == shares[-1]
        tolerance, threshold = (1e-6, 5e-5) if last else (1e-4, 1e-3)
        if bug == "loose tolerance kept in the last round":
            tolerance = 3e-2
        for _ in range(2 if bug == "switches capped, last one not solved" else 200 if last else 20):
            cost = np.r_[full_cost[: len(y)], share * full_cost[unlabeled]]
            beta = labels * np.minimum(np.abs(beta), cost)
            scores, bias = dual.solve(kernel, labels, cost, beta, tolerance)
            alpha = np.abs(beta)
            pairs = _switches(unlabeled, labels, scores, alpha >= cost, threshold, bug)
            if not pairs.size:
                break
            labels[pairs], beta[pairs] = labels[pairs[::-1]], beta[pairs[::-1]]
            if bug != "costs stay behind when labels switch":
                full_cost[pairs] = full_cost[pairs[::-1]]
    return labels[unlabeled].astype(int), alpha, float(bias)


PROGRAMS = [("matrix", annealed, BUGS)]
