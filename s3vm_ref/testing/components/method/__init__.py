"""`method`: one of the paper's five methods, whole, from rows to labels."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ....base.arrays import Array, Floats, Ints, Mask
from ....base.validation import check_choice
from ....kernels import distances, gaussian_kernel, linear_kernel
from ....selection import s3vm_c, s3vm_p, s3vm_us
from ....structure import kmeans, propagate, single_linkage
from ....svm import solve_smo, train_svm, train_tsvm
from ...engine.cases import Case
from ...engine.component import Component
from ...engine.dropping import Droppable, keep_columns, keep_rows
from ..dual.judge import SCORE_TOLERANCE
from .arguments import is_fair, joined, parted
from .guards import CLUSTERS, EPSILON, ETA, default_graph
from .inputs import (
    TINY_CASES,
    method_kinds,
    method_on,
    proven_cases,
    tiny_method,
)
from .judge import judge_method

INTERMEDIATES = {
    "svm": (),
    "tsvm": ("y_svm", "assigned"),
    "s3vm-c": ("y_svm", "assigned", "y_s3vm", "clusters"),
    "s3vm-p": ("y_svm", "assigned", "y_s3vm", "h"),
    "s3vm-us": ("y_svm", "assigned", "y_s3vm", "t"),
}
WITHOUT_CLUSTERS = {"clusters": f"k-means, and the rule on more than {CLUSTERS} rows"}


def _reference(
    method: str,
    X_labeled: Floats,
    y: Ints,
    X_unlabeled: Floats,
    kernel: str,
    width: float,
    C: float,
) -> dict[str, Array]:
    """The library's parts, joined as the textbook joins them, with all that they pass on."""
    check_choice("kernel", kernel, ("linear", "gaussian"))
    X = np.vstack([X_labeled, X_unlabeled])
    D = distances(X)
    K = linear_kernel(X - X.mean(axis=0)) if kernel == "linear" else gaussian_kernel(D, width)
    y_svm = train_svm(K, y, C, solver=solve_smo).labels
    if method == "svm":
        return {"labels": y_svm}
    tsvm = train_tsvm(K, y, C)
    y_s3vm, stages = tsvm.labels, {"y_svm": y_svm, "assigned": tsvm.assigned}
    if method == "tsvm":
        return {"labels": y_s3vm, **stages}
    stages["y_s3vm"] = y_s3vm
    if method == "s3vm-c":
        clusters = kmeans(X, CLUSTERS).clusters
        return {"labels": s3vm_c(y_svm, y_s3vm, y, clusters).labels, **stages, "clusters": clusters}
    if method == "s3vm-p":
        by_graph = s3vm_p(y_svm, y_s3vm, propagate(default_graph(D), y), ETA)
        return {"labels": by_graph.labels, **stages, "h": by_graph.h}
    by_tree = s3vm_us(y_svm, y_s3vm, y, single_linkage(D), EPSILON)
    return {"labels": by_tree.labels, **stages, "t": by_tree.t}


def _shapes(m: int, y: Ints, **_: Any) -> dict[str, tuple[int, ...]]:
    of_unlabeled_rows = ("labels", "y_svm", "assigned", "y_s3vm", "h", "t")
    return dict.fromkeys(of_unlabeled_rows, (m - len(y),)) | {"clusters": (m,)}


def _keeping(
    method: str, cut: Callable[[Case, Mask], Case | None], case: Case, keep: Mask
) -> Case | None:
    """The rows or columns that `cut` keeps, or None if a right program might fail on them."""
    part = cut(joined(case), keep)
    return parted(part) if part is not None and is_fair(method, part) else None


def _variant(method: str) -> Component:
    return Component(
        "method",
        variant=method,
        inputs=("X_labeled", "y", "X_unlabeled", "kernel", "width", "C"),
        by_name=("kernel", "width", "C"),
        may_be_sparse=("X_labeled", "X_unlabeled"),
        outputs=("labels",),
        intermediates=INTERMEDIATES[method],
        unjudged_without=WITHOUT_CLUSTERS if method == "s3vm-c" else {},
        shapes=_shapes,
        reference=partial(_reference, method),
        judge=partial(judge_method, method),
        non_trivial="both labels were given" if method == "svm" else "a label was not the SVM's",
        tiny_case=partial(tiny_method, method),
        tiny_cases=TINY_CASES,
        rare_cases=proven_cases(method),
        kinds=method_kinds(method),
        case_on=partial(method_on, method),
        most_rows=1300,
        tolerance=SCORE_TOLERANCE,
        rows=Droppable(
            lambda case: len(case["y"]) + len(case["X_unlabeled"]),
            partial(_keeping, method, keep_rows),
        ),
        other_droppables=[
            Droppable(
                lambda case: case["X_labeled"].shape[1], partial(_keeping, method, keep_columns)
            )
        ],
    )


COMPONENT = replace(_variant("s3vm-us"), variants={name: _variant(name) for name in INTERMEDIATES})
