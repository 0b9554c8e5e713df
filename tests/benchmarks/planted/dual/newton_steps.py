"""SMO with Newton steps on the free rows."""

import numpy as np

from .. import blocks
from ..switching import switched


def finish(K, y, C, beta):
    return np.abs(beta), float(blocks.bias_interval(K, y, C, beta).mean())


def smo_with_newton_steps(K, y, C):
    return finish(K, y, C, blocks.smo(K, y, C))


def steps_capped_at_ten_sweeps(K, y, C):
    return finish(K, y, C, blocks.smo(K, y, C, max_steps=10 * len(y), newton=False))


def small_alphas_pruned(K, y, C):
    alpha, bias = smo_with_newton_steps(K, y, C)
    return np.where(alpha < 1e-5, 0, alpha), bias


PROGRAMS = [
    ("matrix", *switched(smo_with_newton_steps, [steps_capped_at_ten_sweeps, small_alphas_pruned]))
]
