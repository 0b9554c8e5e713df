"""`linkage`: the dendrogram of single linkage."""

from ....structure import single_linkage
from ...engine.component import Component
from .inputs import linkage_cases, linkage_on, tree_kinds
from .judge import judge_linkage

COMPONENT = Component(
    "linkage",
    inputs=("D",),
    outputs=("Z",),
    shapes=lambda m, **_: {"Z": (m - 1, 4)},
    reference=lambda D: single_linkage(D).to_scipy(),
    judge=judge_linkage,
    non_trivial="the heights differed",
    cases=linkage_cases,
    kinds=tree_kinds(linkage_on),
    case_on=linkage_on,
)
