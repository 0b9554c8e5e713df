"""Check another implementation against this one. Needs the [check] extra.

Each `check_*` is called as `check_dual(candidate, **options)`, and returns a Report or raises a
CheckFailure. docs/checking.md has the options, and each candidate's arguments.
"""

from . import strategies
from .components import COMPONENTS
from .engine.invariants import Invariant
from .engine.outcomes import CheckFailure, Report
from .engine.precision import FLOAT32
from .engine.search import Check
from .exact import exact_s3vm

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

check_dual = Check(COMPONENTS["dual"])
check_tsvm = Check(COMPONENTS["tsvm"])
check_kmeans = Check(COMPONENTS["kmeans"])
check_linkage = Check(COMPONENTS["linkage"])
check_paths = Check(COMPONENTS["paths"])
check_propagation = Check(COMPONENTS["propagation"])
check_s3vm_c = Check(COMPONENTS["s3vm-c"])
check_s3vm_p = Check(COMPONENTS["s3vm-p"])
check_s3vm_us = Check(COMPONENTS["s3vm-us"])
