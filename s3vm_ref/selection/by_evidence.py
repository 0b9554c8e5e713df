"""Blend: this project's own rule, not the paper's. docs/blend.md has the measurements.

Each of several kernels, with each level of noise and of bias, is a model of the labels. The models
that explain the given labels best count most, and the SVM's label stands unless they agree on
another. Classes are numbered from 0 to c - 1, and the l labeled rows come first.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..base.arrays import Floats, Ints, Mask
from ..base.progress import Progress, unreported
from ..structure.cholesky import factor

# Variances, where a kernel's own is 1.
NOISES = (0.01, 0.1, 1.0)  # of a label: from classes that are apart, to classes that overlap
BIASES = (0.1, 1.0)  # of a class's mean score: classes of about one size, or of any sizes
# What a change must outweigh.
CAUTION = 0.5  # times the models' standard deviation
VOTE = 0.1  # times the SVM's own lead
GAP = 2 + 1e-6  # Hops this much longer than others cross a gap. The excess absorbs rounding.


@dataclass(frozen=True)
class Regression:
    """A Gaussian process with the covariance kernel + bias, which sees its targets with noise."""

    kernel: str
    bias: float
    alpha: Floats  # l x c
    log_evidence: float

    def predict(self, kernels: Mapping[str, Floats]) -> Floats:
        K_ul = kernels[self.kernel][len(self.alpha) :]
        return np.asarray(K_ul @ self.alpha + self.bias * self.alpha.sum(axis=0))


@dataclass(frozen=True)
class Weighing:
    weights: dict[str, float]  # the share of the evidence that each kernel has
    F: Floats  # u x c: the models' mean score, whose best class is the proposal
    lead: Floats  # in F, of the proposal over the SVM's class
    spread: Floats  # that lead's standard deviation among the models
    needed: Floats  # the lead that a change needs
    barred: Mask  # True where the change would cross a gap
    selected: Mask  # True where the proposal replaces the SVM's label
    scores: Floats  # F, with a head start for the SVM's class that only a selected row overcomes


def by_evidence(
    f_svm: Floats,
    y: Ints,
    kernels: Mapping[str, Floats],
    gaps: Floats,
    shares: Floats | None = None,
    progress: Progress = unreported,
) -> Weighing:
    """f_svm holds the SVM's u x c scores, and each kernel is m x l and centred over all m rows.

    `gaps` holds the longest hop from each unlabeled row to each class, as `structure.gaps` does.
    `shares` are those of the classes among the unlabeled rows, if they are known.
    """
    u, c = f_svm.shape
    # Step 1: regress each class's indicator. A centred kernel adds nothing to the mean score of
    # all rows, so that mean is the class's share. If the shares are known, no bias is left to fit.
    mean: Floats = np.full(c, 1 / c)
    if shares is not None:
        mean = (np.bincount(y, minlength=c) + u * shares) / (len(y) + u)
    biases = BIASES if shares is None else (0.0,)
    Y, grid = np.eye(c)[y] - mean, list(product(kernels, NOISES, biases))
    models = []
    for name, noise, bias in grid:
        models.append(regress(name, kernels[name][: len(y)], Y, noise, bias))
        progress(len(models) / len(grid))

    # Step 2: average the models, each in proportion to its evidence.
    log_evidence = np.array([model.log_evidence for model in models])
    w = np.exp(log_evidence - log_evidence.max())
    w /= w.sum()
    F = mean + sum(w_i * model.predict(kernels) for w_i, model in zip(w, models))

    # Step 3: see how far the best class leads the SVM's, and how much the models differ on that.
    rows, svm, proposal = np.arange(u), f_svm.argmax(axis=1), F.argmax(axis=1)
    each = (mean + model.predict(kernels) for model in models)
    leads = np.array([F_i[rows, proposal] - F_i[rows, svm] for F_i in each])
    lead = w @ leads
    spread = np.sqrt(w @ (leads - lead) ** 2)

    # Step 4: change a label only if the lead outweighs both that doubt and the SVM's vote. The vote
    # stops growing at the margin, where the SVM's lead is 2. A lead within rounding is no lead.
    svm_lead = np.minimum(f_svm[rows, svm] - f_svm[rows, proposal], 2)
    # An SVM whose best classes tie has no label to defend: rounding chose it.
    decided = np.diff(np.sort(f_svm)[:, -2:])[:, 0] > 1e-6
    needed = decided * (CAUTION * spread + VOTE * svm_lead) + 1e-9
    # Step 5: no lead takes a row across a gap, away from a label of the SVM's class on its side.
    # Centred kernels favour classes of one size, and would split a large group to fill a small one.
    barred = gaps[rows, proposal] > GAP * np.where(decided, gaps[rows, svm], gaps.min(axis=1))
    scores = F + (needed + barred * lead)[:, None] * np.eye(c)[svm]
    selected = scores.argmax(axis=1) != svm

    weights = dict.fromkeys(kernels, 0.0)
    for w_i, model in zip(w, models):
        weights[model.kernel] += float(w_i)
    return Weighing(weights, F, lead, spread, needed, barred, selected, scores)


def regress(kernel: str, K_ll: Floats, Y: Floats, noise: float, bias: float) -> Regression:
    """The evidence is the likelihood of Y's c - 1 free columns under N(0, s A), at the best s."""
    l, c = Y.shape
    A = factor(K_ll + bias + noise * np.eye(l))
    alpha = A.solve(Y)
    log_evidence = -(c - 1) / 2 * (A.log_det + l * np.log(np.sum(Y * alpha)))
    return Regression(kernel, bias, alpha, float(log_evidence))
