"""TSVM with warm starts, switching all disjoint violating pairs at once."""

import numpy as np

from ..dual.cached_rows import StoredKernel
from ..dual.pair_solver import Solver

BUGS = [
    "annealing stops short of the final costs",
    "costs stay behind when labels switch",
    "warm start not rebalanced",
    "last round solved loosely",
    "one pair for each solve, with a cap",
    "only rows inside the margin switch",
    "wide switching margin",
    "count rebuilt from a ratio",
    "tied scores all assigned positive",
]


def first_labels(K, y, C, positives, bug):
    labeled = len(y)
    beta, _ = Solver(StoredKernel(K[:labeled, :labeled]), y, C).solve(1e-6)
    scores = K[labeled:, :labeled] @ beta
    if bug == "count rebuilt from a ratio" and positives:
        positives = int(positives / len(scores) * len(scores))
    top = np.argsort(-scores, kind="stable")[:positives]
    if bug == "tied scores all assigned positive" and positives:
        top = scores >= scores[top[-1]]
    assigned = -np.ones(len(scores))
    assigned[top] = 1
    return np.r_[y, assigned], np.r_[beta, np.zeros(len(scores))]


def violating_pairs(scores, assigned, bug):
    """Pair the lowest positives with the highest negatives."""
    eligible = np.abs(scores) < 1 if bug == "only rows inside the margin switch" else True
    plus = np.flatnonzero((assigned > 0) & eligible)
    minus = np.flatnonzero((assigned < 0) & eligible)
    count = min(len(plus), len(minus))
    if bug == "one pair for each solve, with a cap":
        count = min(count, 1)
    plus = plus[np.argsort(scores[plus])[:count]]
    minus = minus[np.argsort(-scores[minus])[:count]]
    margin = 0.1 if bug == "wide switching margin" else 1e-4
    violating = scores[plus] < scores[minus] - margin
    return plus[violating], minus[violating]


def rebalance(beta):
    """Shrink the heavier class until the betas sum to zero."""
    plus, minus = beta[beta > 0].sum(), -beta[beta < 0].sum()
    if plus > minus:
        beta[beta > 0] *= minus / plus
    elif minus > plus:
        beta[beta < 0] *= plus / minus


def settle(kernel, labels, costs, beta, labeled, last, bug):
    """Solve and switch at fixed costs. Changes `labels` and `costs` in place."""
    exact = last and bug != "last round solved loosely"
    tolerance = 1e-6 if exact else 2e-2 if bug == "last round solved loosely" else 1e-3
    switches = 500 if last else 10
    if bug in ("one pair for each solve, with a cap", "costs stay behind when labels switch"):
        switches = 10
    while True:
        solver = Solver(kernel, labels, costs, beta)
        beta, bias = solver.solve(tolerance)
        scores = labels - solver.gradient + bias
        plus, minus = violating_pairs(scores[labeled:], labels[labeled:], bug)
        if len(plus) == 0 or switches == 0:
            return beta, bias
        switches -= 1
        here, there = labeled + np.r_[plus, minus], labeled + np.r_[minus, plus]
        labels[here], beta[here] = labels[there], beta[there]
        if bug == "costs stay behind when labels switch":
            beta = np.clip(beta, -costs, costs)
            rebalance(beta)
        else:
            costs[here] = costs[there]


def tsvm(K, y, C, C_positive, C_negative, positives, bug=None):
    K, labeled = np.asarray(K, dtype=float), len(y)
    kernel = StoredKernel(K)
    labels, beta = first_labels(K, y, C, int(positives), bug)
    scales = [1e-5 * 2**k for k in range(17)]
    if bug != "annealing stops short of the final costs":
        scales.append(1.0)
    previous = scales[0]
    for scale in scales:
        unlabeled_costs = scale * np.where(labels[labeled:] > 0, C_positive, C_negative)
        costs = np.r_[np.broadcast_to(C, labeled), unlabeled_costs]
        beta[labeled:] *= scale / previous
        if bug != "warm start not rebalanced":
            rebalance(beta)
        beta, bias = settle(kernel, labels, costs, beta, labeled, scale == scales[-1], bug)
        previous = scale
    return labels[labeled:].astype(int), np.abs(beta), bias


PROGRAMS = [("matrix", tsvm, BUGS)]
