"""The inputs of `tsvm`."""

from fractions import Fraction
from functools import partial

import numpy as np
from numpy.random import Generator

from ...engine.cases import LARGE, MEDIUM, SMALL, Case, Kind, pick
from ...engine.samples import Sample, blobs, kind, usual_kinds
from ...engine.tiny import COSTS, scale, tiny_kernel, tiny_problem
from ..dual.inputs import CLOSER, FAR, close_pair, farther_out, seeded_kernel
from .judge import count_positives


def tsvm_costs(u: int, C: float, C_unlabeled: float, r: Fraction) -> Case:
    """The inputs of `tsvm` that follow from its costs and the share r of positives."""
    return {
        "C": C,
        "C_positive": C_unlabeled * float((1 - r) / r),
        "C_negative": C_unlabeled,
        "positives": count_positives(u, r),
    }


def positive_share(C_positive: float, C_negative: float) -> Fraction:
    """The r that `tsvm_costs` was given."""
    return Fraction(C_negative / (C_positive + C_negative)).limit_denominator(10**6)


def tiny_tsvm(rng: Generator, m: int, extreme: bool) -> Case:
    X, y = tiny_problem(rng, m)
    # A program must use the share that it is given, which need not be the labeled rows'.
    r = pick(rng, Fraction(int(np.sum(y > 0)), len(y)), Fraction(1, 4), Fraction(2, 3))
    kernel, divisor = tiny_kernel(partial(pick, rng), X, scale(rng, extreme, 15))
    C = pick(rng, *COSTS) / divisor
    return kernel | {"y": y} | tsvm_costs(m - len(y), C, C * pick(rng, 1, 0.5), r)


def tsvm_on(rng: Generator, sample: Sample, costs: tuple[float, ...] = (0.1, 1, 1, 10)) -> Case:
    m = len(sample.X)
    inputs, unit = seeded_kernel(rng, sample)
    C = unit * pick(rng, *costs)
    y = sample.signs(min(m - 1, pick(rng, 4, 10, 2 + m // 4)))
    labeled_share = Fraction(int(np.sum(y > 0)), len(y))
    r = pick(rng, labeled_share, labeled_share, Fraction(1, 4), Fraction(2, 3))
    C_unlabeled = C * pick(rng, 1, 1, 0.5, 0.1, 2)
    return inputs | {"y": y} | tsvm_costs(m - len(y), C, C_unlabeled, r)


def _overlapping(rng: Generator, m: int) -> Sample:
    """The SVM's first labels are poor, so the search has many pairs to switch."""
    return blobs(rng, m, d=pick(rng, 4, 10), c=2, apart=1)


def _with_a_close_pair(rng: Generator, m: int) -> Case:
    """The first two rows are labeled, and their multipliers magnify any error in K."""
    case = close_pair(CLOSER, rng, m)
    y, C = case["y"][:4], case["C"][0]
    return case | {"y": y} | tsvm_costs(m - len(y), C, 1.0, Fraction(1, 2))


TSVM_KINDS = [
    *usual_kinds(tsvm_on, FAR),
    kind("hard", "many switches", LARGE, _overlapping, partial(tsvm_on, costs=(3, 10))),
    Kind(
        "hard",
        "farther out",
        SMALL[:3],
        partial(farther_out, partial(tsvm_on, costs=(1,))),
        needs_double=True,
    ),
    kind(
        "hard",
        "large costs",
        MEDIUM[:4],
        _overlapping,
        partial(tsvm_on, costs=(100,)),
        needs_double=True,
    ),
    Kind("hard", "a close pair", SMALL, _with_a_close_pair, needs_claim="exact"),
]
