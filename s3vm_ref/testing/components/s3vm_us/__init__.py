"""`s3vm-us`: Algorithm 3, from given distances."""

from ....base.arrays import Floats, Ints
from ....selection import s3vm_us
from ....structure import single_linkage
from ..rule import rule_component
from .inputs import EXACT_THRESHOLD, S3VM_US_KINDS, s3vm_us_on, tiny_s3vm_us
from .judge import judge_s3vm_us


def _reference(y_svm: Ints, y_s3vm: Ints, y: Ints, D: Floats, epsilon: float) -> Ints:
    return s3vm_us(y_svm, y_s3vm, y, single_linkage(D), epsilon).labels


COMPONENT = rule_component(
    "s3vm-us",
    ("D", "epsilon"),
    reference=_reference,
    judge=judge_s3vm_us,
    tiny_case=tiny_s3vm_us,
    kinds=S3VM_US_KINDS,
    case_on=s3vm_us_on,
    rare_cases=[EXACT_THRESHOLD],
)
