"""`kmeans`: Lloyd's steps from given centres."""

from dataclasses import replace

import numpy as np

from ....base.arrays import Mask
from ....structure.lloyd import lloyd
from ...engine.cases import MANY_ROWS, Case
from ...engine.component import Component
from ...engine.dropping import COLUMNS, ROWS, Droppable, keep_columns, keep_rows
from .inputs import KMEANS_KINDS, kmeans_on, tiny_kmeans
from .judge import judge_kmeans


def _if_enough_rows(case: Case | None) -> Case | None:
    if case is None or len(np.unique(case["X"], axis=0)) < len(case["centres"]):
        return None
    return case


def _keep_rows(case: Case, keep: Mask) -> Case | None:
    return _if_enough_rows(keep_rows(case, keep))


def _keep_centres(case: Case, keep: Mask) -> Case:
    return case | {"centres": case["centres"][keep]}


def _keep_columns(case: Case, keep: Mask) -> Case | None:
    centres = case["centres"].compress(keep, axis=1)
    return _if_enough_rows(keep_columns(case, keep) | {"centres": centres})


COMPONENT = Component(
    "kmeans",
    inputs=("X", "centres"),
    outputs=("clusters",),
    shapes=lambda m, **_: {"clusters": (m,)},
    reference=lambda X, centres: lloyd(X, centres, 1000).clusters,
    judge=judge_kmeans,
    non_trivial="a row left its first cluster",
    tiny_case=tiny_kmeans,
    kinds=KMEANS_KINDS,
    case_on=kmeans_on,
    most_rows=MANY_ROWS,
    rows=replace(ROWS, keeping=_keep_rows),
    other_droppables=[
        Droppable(lambda case: len(case["centres"]), _keep_centres),
        replace(COLUMNS, keeping=_keep_columns),
    ],
)
