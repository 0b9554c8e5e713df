"""The table of methods. Each is one file that keeps the contract in ../contract.py."""

from typing import Any

from ..contract import Method
from . import blend, consensus, propagation, s3vm_c, s3vm_p, s3vm_us, s4vm, svm, tsvm

METHODS: dict[str, Method[Any]] = {
    "svm": svm.METHOD,
    "tsvm": tsvm.METHOD,
    "s3vm-c": s3vm_c.METHOD,
    "s3vm-p": s3vm_p.METHOD,
    "s3vm-us": s3vm_us.METHOD,
    "propagation": propagation.METHOD,
    "s4vm": s4vm.METHOD,
    "consensus": consensus.METHOD,
    "blend": blend.METHOD,
}
