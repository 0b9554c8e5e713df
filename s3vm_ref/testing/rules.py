"""The checks `s3vm-c`, `s3vm-p` and `s3vm-us`: their tiny cases and their references."""

from typing import Any

import numpy as np
from hypothesis import strategies as st

from ..base.distances import distances
from ..selection import s3vm_c, s3vm_p, s3vm_us
from ..structure import propagate, single_linkage
from .component import Component
from .judges.accuracy import Accuracy
from .judges.rules import judge_s3vm_c, judge_s3vm_p, judge_s3vm_us, t_range
from .seeded.clusters import S3VM_C_KINDS, s3vm_c_on
from .seeded.graphs import S3VM_P_KINDS, s3vm_p_on
from .seeded.kind import MANY_ROWS, Case
from .seeded.trees import S3VM_US_KINDS, s3vm_us_on
from .strategies import Problem, predictions, problems, shares
from .structures import drawn_graph


def _drawn_labels(draw: st.DrawFn, problem: Problem) -> Case:
    y_svm, y_s3vm = draw(predictions(problem.u))
    return {"y_svm": y_svm, "y_s3vm": y_s3vm, "y": problem.y}


def _all_disputed(u: int) -> Case:
    return {"y_svm": np.full(u, -1), "y_s3vm": np.full(u, 1), "y": np.array([1, -1])}


@st.composite
def s3vm_c_cases(draw: st.DrawFn, extreme_scales: bool = False) -> Case:
    problem = draw(problems())
    m, cluster = len(problem.X), st.integers(0, draw(st.integers(0, 3)))
    clusters = draw(st.lists(cluster, min_size=m, max_size=m))
    case = _drawn_labels(draw, problem)
    # A cluster is taken only if the S3VM leans further the SVM's way, which chance seldom has.
    if draw(st.booleans()):
        lean = 1 if case["y_svm"].sum() + problem.y.sum() > 0 else -1
        case["y_s3vm"] = np.full(problem.u, lean)
    return case | {"clusters": np.unique(clusters, return_inverse=True)[1]}


@st.composite
def s3vm_p_cases(draw: st.DrawFn, extreme_scales: bool = False, rows: bool = False) -> Case:
    problem = draw(problems(extreme_scales=extreme_scales))
    graph = drawn_graph(draw, problem.X, rows)
    eta = draw(shares(problem.u) | st.sampled_from([0.5, 0.8, 1.0]))
    return _drawn_labels(draw, problem) | graph | {"eta": eta}


@st.composite
def s3vm_us_cases(draw: st.DrawFn, extreme_scales: bool = False, rows: bool = False) -> Case:
    problem = draw(problems(extreme_scales=extreme_scales))
    D = distances(problem.X)
    # Prefer a value that puts some row exactly on the threshold, then one that some row passes.
    sizes = set(abs(t_range(problem.y, D, Accuracy(0))[1]).tolist())
    drawn = draw(st.lists(shares(len(D)), min_size=4, max_size=4))
    epsilon = max(drawn, key=lambda e: (e * len(D) in sizes - {0}, e * len(D) <= max(sizes)))
    geometry = {"X": problem.X} if rows else {"D": D}
    return _drawn_labels(draw, problem) | geometry | {"epsilon": epsilon}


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
    reference=lambda y_svm, y_s3vm, y, clusters: s3vm_c(y_svm, y_s3vm, y, clusters).labels,
    judge=judge_s3vm_c,
    cases=s3vm_c_cases,
    kinds=S3VM_C_KINDS,
    case_on=s3vm_c_on,
    most_rows=MANY_ROWS,
)
S3VM_P = _rule(
    "s3vm-p",
    ("W", "eta"),
    reference=lambda y_svm, y_s3vm, y, W, eta: s3vm_p(y_svm, y_s3vm, propagate(W, y), eta).labels,
    judge=judge_s3vm_p,
    cases=s3vm_p_cases,
    kinds=S3VM_P_KINDS,
    case_on=s3vm_p_on,
    # 0.58 * 50 is 29, but less in floating point. Every unlabeled row is nearer the positive one.
    rare_cases=[
        _all_disputed(50) | {"X": np.c_[[0, 2, *np.arange(50) / 100]], "width": 1.0, "eta": 0.58}
    ],
)
S3VM_US = _rule(
    "s3vm-us",
    ("D", "epsilon"),
    reference=lambda y_svm, y_s3vm, y, D, epsilon: (
        s3vm_us(y_svm, y_s3vm, y, single_linkage(D), epsilon).labels
    ),
    judge=judge_s3vm_us,
    cases=s3vm_us_cases,
    kinds=S3VM_US_KINDS,
    case_on=s3vm_us_on,
    # 0.28 * 25 is 7, but more in floating point. On this widening chain every t occurs once.
    rare_cases=[_all_disputed(23) | {"X": np.c_[[0.0, 24, *range(1, 24)]] ** 2, "epsilon": 0.28}],
)
