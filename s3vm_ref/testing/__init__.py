"""Check another implementation against this one. Needs the [check] extra.

Each `check_*` is called as `check_dual(candidate, **options)`, and returns a Report or raises a
CheckFailure. docs/checking.md has the options, and each candidate's arguments.
"""

from . import strategies
from .exact import exact_s3vm
from .invariants import Invariant
from .judges.accuracy import FLOAT32
from .machines import DUAL, TSVM
from .outcomes import CheckFailure, Report
from .rules import S3VM_C, S3VM_P, S3VM_US
from .search import Check
from .structures import KMEANS, LINKAGE, PATHS, PROPAGATION

__all__ = [
    "FLOAT32",
    "CheckFailure",
    "Invariant",
    "Report",
    "check_dual",
    "check_kmeans",
    "check_linkage",
    "check_paths",
    "check_propagation",
    "check_s3vm_c",
    "check_s3vm_p",
    "check_s3vm_us",
    "check_tsvm",
    "exact_s3vm",
    "strategies",
]

COMPONENTS = {
    component.name: component
    for component in (DUAL, TSVM, KMEANS, LINKAGE, PATHS, PROPAGATION, S3VM_C, S3VM_P, S3VM_US)
}

check_dual = Check(DUAL)
check_tsvm = Check(TSVM)
check_kmeans = Check(KMEANS)
check_linkage = Check(LINKAGE)
check_paths = Check(PATHS)
check_propagation = Check(PROPAGATION)
check_s3vm_c = Check(S3VM_C)
check_s3vm_p = Check(S3VM_P)
check_s3vm_us = Check(S3VM_US)
