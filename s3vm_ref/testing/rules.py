"""The checks `s3vm-c`, `s3vm-p` and `s3vm-us`."""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

from ..arrays import Floats, Ints, Mask
from ..kernels import distances
from ..selection import s3vm_c, s3vm_p, s3vm_us
from ..structure import kmeans, propagate, single_linkage
from ..svm import train_svm, train_tsvm
from .component import Case, Component, real_kernel
from .invariants import Invariant
from .strategies import Problem, graphs, predictions, problems, shares
from .structures import longest_hops, meeting_steps


def _drawn_labels(draw: st.DrawFn, problem: Problem) -> Case:
    y_svm, y_s3vm = draw(predictions(problem.u))
    return {"y_svm": y_svm, "y_s3vm": y_s3vm, "y": problem.y}


def _real_labels(problem: Problem) -> Case:
    K, y = real_kernel(problem), problem.y
    return {"y_svm": train_svm(K, y, 1).labels, "y_s3vm": train_tsvm(K, y, 1).labels, "y": y}


def _all_disputed(u: int) -> Case:
    return {"y_svm": np.full(u, -1), "y_s3vm": np.full(u, 1), "y": np.array([1, -1])}


def _taken(y_svm: Ints, y_s3vm: Ints, labels: Floats) -> Mask:
    """The disputed rows that have the S3VM's label. On the others a rule's choice cannot show."""
    either = (labels == y_svm) | (labels == y_s3vm)
    Invariant.AGREEMENT.require(either.all(), "y_svm or y_s3vm in every row", labels)
    return np.asarray(labels != y_svm)


@st.composite
def s3vm_c_cases(draw: st.DrawFn, extreme_scales: bool = False) -> Case:
    problem = draw(problems())
    m, cluster = len(problem.X), st.integers(0, draw(st.integers(0, 3)))
    clusters = draw(st.lists(cluster, min_size=m, max_size=m))
    return _drawn_labels(draw, problem) | {"clusters": np.unique(clusters, return_inverse=True)[1]}


def _judge_s3vm_c(
    y_svm: Ints, y_s3vm: Ints, y: Ints, clusters: Ints, labels: Floats, tolerance: float
) -> bool:
    taken, expected = _taken(y_svm, y_s3vm, labels), y_svm.copy()
    for cluster in set(clusters):
        given, rows = np.split(clusters == cluster, [len(y)])
        svm, s3vm = (y[given].sum() + machine[rows].sum() for machine in (y_svm, y_s3vm))
        if 0 < svm < s3vm or s3vm < svm < 0:
            expected[rows] = y_s3vm[rows]
    Invariant.CLUSTER_RULE.require(np.array_equal(labels, expected), expected, labels)
    return bool(taken.any())


@st.composite
def s3vm_p_cases(draw: st.DrawFn, extreme_scales: bool = False) -> Case:
    problem = draw(problems(extreme_scales=extreme_scales))
    graph = {
        "W": draw(graphs(problem.X)),
        "eta": draw(shares(problem.u) | st.sampled_from([0.5, 0.8, 1.0])),
    }
    return _drawn_labels(draw, problem) | graph


def _judge_s3vm_p(
    y_svm: Ints, y_s3vm: Ints, y: Ints, W: Floats, eta: float, labels: Floats, tolerance: float
) -> bool:
    taken, spread = _taken(y_svm, y_s3vm, labels), propagate(W, y)
    skipped, quota = (y_svm != y_s3vm) & ~taken, math.floor(Fraction(str(eta)) * len(labels))
    h = np.where(spread.reached, y_s3vm * (spread.F @ spread.classes), -np.inf)
    actual = f"rows {np.flatnonzero(taken)} taken"
    Invariant.SUPPORTED.require(np.all(h[taken] >= -tolerance), f"h = {h.round(6)}", actual)

    # Whatever the order of ties, every row clearly above a taken one must have been chosen too,
    above = h > h[taken].min(initial=np.inf) + 2 * tolerance
    fits = not np.any(above & skipped) and np.sum(above | taken) <= quota
    # and a supported row is skipped only if rows at least as confident fill the quota.
    best = h[skipped].max(initial=-np.inf)
    filled = best <= tolerance or np.sum(~skipped & (h >= best - 2 * tolerance)) >= quota
    Invariant.MOST_CONFIDENT.require(
        fits and filled, f"the top {quota} of h = {h.round(6)}", actual
    )
    return bool(taken.any())


@st.composite
def s3vm_us_cases(draw: st.DrawFn, extreme_scales: bool = False) -> Case:
    problem = draw(problems(extreme_scales=extreme_scales))
    D = distances(problem.X)
    p, n = meeting_steps(longest_hops(D), problem.y)
    # Prefer a value that puts some row exactly on the threshold, then one that some row passes.
    sizes = set(abs(n - p)[problem.l :].tolist())
    drawn = draw(st.lists(shares(len(D)), min_size=4, max_size=4))
    epsilon = max(drawn, key=lambda e: (e * len(D) in sizes - {0}, e * len(D) <= max(sizes)))
    return _drawn_labels(draw, problem) | {"D": D, "epsilon": epsilon}


def _judge_s3vm_us(
    y_svm: Ints, y_s3vm: Ints, y: Ints, D: Floats, epsilon: float, labels: Floats, tolerance: float
) -> bool:
    taken, (p, n) = _taken(y_svm, y_s3vm, labels), meeting_steps(longest_hops(D), y)
    t, threshold = (n - p)[len(y) :], Fraction(str(epsilon)) * len(D)
    B = (y_svm != y_s3vm) & np.array([abs(gap) >= threshold for gap in t.tolist()])
    vote = np.sum((y_s3vm - y_svm)[B] * t[B])
    expected = np.where(B & (vote >= 0), y_s3vm, y_svm)
    rows = np.flatnonzero(B)
    why = f"{expected}, as t = {t}, epsilon m = {float(threshold):g} and B is rows {rows}"
    Invariant.ONLY_B.require(not np.any(taken & ~B), why, labels)
    Invariant.ONE_VOTE.require(np.array_equal(labels, expected), why, labels)
    return bool(taken.any())


def _rule(name: str, structure: tuple[str, ...], **parts: Any) -> Component:
    return Component(
        name,
        inputs=("y_svm", "y_s3vm", "y", *structure),
        outputs=("labels",),
        shapes=lambda y_svm, **_: [y_svm.shape],
        non_trivial="a disputed row was selected",
        **parts,
    )


S3VM_C = _rule(
    "s3vm-c",
    ("clusters",),
    cases=s3vm_c_cases,
    real_case=lambda p: _real_labels(p) | {"clusters": kmeans(p.X, 50, restarts=1).clusters},
    reference=lambda y_svm, y_s3vm, y, clusters: s3vm_c(y_svm, y_s3vm, y, clusters).labels,
    judge=_judge_s3vm_c,
)
S3VM_P = _rule(
    "s3vm-p",
    ("W", "eta"),
    cases=s3vm_p_cases,
    real_case=lambda p: _real_labels(p) | {"W": real_kernel(p), "eta": 0.1},
    reference=lambda y_svm, y_s3vm, y, W, eta: s3vm_p(y_svm, y_s3vm, propagate(W, y), eta).labels,
    judge=_judge_s3vm_p,
    # 0.58 * 50 is 29, but less in floating point. Only the negative row is cut off.
    rare_cases=[_all_disputed(50) | {"W": np.outer(*[np.arange(52) != 1] * 2) * 1.0, "eta": 0.58}],
)
S3VM_US = _rule(
    "s3vm-us",
    ("D", "epsilon"),
    cases=s3vm_us_cases,
    real_case=lambda p: _real_labels(p) | {"D": distances(p.X), "epsilon": 0.1},
    reference=lambda y_svm, y_s3vm, y, D, epsilon: (
        s3vm_us(y_svm, y_s3vm, y, single_linkage(D), epsilon).labels
    ),
    judge=_judge_s3vm_us,
    # 0.28 * 25 is 7, but more in floating point. On this widening chain every t occurs once.
    rare_cases=[
        _all_disputed(23) | {"D": distances(np.c_[[0, 24, *range(1, 24)]] ** 2), "epsilon": 0.28}
    ],
)
