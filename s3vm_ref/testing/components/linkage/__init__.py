"""`linkage`: the dendrogram of single linkage."""

from ....structure import single_linkage
from ...engine.component import Component
from .inputs import linkage_on, tiny_linkage, tree_kinds
from .judge import judge_linkage

COMPONENT = Component(
    "linkage",
    inputs=("D",),
    outputs=("Z",),
    shapes=lambda m, **_: {"Z": (m - 1, 4)},
    reference=lambda D: single_linkage(D).to_scipy(),
    judge=judge_linkage,
    non_trivial="the heights differed",
    tiny_case=tiny_linkage,
    kinds=tree_kinds(linkage_on),
    case_on=linkage_on,
)
