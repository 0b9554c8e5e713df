"""The pictures of blend and the audit."""

import numpy as np

from s3vm_ref.course.marks import BLUE, ORANGE, crosses, labeled, note, rows
from s3vm_ref.textbook.beyond.audit import chance_of_lead
from s3vm_ref.textbook.beyond.blend import BIASES, NOISES, regress, six_kernels


def blend(figure, X, y, strip):
    l, Y = len(y), np.eye(2)[y] - 1 / 2
    scores, evidence = [], []
    for K in six_kernels(X, l):
        models = [regress(K + bias, Y, noise) for noise in NOISES for bias in BIASES]
        weights = np.exp([log_evidence for _, log_evidence in models])
        scores.append(np.average([F for F, _ in models], axis=0, weights=weights))
        evidence.append(weights.sum())
    names = [
        name + graph for name in ("Gaussian", "cluster", "whitened") for graph in ("", " + graph")
    ]
    for ax, name, F, weight in zip(figure.subplots(2, 3).T.flat, names, scores, evidence):
        classes = F.argmax(axis=1)
        rows(ax, X[l:], 2 * classes - 1, size=4)
        labeled(ax, X[:l], 2 * y - 1)
        crosses(ax, X[l:][classes != strip])
        title = f"{name}: {weight / sum(evidence):.0%}"
        ax.set(title=title, xticks=[], yticks=[], ylim=(-1.7, 1.7))
    figure.supxlabel(
        "Each kernel's share of the evidence. A cross marks an error.", fontsize="medium"
    )


def audit(figure):
    D, d, risk = 20, 6, 0.05
    ax, wins = figure.subplots(), np.arange(d, D + 1)
    chances = np.array([chance_of_lead(d, D, d, W, D - W) for W in wins])
    plausible = chances >= risk
    ax.bar(wins[~plausible], chances[~plausible], color=BLUE, label="not plausible")
    ax.bar(wins[plausible], chances[plausible], color=ORANGE, label="plausible")
    ax.axhline(risk, color="black", ls=":")
    note(ax, f"the risk, {risk}", (7, risk), (0, -9))
    ax.set(xticks=wins, yscale="log", ylabel=f"the chance of {d} wins in {d} rows")
    ax.set_xlabel(f"W, the wins among all {D} disputed rows")
    ax.legend(loc="upper left")
