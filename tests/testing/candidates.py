"""Each component as somebody else might write it, with realistic bugs that can be switched on."""

import math

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from s3vm_ref.structure import Dendrogram, path_lengths, propagate
from s3vm_ref.svm import solve_smo


def dual(K, y, C, bug=None):
    costs = {"one cost for all rows": C.max(), "costs halved": C / 2}.get(bug, C)
    solution = solve_smo(K, y, costs, tolerance=0.5 if bug == "stops early" else 1e-9)
    alpha, bias = solution.alpha, solution.bias
    if bug == "bias averaged over bounded vectors":
        bias = np.mean((y - K @ (y * alpha))[alpha > 0])
    if bug == "signed multipliers":
        alpha = y * alpha
    return alpha, -bias if bug == "rho for the bias" else bias


def tsvm(K, y, C, C_positive, C_negative, positives, bug=None):
    l = len(y)
    scores = solve_smo(K[:l, :l], y, C).score(K[l:, :l])
    assigned = np.where(np.argsort(np.argsort(-scores)) < positives, 1, -1)
    if bug == "equal costs for both classes":
        C_positive = C_negative
    for s in (0.01, 0.5) if bug == "skips its last round" else (0.01, 0.5, 1):
        while True:
            costs = np.r_[[C] * l, s * np.where(assigned > 0, C_positive, C_negative)]
            solution = solve_smo(K, np.r_[y, assigned], costs)
            f = solution.scores[l:]
            low, high = np.where(assigned > 0, f, np.inf), np.where(assigned < 0, f, -np.inf)
            if low.min() >= high.max() - 1e-4 or bug == "never switches":
                break
            assigned[[low.argmin(), high.argmax()]] *= -1
        if bug == "lets the ratio drift" and s < 1:
            assigned = np.where(f >= 0, 1, -1)
    return assigned, solution.alpha, solution.bias


def kmeans(X, centres, bug=None):
    centres = centres.copy()
    power = 1 if bug == "Manhattan distance" else 2
    middle = np.median if bug == "medians" else np.mean
    for _ in range(2 if bug == "two steps only" else 50):
        clusters = np.sum(abs(X[:, None] - centres) ** power, axis=2).argmin(axis=1)
        for cluster in set(clusters):
            centres[cluster] = middle(X[clusters == cluster], axis=0)
    return clusters + 1 if bug == "numbered from 1" else clusters


def linkage(D, bug=None):
    if bug == "zero read as no edge":
        D = np.where(D == 0, D.max(), D)
    method = {"complete linkage": "complete", "average linkage": "average"}.get(bug, "single")
    Z = hierarchy.linkage(squareform(D, checks=False), method)
    if bug == "squared heights":
        Z[:, 2] **= 2
    if bug == "sizes left out":
        Z[:, 3] = 2
    return Z


def paths(Z, y, bug=None):
    m = len(Z) + 1
    if bug == "edge counts":
        lengths = path_lengths(Dendrogram(Z[:, :2].astype(int), Z[:, 2]), y, "edges")
        return lengths.p, lengths.n
    steps = np.sum(Z[:, 2] <= Z[:, 2:3] * (1 + 1e-9), axis=1)  # the merges that are no higher
    steps = {"ties ignored": np.arange(1, m), "leaf counts": Z[:, 3]}.get(bug, steps)
    # For each class, the step at which each row has met it so far.
    found = {label: dict.fromkeys(np.flatnonzero(y == label), 0) for label in (1, -1)}
    members = [[row] for row in range(m)]
    for (a, b), step in zip(Z[:, :2].astype(int), steps):
        members.append(members[a] + members[b])
        for lengths in found.values():
            if lengths.keys() & members[-1]:
                for row in members[-1]:
                    lengths.setdefault(row, step - (bug == "steps from 0"))
    return tuple([found[label][row] for row in range(m)] for label in (1, -1))


def propagation(W, y, bug=None):
    l, given = len(y), np.eye(y.max() + 1)[y]
    T = W / np.maximum(W.sum(axis=0 if bug == "columns normalised" else 1, keepdims=True), 1e-300)
    if bug != "unclamped labels":
        T[:l] = np.eye(l, len(W))
    start = np.full((len(W) - l, given.shape[1]), 0.5 if bug == "unreached rows guessed" else 0)
    return (np.linalg.matrix_power(T, 30 if bug == "30 steps" else 2**20) @ np.r_[given, start])[l:]


def s3vm_c(y_svm, y_s3vm, y, clusters, bug=None):
    given = 0 * y if bug == "labeled rows left out" else y
    svm, s3vm = (np.bincount(clusters, np.r_[given, labels]) for labels in (y_svm, y_s3vm))
    alike = (np.sign(svm) == np.sign(s3vm)) | (bug == "bias not compared")
    louder = abs(s3vm) >= abs(svm) if bug == ">= for >" else abs(s3vm) > abs(svm)
    return np.where((alike & louder)[clusters[len(y) :]], y_s3vm, y_svm)


def s3vm_p(y_svm, y_s3vm, y, W, eta, bug=None):
    spread = propagate(W, y)
    h = y_s3vm * (spread.F[:, 1] - spread.F[:, 0])
    eligible = np.ones(len(h), dtype=bool)
    if bug != "c ignored":
        eligible &= h >= 0
    if bug != "unreached rows taken":
        eligible &= spread.reached
    if bug == "disputed rows ranked alone":
        eligible &= y_svm != y_s3vm
    rows = len(W) if bug == "eta times m" else len(h)
    quota = math.floor(eta * rows + (0 if bug == "floating-point floor" else 1e-9))
    # The later row wins a tie here, which is as valid as the reference's order.
    top = sorted(np.flatnonzero(eligible), key=lambda row: (-h[row], -row))[:quota]
    return np.where(np.isin(range(len(h)), top), y_s3vm, y_svm)


def s3vm_us(y_svm, y_s3vm, y, D, epsilon, bug=None):
    p, n = np.array(paths(linkage(D, bug), y, bug))[:, len(y) :]
    t = p - n if bug == "t reversed" else n - p
    threshold = epsilon * (len(t) if bug == "epsilon times u" else len(D))
    threshold = threshold if bug == "floating-point threshold" else round(threshold, 9)
    B = (y_svm != y_s3vm) & (abs(t) > threshold if bug == "> for >=" else abs(t) >= threshold)
    votes = B * (y_s3vm - y_svm) * t
    vote = votes if bug == "a vote for each row" else votes.sum()
    return np.where(B & (vote > 0 if bug == "tied vote to the SVM" else vote >= 0), y_s3vm, y_svm)
