"""Check another implementation against this one. Needs the [check] extra.

`check_method` takes a whole method, and each other `check_*` one part, as in
`check_dual(candidate, **options)`. They return a Report or raise a CheckFailure. docs/checking.md
has the options, and each candidate's arguments.
"""

from collections.abc import Callable
from typing import Any

from . import properties, strategies
from .components import COMPONENTS as COMPONENTS
from .engine.invariants import Invariant
from .engine.outcomes import CheckFailure, Report
from .engine.precision import FLOAT32
from .engine.search import Check as Check
from .exact import exact_s3vm
from .losses.loss import Loss
from .losses.paper_rules import PaperRule
from .losses.search import LossSearch, cluster_assumption, find_loss, search_for_loss
from .seeded import seeded_cases, seeded_problems

__all__ = [
    "FLOAT32",
    "CheckFailure",
    "Invariant",
    "Loss",
    "LossSearch",
    "PaperRule",
    "Report",
    "check_dual",
    "check_kmeans",
    "check_linkage",
    "check_method",
    "check_paths",
    "check_propagation",
    "check_s3vm_c",
    "check_s3vm_p",
    "check_s3vm_us",
    "check_tsvm",
    "cluster_assumption",
    "exact_s3vm",
    "find_loss",
    "properties",
    "search_for_loss",
    "seeded_cases",
    "seeded_problems",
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


def check_method(candidate: Callable[..., Any], method: str = "s3vm-us", **options: Any) -> Report:
    """Check a whole "svm", "tsvm", "s3vm-c", "s3vm-p" or "s3vm-us", from rows to labels.

    `candidate(X_labeled, y, X_unlabeled, kernel, width, C)` returns -1 or +1 for each unlabeled
    row. To be told which stage is wrong, it may return a dict of those `labels` and any of `y_svm`,
    `assigned`, `y_s3vm`, `clusters`, `h` and `t`. The options are those of the other checks.
    """
    __tracebackhide__ = True  # for pytest
    component = COMPONENTS["method"].choosing(method)
    return Check(component)(candidate, **{"cases": component.tiny_cases, **options})
