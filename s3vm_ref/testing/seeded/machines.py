"""The seeded cases of `dual` and `tsvm`."""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np
from numpy.random import Generator

from ...base.kernels import linear_kernel
from ...svm.smo import smo
from .kind import LARGE, MEDIUM, SMALL, Case, Kind, pick
from .samples import Builder, Sample, blobs, kind, usual_kinds

# LIBSVM takes Gaussian kernels from uncentred dot products, and keeps eight digits this far out.
OFFSET = 3000


def _kernel(rng: Generator, sample: Sample) -> tuple[Case, float]:
    """X with a kernel, and the cost that is to it what 1 is to a Gaussian kernel."""
    X, delta, width = sample.X, sample.delta, pick(rng, 1, 1, 0.5, 0.3)
    squares = np.square(X).sum(axis=1).mean()
    # A linear kernel is left out where it is nearly constant, or needs costs that nobody uses.
    if pick(rng, True, False, False) and 1e-3 < squares < min(1e3, 4 * delta**2):
        return {"X": X, "kernel": "linear", "width": 1.0}, 1 / squares
    return {"X": X, "kernel": "gaussian", "width": width * delta}, 1.0


def dual_on(rng: Generator, sample: Sample, costs: tuple[float, ...] = ()) -> Case:
    sample = replace(sample, X=sample.X[: len(sample.classes)])
    m, (inputs, unit) = len(sample.X), _kernel(rng, sample)
    y, C = sample.signs(m), unit * pick(rng, *(costs or (0.1, 1, 3, 10, 100 if m <= 130 else 10)))
    shares = pick(rng, np.ones(m), np.where(y > 0, 1, 0.2), rng.uniform(0.1, 1, m))
    return inputs | {"y": y, "C": C * shares}


def _slow_dual(kernel: str, rng: Generator, m: int) -> Case:
    """Classes that overlap under a large cost: pair steps zigzag, and shrinking guesses wrong."""
    sample = blobs(rng, m, d=5 if kernel == "linear" else 3, c=2, apart=1)
    C = (500 if kernel == "linear" else 1000) * min((m / 100) ** 2.5, 1, (200 / m) ** 2.2)
    inputs = {"X": sample.X / np.sqrt(5), "kernel": kernel, "width": 1.0}
    return inputs | {"y": sample.signs(m), "C": np.full(m, C)}


def _extreme_costs(rng: Generator, m: int) -> Case:
    """A hard margin, no free support vector, a rare class, or costs over four decades."""
    sample = blobs(rng, m, d=6, c=2)
    X, y = sample.X, sample.signs(m)
    rare = np.where(np.isin(np.arange(m), rng.choice(m, 2)), 1, -1)
    X, y, C = pick(
        rng,
        (X + 3 * y[:, None], y, np.full(m, 1e4)),
        (X, y, np.full(m, 1e-3)),
        (X, rare, np.where(rare > 0, m / 2, 1.0)),
        (X, y, 10 ** rng.uniform(-2, 2, m)),
    )
    return {"X": X / 4, "y": y, "C": C, "kernel": pick(rng, "linear", "gaussian"), "width": 1.0}


def _rescaled_dual(scale: float, rng: Generator, m: int) -> Case:
    """The scores are ordinary, but a fixed ridge or a fixed threshold on alpha is not."""
    sample = blobs(rng, m, d=8, c=2, apart=2)
    inputs = {"X": sample.X * scale / 3, "kernel": "linear", "width": 1.0}
    return inputs | {"y": sample.signs(m), "C": np.full(m, pick(rng, 1, 10) / scale**2)}


def _close_pair(rng: Generator, m: int) -> Case:
    """Two multipliers near 50,000 nearly cancel, so a ridge of 1e-6 moves their scores.

    The two rows differ in a column of their own, which an approximation of low rank would drop.
    """
    sample = blobs(rng, m, d=4, c=2)
    X, y, C = sample.X / 2, sample.signs(m), np.ones(m)
    kernel, X[:, 0] = pick(rng, "linear", "gaussian"), 0
    X[:2], C[:2] = X[0] / np.linalg.norm(X[0]), 1e5
    X[1, 0] = 0.006 if kernel == "linear" else 0.0045
    return {"X": X, "y": y, "C": C, "kernel": kernel, "width": 1.0}


def _farther(builder: Builder, rng: Generator, m: int) -> Case:
    """As far out as uncentred products still give LIBSVM its scores. Single precision does not."""
    sample = blobs(rng, m, d=2, c=2)
    return builder(rng, replace(sample, X=sample.X + 2e5)) | {"width": 1.0}


def _sloping(build: Callable[[Generator, int], Case], rng: Generator, m: int) -> Case:
    """Drawn again while the best line has w = 0. There LIBSVM never meets a tight tolerance."""
    while (case := build(rng, m))["kernel"] == "linear":
        f = smo(linear_kernel(case["X"]), case["y"], case["C"], tolerance=1e-6).scores
        if np.ptp(f) > 1e-4:
            break
    return case


_DUAL_KINDS = [
    *usual_kinds(dual_on, OFFSET),
    Kind("hard", "slow, linear", SMALL, partial(_slow_dual, "linear"), needs_double=True),
    Kind("hard", "slow, Gaussian", LARGE, partial(_slow_dual, "gaussian"), needs_double=True),
    Kind("hard", "extreme costs", sorted(2 * MEDIUM), _extreme_costs),
    Kind("hard", "a close pair", sorted(2 * SMALL), _close_pair, needs_double=True),
    Kind("hard", "farther out", SMALL[:3], partial(_farther, partial(dual_on, costs=(1,))), True),
    Kind("hard", "small kernel", SMALL, partial(_rescaled_dual, 2.0**-9)),
    Kind("hard", "large kernel", SMALL, partial(_rescaled_dual, 2.0**8)),
]
DUAL_KINDS = [replace(one, build=partial(_sloping, one.build)) for one in _DUAL_KINDS]


def tsvm_costs(u: int, C: float, C_unlabeled: float, r: Fraction) -> Case:
    """The inputs of `tsvm` that follow from its costs and the share r of positives."""
    return {
        "C": C,
        "C_positive": C_unlabeled * float((1 - r) / r),
        "C_negative": C_unlabeled,
        "positives": math.floor(r * u + Fraction(1, 2)),
    }


def positive_share(C_positive: float, C_negative: float) -> Fraction:
    return Fraction(C_negative / (C_positive + C_negative)).limit_denominator(10**6)


def tsvm_on(rng: Generator, sample: Sample, costs: tuple[float, ...] = (0.1, 1, 1, 10)) -> Case:
    m, (inputs, unit) = len(sample.X), _kernel(rng, sample)
    C, y = unit * pick(rng, *costs), sample.signs(min(m - 1, pick(rng, 4, 10, 2 + m // 4)))
    r = pick(rng, *[Fraction(int(np.sum(y > 0)), len(y))] * 2, Fraction(1, 4), Fraction(2, 3))
    return inputs | {"y": y} | tsvm_costs(m - len(y), C, C * pick(rng, 1, 1, 0.5, 0.1, 2), r)


def _overlapping(rng: Generator, m: int) -> Sample:
    return blobs(rng, m, d=pick(rng, 4, 10), c=2, apart=1)


TSVM_KINDS = [
    *usual_kinds(tsvm_on, OFFSET),
    kind("hard", "many switches", LARGE, _overlapping, partial(tsvm_on, costs=(3, 10))),
    Kind("hard", "farther out", SMALL[:3], partial(_farther, partial(tsvm_on, costs=(1,))), True),
    kind("hard", "large costs", MEDIUM[:4], _overlapping, partial(tsvm_on, costs=(100,)), True),
]
