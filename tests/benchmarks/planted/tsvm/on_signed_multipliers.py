"""Joachims' annealing, with warm starts and many swaps for each fit."""

import numpy as np

from ..dual.signed_multipliers import Kernel, smo

BUGS = ("round_cap", "settled_rows_frozen", "stops_on_few_swaps")


def rebalance(beta):
    """Scale the heavier class down, so that beta sums to zero again."""
    plus, minus = beta[beta > 0].sum(), -beta[beta < 0].sum()
    if plus != minus:
        beta[beta > 0 if plus > minus else beta < 0] *= min(plus, minus) / max(plus, minus)


def tsvm(X, y, C, C_positive, C_negative, positives, kernel, width, bug=None):
    known, m = len(y), len(X)
    K, first = Kernel(X[:known], kernel, width), np.zeros(known)
    smo(K, y, np.full(known, float(C)), first)
    K, beta = Kernel(X, kernel, width), np.r_[first, np.zeros(m - known)]
    f = K.times(beta)[known:]
    labels = np.r_[y, -np.ones(m - known)]
    chosen = np.argsort(-f, kind="stable")[:positives]
    labels[known + chosen] = 1
    movable = np.arange(known, m)
    largest = max(C_positive, C_negative)
    ceilings = largest * 4.0 ** np.arange(-6, 1)
    for stage, ceiling in enumerate(ceilings):
        for _ in range(3 if bug == "round_cap" else 1000):
            costs = np.minimum(np.where(labels > 0, C_positive, C_negative), ceiling)
            costs[:known] = C
            bias, f = smo(K, labels, costs, beta)
            result = labels[known:].astype(int), np.abs(beta), K.uncentred(bias, beta)
            order = movable[np.argsort(f[movable], kind="stable")]
            plus, minus = order[labels[order] > 0], order[labels[order] < 0][::-1]
            n = min(len(plus), len(minus))
            wrong = f[minus[:n]] - f[plus[:n]] > 1e-7
            if wrong.sum() <= (m // 200 if bug == "stops_on_few_swaps" else 0):
                break
            swapped = np.r_[plus[:n][wrong], minus[:n][wrong]]
            labels[swapped] *= -1
            beta[swapped] = 0
            rebalance(beta)
        if bug == "settled_rows_frozen" and stage == 2 and len(movable) > 128:
            cut = np.sort(f[movable])[-positives]
            movable = movable[np.argsort(np.abs(f[movable] - cut))[:128]]
    return result


PROGRAMS = [("rows", tsvm, BUGS)]
