"""What the components of the three selection rules share."""

from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import strategies as st

from ...base.arrays import Mask
from ..engine.cases import Case
from ..engine.component import Component
from ..engine.dropping import ROWS, keep_rows
from ..strategies import DrawnProblem, predictions


def rule_component(name: str, structure: tuple[str, ...], **parts: Any) -> Component:
    """A rule takes two machines' labels, the given labels and its `structure`."""
    usual: dict[str, Any] = {
        "inputs": ("y_svm", "y_s3vm", "y", *structure),
        "outputs": ("labels",),
        "shapes": lambda y_svm, **_: {"labels": y_svm.shape},
        "non_trivial": "a disputed row was selected",
        "integers": ("y_svm", "y_s3vm", "y", "clusters"),
        "rows": replace(ROWS, keeping=keep_predicted_rows),
    }
    return Component(name, **usual | parts)


def keep_predicted_rows(case: Case, keep: Mask) -> Case | None:
    unlabeled = keep[len(case["y"]) :]
    return keep_rows(case | {name: case[name][unlabeled] for name in ("y_svm", "y_s3vm")}, keep)


def drawn_labels(draw: st.DrawFn, problem: DrawnProblem) -> Case:
    y_svm, y_s3vm = draw(predictions(problem.u))
    return {"y_svm": y_svm, "y_s3vm": y_s3vm, "y": problem.y}


def all_disputed(u: int) -> Case:
    return {"y_svm": np.full(u, -1), "y_s3vm": np.full(u, 1), "y": np.array([1, -1])}
