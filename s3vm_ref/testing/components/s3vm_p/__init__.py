"""`s3vm-p`: Algorithm 2, from a given graph."""

from dataclasses import replace

from ....base.arrays import Floats, Ints, Mask
from ....selection import s3vm_p
from ....structure import propagate
from ...engine.cases import Case
from ...engine.dropping import ROWS
from ..propagation import GRAPH_COLUMNS
from ..propagation.inputs import if_no_weaker
from ..rule import keep_predicted_rows, rule_component
from .inputs import EXACT_QUOTA, S3VM_P_KINDS, s3vm_p_on, tiny_s3vm_p
from .judge import judge_s3vm_p


def _reference(y_svm: Ints, y_s3vm: Ints, y: Ints, W: Floats, eta: float) -> Ints:
    return s3vm_p(y_svm, y_s3vm, propagate(W, y), eta).labels


def _keep_rows(case: Case, keep: Mask) -> Case | None:
    return if_no_weaker(keep_predicted_rows(case, keep), case)


COMPONENT = rule_component(
    "s3vm-p",
    ("W", "eta"),
    reference=_reference,
    judge=judge_s3vm_p,
    tiny_case=tiny_s3vm_p,
    kinds=S3VM_P_KINDS,
    case_on=s3vm_p_on,
    rare_cases=[EXACT_QUOTA],
    possible_claims=("direct",),
    rows=replace(ROWS, keeping=_keep_rows),
    other_droppables=[GRAPH_COLUMNS],
)
