"""What the components of the three selection rules share."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from ...base.arrays import Ints, Mask
from ..engine.cases import Case, pick
from ..engine.component import Component
from ..engine.dropping import ROWS, keep_rows


def rule_component(name: str, structure: tuple[str, ...], **parts: Any) -> Component:
    """What the checker needs to test a selection rule: how to call it, on what, and its judge.

    Every rule takes the two machines' labels and the given labels. `structure` names its further
    arguments, such as "clusters" for S3VM-c. `parts` are the fields of `Component` that differ.
    """
    usual: dict[str, Any] = {
        "inputs": ("y_svm", "y_s3vm", "y", *structure),
        "outputs": ("labels",),
        "shapes": lambda y_svm, **_: {"labels": y_svm.shape},
        # The report counts such cases, since copying the SVM's labels passes all the others.
        "non_trivial": "a disputed row was selected",
        "integers": ("y_svm", "y_s3vm", "y", "clusters"),
        # When a failing input is shrunk, a row's two predictions are dropped with it.
        "rows": replace(ROWS, keeping=keep_predicted_rows),
    }
    return Component(name, **usual | parts)


def keep_predicted_rows(case: Case, keep: Mask) -> Case | None:
    unlabeled = keep[len(case["y"]) :]
    return keep_rows(case | {name: case[name][unlabeled] for name in ("y_svm", "y_s3vm")}, keep)


def tiny_labels(rng: Generator, m: int, y: Ints) -> Case:
    """The given labels, and both machines' for the other rows: half or nearly all are disputed."""
    y_svm = rng.choice([1, -1], m - len(y))
    disputed = rng.random(len(y_svm)) < pick(rng, 0.5, 0.9)
    return {"y_svm": y_svm, "y_s3vm": np.where(disputed, -y_svm, y_svm), "y": y}


def all_disputed(u: int) -> Case:
    return {"y_svm": np.full(u, -1), "y_s3vm": np.full(u, 1), "y": np.array([1, -1])}
