"""The table of methods. Each is one file that keeps the contract in ../contract.py."""

from . import blend, consensus, propagation, s3vm_c, s3vm_p, s3vm_us, s4vm, svm, tsvm

METHODS = {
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
