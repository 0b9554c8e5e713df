"""`propagation`: the harmonic solution on a graph."""

from dataclasses import replace

import numpy as np

from ....base.arrays import Mask, renumbered
from ....structure import propagate
from ...engine.cases import Case
from ...engine.component import Component
from ...engine.dropping import COLUMNS, ROWS, keep_columns, keep_rows
from .inputs import PROPAGATION_KINDS, if_no_weaker, propagation_on, tiny_propagation
from .judge import judge_propagation


def _keep_rows(case: Case, keep: Mask) -> Case | None:
    part = if_no_weaker(keep_rows(case, keep), case)
    return None if part is None else part | {"y": renumbered(part["y"])}


def _with_classes_from_0(case: Case) -> Case:
    classes = np.unique(case["y"])
    if not np.array_equal(classes, np.arange(len(classes))):
        raise ValueError(f"y must hold the classes 0 to c - 1, but it holds {classes}")
    return case


GRAPH_COLUMNS = replace(
    COLUMNS, keeping=lambda case, keep: if_no_weaker(keep_columns(case, keep), case)
)

COMPONENT = Component(
    "propagation",
    inputs=("W", "y"),
    outputs=("F",),
    shapes=lambda m, y, **_: {"F": (m - len(y), int(y.max()) + 1)},
    reference=lambda W, y: propagate(W, y).F,
    judge=judge_propagation,
    non_trivial="a row had mixed scores",
    tiny_case=tiny_propagation,
    kinds=PROPAGATION_KINDS,
    case_on=propagation_on,
    possible_claims=("direct",),
    rows=replace(ROWS, keeping=_keep_rows),
    other_droppables=[GRAPH_COLUMNS],
    complete_given=_with_classes_from_0,
)
