"""The inputs of `dual`. Those of `tsvm` use the same kernels."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from ....kernels import linear_kernel
from ....svm.smo import smo
from ...engine.cases import LARGE, MEDIUM, SMALL, Case, Kind, one_in, pick, repeated
from ...engine.samples import Builder, Sample, blobs, usual_kinds
from ...engine.tiny import COSTS, scale, tiny_kernel, tiny_problem

# How far from the origin rows are put. LIBSVM takes Gaussian kernels from uncentred dot products,
# and so keeps eight digits at the first distance, and just enough for its scores at the second.
FAR, FARTHER = 3000, 2e5
# The distances of `close_pair`. A K in single precision moves a score by some 1e-3 at the first,
# which the judge allows, and by 0.01 to 0.1 at the second, which breaks the claim "exact".
CLOSE, CLOSER = 6e-3, 6e-4


def tiny_dual(rng: Generator, m: int, extreme: bool) -> Case:
    X, y = tiny_problem(rng, m)
    y = np.append(y, rng.choice([1, -1], m - len(y)))
    C = pick(rng, *COSTS) * rng.choice(pick(rng, [1.0], [1, 0.5, 0.1]), m)
    kernel, divisor = tiny_kernel(partial(pick, rng), X, scale(rng, extreme, 15))
    return kernel | {"y": y, "C": C / divisor}


def seeded_kernel(rng: Generator, sample: Sample) -> tuple[Case, float]:
    """X with a kernel, and the cost that is to it what 1 is to a Gaussian kernel."""
    X, delta, relative_width = sample.X, sample.delta, pick(rng, 1, 1, 0.5, 0.3)
    mean_square = np.square(X).sum(axis=1).mean()
    cost_is_moderate = 1e-3 < mean_square < 1e3  # The linear kernel's cost is its inverse.
    varies = mean_square < 4 * delta**2  # Far from the origin, a linear kernel is nearly constant.
    if one_in(3, rng) and cost_is_moderate and varies:
        return {"X": X, "kernel": "linear", "width": 1.0}, 1 / mean_square
    return {"X": X, "kernel": "gaussian", "width": relative_width * delta}, 1.0


def dual_on(rng: Generator, sample: Sample, costs: tuple[float, ...] = ()) -> Case:
    sample = replace(sample, X=sample.X[: len(sample.classes)])  # the labeled rows
    inputs, unit = seeded_kernel(rng, sample)
    m, y = len(sample.X), sample.signs(len(sample.X))
    largest = 100 if m <= 130 else 10  # Large costs on many rows take a right program too long.
    C = unit * pick(rng, *(costs or (0.1, 1, 3, 10, largest)))
    alike, by_class, by_row = np.ones(m), np.where(y > 0, 1, 0.2), rng.uniform(0.1, 1, m)
    return inputs | {"y": y, "C": C * pick(rng, alike, by_class, by_row)}


def _slow(kernel: str, rng: Generator, m: int) -> Case:
    """Classes that overlap under a large cost: pair steps zigzag, and shrinking guesses wrong."""
    sample = blobs(rng, m, d=5 if kernel == "linear" else 3, c=2, apart=1)
    # The cost is full from 100 to 200 rows. With fewer or more it is lowered, by powers that were
    # found by trial, so that LIBSVM needs no more than about 10^5 steps.
    full_cost = 500 if kernel == "linear" else 1000
    C = full_cost * min((m / 100) ** 2.5, 1, (200 / m) ** 2.2)
    inputs = {"X": sample.X / np.sqrt(5), "kernel": kernel, "width": 1.0}
    return inputs | {"y": sample.signs(m), "C": np.full(m, C)}


def _extreme_costs(rng: Generator, m: int) -> Case:
    sample = blobs(rng, m, d=6, c=2)
    X, y = sample.X, sample.signs(m)
    two_positives = np.where(np.isin(np.arange(m), rng.choice(m, 2)), 1, -1)
    hard_margin = X + 3 * y[:, None], y, np.full(m, 1e4)  # The shift makes the classes separable.
    no_free_vector = X, y, np.full(m, 1e-3)
    rare_class = X, two_positives, np.where(two_positives > 0, m / 2, 1.0)  # balanced costs
    four_decades = X, y, 10 ** rng.uniform(-2, 2, m)
    X, y, C = pick(rng, hard_margin, no_free_vector, rare_class, four_decades)
    # Rows of a cloud are about 4 apart, and X / 4 makes that one width.
    return {"X": X / 4, "y": y, "C": C, "kernel": pick(rng, "linear", "gaussian"), "width": 1.0}


def _rescaled(scale: float, rng: Generator, m: int) -> Case:
    """The scores are ordinary, but a fixed ridge or a fixed threshold on alpha is not."""
    sample = blobs(rng, m, d=8, c=2, apart=2)
    # A row's length is about 3, so K is about scale^2, which the cost undoes.
    inputs = {"X": sample.X * scale / 3, "kernel": "linear", "width": 1.0}
    return inputs | {"y": sample.signs(m), "C": np.full(m, pick(rng, 1, 10) / scale**2)}


def close_pair(distance: float, rng: Generator, m: int) -> Case:
    """Two rows of opposite classes are close, so their multipliers are near 2 / distance^2.

    The two nearly cancel, and magnify any error in K: a ridge, say, or single precision. The rows
    differ in a column of their own, which an approximation of low rank would drop.
    """
    sample = blobs(rng, m, d=4, c=2)
    X, y, C = sample.X / 2, sample.signs(m), np.ones(m)
    kernel = pick(rng, "linear", "gaussian")
    X[:, 0] = 0
    X[:2] = X[0] / np.linalg.norm(X[0])
    # A Gaussian kernel stretches a short distance by sqrt(2), and 0.75 is about 1 / sqrt(2).
    X[1, 0] = distance if kernel == "linear" else 0.75 * distance
    # Any factor above 2 leaves both multipliers free. 3.6 gives the round costs 1e5 and 1e7.
    C[:2] = 3.6 / distance**2
    return {"X": X, "y": y, "C": C, "kernel": kernel, "width": 1.0}


def farther_out(builder: Builder, rng: Generator, m: int) -> Case:
    sample = blobs(rng, m, d=2, c=2)
    return builder(rng, replace(sample, X=sample.X + FARTHER)) | {"width": 1.0}


def _with_nonzero_w(build: Callable[[Generator, int], Case], rng: Generator, m: int) -> Case:
    """Drawn again while the best line has w = 0. There LIBSVM never meets a tight tolerance."""
    while True:
        case = build(rng, m)
        if case["kernel"] != "linear":
            return case
        f = smo(linear_kernel(case["X"]), case["y"], case["C"], tolerance=1e-6).scores
        if np.ptp(f) > 1e-4:
            return case


_KINDS = [
    *usual_kinds(dual_on, FAR),
    Kind("hard", "slow, linear", SMALL, partial(_slow, "linear"), needs_double=True),
    Kind("hard", "slow, Gaussian", LARGE, partial(_slow, "gaussian"), needs_double=True),
    Kind("hard", "extreme costs", repeated(MEDIUM, 2), _extreme_costs),
    Kind("hard", "a close pair", repeated(SMALL, 2), partial(close_pair, CLOSE), needs_double=True),
    Kind(
        "hard",
        "a closer pair",
        repeated(SMALL, 2),
        partial(close_pair, CLOSER),
        needs_claim="exact",
    ),
    Kind(
        "hard",
        "farther out",
        SMALL[:3],
        partial(farther_out, partial(dual_on, costs=(1,))),
        needs_double=True,
    ),
    # K is about 4e-6 in the first, and the multipliers are about 2e-5 in the second.
    Kind("hard", "small kernel", SMALL, partial(_rescaled, 2.0**-9)),
    Kind("hard", "large kernel", SMALL, partial(_rescaled, 2.0**8)),
]
DUAL_KINDS = [replace(one, build=partial(_with_nonzero_w, one.build)) for one in _KINDS]
