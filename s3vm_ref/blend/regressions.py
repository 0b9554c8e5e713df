"""Blend's models of the labels: a Gaussian process for each kernel, level of noise and of bias.

Classes are numbered from 0 to c - 1. A model regresses each class's indicator on the labeled rows.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..base.arrays import Floats
from ..base.progress import Progress
from ..textbook.beyond.blend import NOISES
from .cholesky import Cholesky
from .six_kernels import Kernels

KERNEL_COUNT = 6  # at most. It only scales the progress.


@dataclass(frozen=True)
class Regression:
    """A Gaussian process with the covariance kernel + bias, which sees its targets with noise."""

    kernel: str
    noise: float
    bias: float
    alpha: Floats  # l x c
    log_evidence: float

    def predict(self, kernels: Mapping[str, Floats]) -> Floats:
        """The scores of some rows, from each kernel between those and the labeled rows."""
        return np.asarray(kernels[self.kernel] @ self.alpha + self.bias * self.alpha.sum(axis=0))

    def left_out_errors(self, K_ll: Floats) -> Floats:
        """Each labeled row's target, less the score that the other labels alone would give it.

        That is alpha_i / (A^-1)_ii, so nothing is fitted again.
        """
        diagonal = _covariance(K_ll, self.noise, self.bias).diagonal_of_inverse()
        return np.asarray(self.alpha / diagonal[:, None])


def regress(kernel: str, K_ll: Floats, Y: Floats, noise: float, bias: float) -> Regression:
    """Fit the targets Y, and find the model's evidence: how likely it makes them.

    The model draws each column of Y from N(0, s A), and the scale s is set to its best value. Each
    row of Y sums to 0, so only c - 1 columns count. Terms that all models share are left out.
    """
    l, c = Y.shape
    A = _covariance(K_ll, noise, bias)
    alpha = A.solve(Y)
    log_evidence = -(c - 1) / 2 * (A.log_det + l * np.log(np.sum(Y * alpha)))
    return Regression(kernel, noise, bias, alpha, float(log_evidence))


def _covariance(K_ll: Floats, noise: float, bias: float) -> Cholesky:
    """A = K_ll + bias + noise I, factored."""
    A = K_ll + bias
    A[np.diag_indices(len(A))] += noise
    return Cholesky(A)


class ModelAverage:
    """The models that matter, and their weights w, which are in proportion to their evidence."""

    def __init__(
        self, kernels: Kernels, Y: Floats, biases: tuple[float, ...], progress: Progress
    ) -> None:
        models, grid = [], list(product(NOISES, biases))
        for name, K_ll in kernels.among_labeled():
            for noise, bias in grid:
                models.append(regress(name, K_ll, Y, noise, bias))
                progress(len(models) / (KERNEL_COUNT * len(grid)))
        log_evidence = np.array([model.log_evidence for model in models])
        w = np.exp(log_evidence - log_evidence.max())
        w /= w.sum()
        self.by_kernel = {model.kernel: 0.0 for model in models}
        for w_i, model in zip(w, models):
            self.by_kernel[model.kernel] += float(w_i)
        matters = w > kernels.least_weight
        self.models = [model for model, kept in zip(models, matters) if kept]
        self.w: Floats = w[matters] / w[matters].sum()
        self._kernels = kernels

    def predictions(self, progress: Progress) -> Iterator[tuple[slice, Floats]]:
        """For each block of unlabeled rows, every model's scores: models x rows x classes."""
        alphas = {
            name: np.hstack([model.alpha for model in self.models if model.kernel == name])
            for name in {model.kernel for model in self.models}
        }
        scores_in_a_row = len(self.models) * self.models[0].alpha.shape[1]
        for block, columns in self._kernels.to_labeled(alphas, scores_in_a_row, progress):
            yield block, np.array([model.predict(columns) for model in self.models])

    def left_out_errors(self) -> Floats:
        """The weighted mean of the models' own."""
        errors = np.zeros_like(self.models[0].alpha)
        for name, K_ll in self._kernels.among_labeled():
            for w_i, model in zip(self.w, self.models):
                if model.kernel == name:
                    errors += w_i * model.left_out_errors(K_ll)
        return errors
