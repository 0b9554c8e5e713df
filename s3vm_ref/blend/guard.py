"""Blend: this project's own rule, not the paper's. docs/blend.md has the measurements.

Each of several kernels, with each level of noise and of bias, is a model of the labels. A model's
evidence is how likely it makes the given labels. The models with most evidence count most, and the
SVM's label stands unless they agree on another.

Classes are numbered from 0 to c - 1, and the l labeled rows come first.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Ints, Mask
from ..base.progress import Meter, Progress, unreported
from .probabilities import best_sharpness, probabilities
from .regressions import BIASES, Regression, regressions
from .shapes import Shapes

# What a change must outweigh. CAUTION, VOTE and DAMPING were tuned on the sets of docs/blend.md.
CAUTION = 0.5  # times the models' standard deviation
VOTE = 0.1  # times the SVM's own lead
GAP = 2 + 1e-6  # Hops this much longer than others cross a gap. The excess absorbs rounding.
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
    lead: Floats  # in F, of the proposal over the SVM's class
    spread: Floats  # that lead's standard deviation among the models, before any class weights
    needed: Floats  # the lead that a change needs
    barred: Mask  # True where the change would cross a gap, or take a likely row of a rare class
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
    shapes: Shapes,
    gaps: Floats,
    shares: Floats | None = None,
    class_weights: Floats | str | None = None,
    progress: Progress = unreported,
) -> Weighing:
    """f_svm holds the SVM's u x c scores, and `gaps` the gap between each row and each class.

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
    committee = Committee(regressions(shapes, indicators - mean, biases, meter.phase(0.1)), shapes)

    # Step 2: average the models, each in proportion to its evidence. The best class is proposed.
    # Step 3: see how much the models differ on that class's lead over the SVM's.
    F, spread = np.empty((u, c)), np.empty(u)
    for block, each in committee.predictions(meter.phase(1)):
        each += mean
        F[block] = np.tensordot(committee.w, each, axes=1)
        own = np.arange(each.shape[1])
        leads = each[:, own, F[block].argmax(axis=1)] - each[:, own, svm[block]]
        spread[block] = np.sqrt(committee.w @ (leads - committee.w @ leads) ** 2)
    left_out = indicators - committee.left_out_errors()
    share = _likely_shares(expected, F)
    if class_weights is not None:
        factors = (1 / share if isinstance(class_weights, str) else class_weights) ** DAMPING
        factors /= share @ factors  # A row's scores still sum to 1 on average.
        F, left_out = factors * F, factors * left_out
    proposal = F.argmax(axis=1)
    lead = F[rows, proposal] - F[rows, svm]

    # Step 4: change a label only if the lead outweighs both that doubt and the SVM's vote. The vote
    # stops growing at the margin, where the SVM's lead is 2.
    svm_lead = np.minimum(f_svm[rows, svm] - f_svm[rows, proposal], 2)
    # An SVM whose best classes tie has no label to defend: rounding chose it.
    second, best = np.sort(f_svm)[:, -2:].T
    decided = best - second > SVM_TIE
    needed = np.where(decided, CAUTION * spread + VOTE * svm_lead, 0) + ROUNDING

    # Step 5: bar a change if the row's gap to the proposal is over twice that to the SVM's class,
    # or twice its least gap where the SVM is tied. Centred kernels favour classes of one size, and
    # would otherwise split a large group to fill a small one.
    barred = gaps[rows, proposal] > GAP * np.where(decided, gaps[rows, svm], gaps.min(axis=1))

    if class_weights is None:
        # Step 6: a rare class keeps the SVM's rows that are likelier to be in it than most are.
        # Otherwise the cheapest way to gain accuracy would be to empty that class.
        is_rare, likely = expected < RARE / c, F[rows, svm] > share[svm] + ROUNDING
        barred |= decided & is_rare[svm] & ~is_rare[proposal] & likely
    else:
        # The SVM finds few rows of a heavy class. To defend its labels would undo the weights.
        given = 1 / expected if isinstance(class_weights, str) else class_weights
        needed = np.full(u, ROUNDING)
        barred &= given[proposal] <= given[svm]

    # Give the SVM's class a head start of `needed`. Where a change is barred, add the whole lead
    # too, so that this class cannot lose.
    scores = F.copy()
    scores[rows, svm] += np.where(barred, needed + lead, needed)
    selected = scores.argmax(axis=1) != svm
    sharpness = best_sharpness(left_out, indicators)
    return Weighing(
        committee.by_kernel, F, lead, spread, needed, barred, selected, scores, sharpness
    )


def _likely_shares(expected: Floats, F: Floats) -> Floats:
    """Each class's share: its mean score, clipped to lie between the expected share and 1 / c.

    A few labels can understate a rare class, so the scores may move its share towards an even one.
    """
    if len(F) == 0:
        return expected
    even, mean_scores = 1 / len(expected), F.mean(axis=0)
    return np.asarray(mean_scores.clip(np.minimum(expected, even), np.maximum(expected, even)))


class Committee:
    """The models that matter, and their weights w, which are in proportion to their evidence."""

    def __init__(self, models: Sequence[Regression], shapes: Shapes) -> None:
        log_evidence = np.array([model.log_evidence for model in models])
        w = np.exp(log_evidence - log_evidence.max())
        w /= w.sum()
        self.by_kernel = {model.kernel: 0.0 for model in models}
        for w_i, model in zip(w, models):
            self.by_kernel[model.kernel] += float(w_i)
        # A model that weighs less than the kernels' own error is not worth its pass over the rows.
        matters = w > shapes.error
        self.models = [model for model, kept in zip(models, matters) if kept]
        self.w: Floats = w[matters] / w[matters].sum()
        self._shapes = shapes

    def predictions(self, progress: Progress) -> Iterator[tuple[slice, Floats]]:
        """For each block of unlabeled rows, every model's scores: models x rows x classes."""
        alphas = {
            name: np.hstack([model.alpha for model in self.models if model.kernel == name])
            for name in {model.kernel for model in self.models}
        }
        scores_in_a_row = len(self.models) * self.models[0].alpha.shape[1]
        for block, kernels in self._shapes.to_labeled(alphas, scores_in_a_row, progress):
            yield block, np.array([model.predict(kernels) for model in self.models])

    def left_out_errors(self) -> Floats:
        """The weighted mean of the models' own."""
        errors = np.zeros_like(self.models[0].alpha)
        for name, K_ll in self._shapes.among_labeled():
            for w_i, model in zip(self.w, self.models):
                if model.kernel == name:
                    errors += w_i * model.left_out_errors(K_ll)
        return errors
