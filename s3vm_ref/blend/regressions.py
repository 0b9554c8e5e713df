"""Blend's models of the labels: a Gaussian process for each kernel, level of noise and of bias.

Classes are numbered from 0 to c - 1. A model regresses each class's indicator on the labeled rows.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..base.arrays import Floats
from ..base.progress import Progress, unreported
from .cholesky import Cholesky, factor
from .shapes import Family, Shapes

# Variances, where a kernel's own is 1.
NOISES = (0.01, 0.1, 1.0)  # of a label: from classes that are apart, to classes that overlap
# Of a constant that is added to all of a class's scores: classes of about one size, or of any.
BIASES = (0.1, 1.0)
MOST_KERNELS = 8  # of two views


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
        root = _covariance(K_ll, self.noise, self.bias).forward(np.eye(len(K_ll)))
        return np.asarray(self.alpha / np.einsum("ij,ij->j", root, root)[:, None])


def regressions(
    shapes: Shapes | Family, Y: Floats, biases: tuple[float, ...], progress: Progress = unreported
) -> list[Regression]:
    models, grid = [], list(product(NOISES, biases))
    for name, K_ll in shapes.among_labeled():
        for noise, bias in grid:
            models.append(regress(name, K_ll, Y, noise, bias))
            progress(len(models) / (MOST_KERNELS * len(grid)))
    return models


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
    return factor(A)
