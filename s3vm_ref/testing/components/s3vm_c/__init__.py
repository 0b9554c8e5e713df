"""`s3vm-c`: Algorithm 1, from given clusters."""

from ....base.arrays import Mask
from ....selection import s3vm_c
from ...engine.cases import MANY_ROWS, Case
from ...engine.dropping import Droppable
from ..rule import keep_predicted_rows, rule_component
from .inputs import S3VM_C_KINDS, s3vm_c_on, tiny_s3vm_c
from .judge import judge_s3vm_c


def _keep_rows(case: Case, keep: Mask) -> Case | None:
    return keep_predicted_rows(case | {"clusters": case["clusters"][keep]}, keep)


COMPONENT = rule_component(
    "s3vm-c",
    ("clusters",),
    reference=lambda y_svm, y_s3vm, y, clusters: s3vm_c(y_svm, y_s3vm, y, clusters).labels,
    judge=judge_s3vm_c,
    tiny_case=tiny_s3vm_c,
    kinds=S3VM_C_KINDS,
    case_on=s3vm_c_on,
    most_rows=MANY_ROWS,
    rows=Droppable(lambda case: len(case["clusters"]), _keep_rows),
)
