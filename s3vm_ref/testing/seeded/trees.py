"""The seeded cases of `linkage`, `paths` and `s3vm-us`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from ...base.arrays import Floats, Ints
from ..judges.accuracy import Accuracy
from ..judges.geometry import distance_matrix
from ..judges.rules import t_range
from ..judges.trees import Leaves
from .kind import HUGE, LARGE, SMALL, Case, Kind, pick
from .samples import Builder, Sample, blobs, kind, shuffled, usual_kinds


def merges(tree: Leaves) -> Floats:
    """SciPy's linkage matrix: the gaps close from the lowest, and each joins two runs of leaves."""
    m, Z = len(tree.order), []
    nodes, other_end = tree.order.tolist(), list(range(m))  # both valid at the ends of a run
    for node, gap in enumerate(np.argsort(tree.gaps, kind="stable").tolist(), m):
        first, last = other_end[gap], other_end[gap + 1]
        Z.append([*sorted(nodes[gap : gap + 2]), tree.gaps[gap], last - first + 1])
        other_end[first], other_end[last] = last, first
        nodes[first] = nodes[last] = node
    return np.array(Z, dtype=np.float64)


def _widening(rng: Generator, m: int) -> Floats:
    """Each merge adds one row, so the tree is as deep as it can be."""
    return np.sort(rng.uniform(1, 3, m - 1))


def _nearly_tied(rng: Generator, m: int) -> Floats:
    """Some gaps are tied, and the others differ in the eighth digit."""
    return np.asarray(1 + 1e-8 * rng.integers(pick(rng, 6, m), size=m - 1))


def _line(gaps: Callable[[Generator, int], Floats], rng: Generator, m: int) -> Sample:
    x = np.append(0, np.cumsum(gaps(rng, m)))
    return shuffled(rng, np.c_[x], (x > np.median(x)).astype(np.int64))


def _islands(rng: Generator, m: int) -> Sample:
    """Groups with none of their rows' near neighbours in another."""
    return blobs(rng, m, c=pick(rng, 3, 4, m // 6), apart=40)


def _full_bytes(rng: Generator, m: int) -> Sample:
    """256 labeled rows of each class join first, so a count of one byte is 0 when others come."""
    labeled = np.append(rng.random(256), 100 + rng.random(256))
    others = rng.choice([3, 60], m - 512) + rng.uniform(0, 38, m - 512)
    return Sample(np.c_[np.append(labeled, others)], np.repeat([0, 1], 256))


def _kinds(builder: Builder) -> list[Kind]:
    return [
        *usual_kinds(builder, offset=1e8),
        kind("large", "islands", LARGE, _islands, builder),
        kind("hard", "a chain", LARGE, partial(_line, _widening), builder),
        kind(
            "hard",
            "nearly tied",
            2 * SMALL[:1] + SMALL,
            partial(_line, _nearly_tied),
            builder,
            True,
        ),
    ]


def _labels(rng: Generator, sample: Sample) -> Ints:
    m = len(sample.X)
    return sample.signs(min(m - 1, pick(rng, 2, 4, 10, 2 + m // 8, 2 + m // 3)))


def linkage_on(rng: Generator, sample: Sample) -> Case:
    return {"X": sample.X}


def paths_on(rng: Generator, sample: Sample) -> Case:
    tree = Leaves.of_distances(distance_matrix(sample.X))
    return {"Z": merges(tree), "y": _labels(rng, sample)}


def _long_paths(gaps: Callable[[Generator, int], Floats], rng: Generator, m: int) -> Case:
    y = np.append([1, -1], rng.choice([-1, 1], pick(rng, 0, 8, m // 3)))
    return {"Z": merges(Leaves(rng.permutation(m), gaps(rng, m))), "y": y}


def s3vm_us_on(rng: Generator, sample: Sample) -> Case:
    """The labels are all that the judge sees, so they are made to hang on every t."""
    m, y = len(sample.X), _labels(rng, sample)
    t = t_range(y, distance_matrix(sample.X), Accuracy(0))[1]

    # Some row is just inside B, or just outside it.
    edge = abs(rng.choice(t[t != 0])) + pick(rng, 0, 0, 1) if t.any() else 1
    edge = pick(rng, edge, edge, 1, np.ceil(m / 10))
    epsilon = float(edge / m if 10_000 * edge % m == 0 else round((edge - 0.5) / m, 7))

    disputed = rng.random(len(t)) < pick(rng, 1, 1, 0.7)
    y_s3vm, in_B = np.where(t >= 0, 1, -1), disputed & (abs(t) >= edge)
    vote = pick(rng, "won", "won", "just won", "just won", "just lost", "lost")
    if vote.startswith("just"):
        y_s3vm[in_B] *= _balancing_signs(abs(t[in_B]))
    if vote.endswith("lost"):
        y_s3vm *= -1
    y_svm = np.where(disputed, -y_s3vm, y_s3vm)
    return {"y_svm": y_svm, "y_s3vm": y_s3vm, "y": y, "X": sample.X, "epsilon": epsilon}


def _balancing_signs(weights: Ints) -> Ints:
    """Signs under which the weights sum to 0, or to a little more."""
    signs, total = np.ones_like(weights), 0
    for i in np.argsort(-weights):
        signs[i] = -1 if total > 0 else 1
        total += signs[i] * weights[i]
    return signs if total >= 0 else -signs


LINKAGE_KINDS = _kinds(linkage_on)
PATHS_KINDS = [
    kind("large", "256 labels a class", (600,), _full_bytes, paths_on),
    # A tree of many rows is made without their distances.
    *(replace(k, sizes=[m for m in k.sizes if m <= 1300]) for k in _kinds(paths_on)),
    Kind("large", "many rows", HUGE, partial(_long_paths, lambda rng, m: rng.random(m - 1))),
    Kind("hard", "a long chain", HUGE[:7], partial(_long_paths, _widening)),
    Kind(
        "hard",
        "long ties",
        HUGE[:7],
        partial(_long_paths, lambda rng, m: rng.integers(4, size=m - 1) / 2),
    ),
]
# One case shows less here than in the other checks, so each size comes up twice.
S3VM_US_KINDS = [replace(k, sizes=sorted(2 * [*k.sizes])) for k in _kinds(s3vm_us_on)]
S3VM_US_KINDS += [kind("large", "256 labels a class", (600, 600), _full_bytes, s3vm_us_on)]
