"""Blend's proposal, and when it may overrule the SVM. The steps are the textbook's.

Each of several kernels, with each level of noise and of bias, is a model of the labels. A model's
evidence is how likely it makes the given labels. The models with most evidence count most, and the
SVM's label stands unless they agree on another.

Classes are numbered from 0 to c - 1, and the l labeled rows come first.
"""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Ints, Mask
from ..base.progress import Meter, Progress, unreported
from ..textbook.beyond.blend import BIASES
from .probabilities import best_sharpness, probabilities
from .regressions import ModelAverage
from .six_kernels import Kernels

# What a change must outweigh. CAUTION, VOTE and DAMPING were tuned on the sets of docs/blend.md.
CAUTION = 0.5  # times the models' standard deviation
VOTE = 0.1  # times the SVM's own lead
LONG_HOP = 2 + 1e-6  # times another: it crosses an empty space. The excess absorbs rounding.
RARE = 0.5  # A class is rare if its share is less than this part of an even share, 1 / c.
# A small score is mostly noise, which a large weight would magnify. So weights get this power.
DAMPING = 0.85
ROUNDING = 1e-9  # Blend's scores that differ by less are tied.
SVM_TIE = 1e-6  # The SVM's are less exact.


@dataclass(frozen=True)
class Weighing:
    """How blend decided each unlabeled row."""

    weights: dict[str, float]  # the share of the evidence that each kernel has
    F: Floats  # u x c: the models' mean score, times any class weights; its best is the proposal
    lead: Floats  # the score difference in F, between the proposal and the SVM's class
    spread: Floats  # that lead's standard deviation among the models, before any class weights
    needed: Floats  # the lead that a change needs
    barred: Mask  # True where the change needs a long hop, or takes a likely row of a rare class
    selected: Mask  # True where the proposal replaces the SVM's label
    scores: Floats  # F, with a head start for the SVM's class that only a selected row overcomes
    sharpness: float = 4.0  # of the probabilities. The default is for a record stored without one.

    @property
    def probabilities(self) -> Floats:
        """u x c. The likeliest class is the row's label."""
        return probabilities(self.scores, self.sharpness)


def by_evidence(
    f_svm: Floats,
    y: Ints,
    kernels: Kernels,
    minimax: Floats,
    shares: Floats | None = None,
    class_weights: Floats | str | None = None,
    progress: Progress = unreported,
) -> Weighing:
    """f_svm holds the SVM's u x c scores, and `minimax` those rows' distances to each class.

    `shares` are those of the classes among the unlabeled rows, if they are known.
    `class_weights` is how much a row of each class counts, or "balanced".
    """
    (u, c), l, meter = f_svm.shape, len(y), Meter(progress)
    rows, svm, counts = np.arange(u), f_svm.argmax(axis=1), np.bincount(y, minlength=c)

    # Step 1: regress each class's indicator. If the shares are unknown, start from 1 / c and let a
    # bias fit the rest. If they are known, start from them and fit no bias: a centred kernel
    # leaves the mean score of all rows alone.
    expected = counts / l if shares is None else (counts + u * shares) / (l + u)
    mean = np.full(c, 1 / c) if shares is None else expected
    biases = BIASES if shares is None else (0.0,)
    indicators = np.eye(c)[y]
    models = ModelAverage(kernels, indicators - mean, biases, meter.phase(0.1))

    # Step 2: average the models, each in proportion to its evidence. The best class is proposed.
    # Step 3: see how much the models differ on that class's lead over the SVM's.
    F, spread = np.empty((u, c)), np.empty(u)
    for block, by_model in models.predictions(meter.phase(1)):
        by_model += mean
        F[block] = np.tensordot(models.w, by_model, axes=1)
        own = np.arange(by_model.shape[1])
        leads = by_model[:, own, F[block].argmax(axis=1)] - by_model[:, own, svm[block]]
        spread[block] = np.sqrt(models.w @ (leads - models.w @ leads) ** 2)
    # Each labeled row's scores from the other labels alone. They will set the sharpness.
    left_out = indicators - models.left_out_errors()
    share = _likely_shares(expected, F)
    if class_weights is not None:
        factors = (1 / share if isinstance(class_weights, str) else class_weights) ** DAMPING
        factors /= share @ factors  # A row's scores still sum to 1 on average.
        F, left_out = factors * F, factors * left_out
    proposal = F.argmax(axis=1)
    lead = F[rows, proposal] - F[rows, svm]

    # Step 4: change a label only if the lead outweighs both that spread and the SVM's own lead,
    # which counts up to 2: its value at the margin.
    svm_lead = np.minimum(f_svm[rows, svm] - f_svm[rows, proposal], 2)
    # An SVM whose best classes tie has no label to defend: rounding chose it.
    second, best = np.sort(f_svm)[:, -2:].T
    decided = best - second > SVM_TIE
    needed = np.where(decided, CAUTION * spread + VOTE * svm_lead, 0) + ROUNDING

    # Step 5: bar a change that needs a hop over twice as long as any to the SVM's class, or to the
    # nearest class where the SVM is tied. Centred kernels favour classes of one size, and would
    # otherwise split a large group to fill a small one.
    usual_hop = np.where(decided, minimax[rows, svm], minimax.min(axis=1))
    barred = minimax[rows, proposal] > LONG_HOP * usual_hop

    if class_weights is None:
        # Step 6: a rare class keeps the SVM's rows that are likelier to be in it than most are.
        # Otherwise the cheapest way to gain accuracy would be to empty that class.
        is_rare, likely = expected < RARE / c, F[rows, svm] > share[svm] + ROUNDING
        barred |= decided & is_rare[svm] & ~is_rare[proposal] & likely
    else:
        # The SVM finds few rows of a heavy class. To defend its labels would undo the weights.
        given = 1 / expected if isinstance(class_weights, str) else class_weights
        needed = np.full(u, ROUNDING)
        barred &= given[proposal] <= given[svm]  # A change to a heavier class is never barred.

    # Give the SVM's class a head start of `needed`. Where a change is barred, add the whole lead
    # too, so that this class cannot lose.
    scores = F.copy()
    scores[rows, svm] += np.where(barred, needed + lead, needed)
    selected = scores.argmax(axis=1) != svm
    sharpness = best_sharpness(left_out, indicators)
    return Weighing(models.by_kernel, F, lead, spread, needed, barred, selected, scores, sharpness)


def _likely_shares(expected: Floats, F: Floats) -> Floats:
    """Each class's share: its mean score, clipped to lie between the expected share and 1 / c.

    A few labels can understate a rare class, so the scores may move its share towards an even one.
    """
    if len(F) == 0:
        return expected
    even, mean_scores = 1 / len(expected), F.mean(axis=0)
    return np.asarray(mean_scores.clip(np.minimum(expected, even), np.maximum(expected, even)))
