"""The table of methods. Each is one file that keeps the contract in ../contract.py."""

from dataclasses import replace
from typing import Any, TypeAlias

from ..contract import Method
from ..guard import Rule
from . import blend, consensus, lapsvm, propagation, s3vm_c, s3vm_p, s3vm_us, s4vm, svm, tsvm

AnyMethod: TypeAlias = str | Method[Any]  # a name in METHODS, or the method itself

BUILT_IN: dict[str, Method[Any]] = {
    "svm": svm.METHOD,
    "tsvm": tsvm.METHOD,
    "s3vm-c": s3vm_c.METHOD,
    "s3vm-p": s3vm_p.METHOD,
    "s3vm-us": s3vm_us.METHOD,
    "propagation": propagation.METHOD,
    "s4vm": s4vm.METHOD,
    "consensus": consensus.METHOD,
    "blend": blend.METHOD,
    "lapsvm": lapsvm.METHOD,
}
METHODS = dict(BUILT_IN)  # A caller may add to these.

# The paper's rules, which can guard any method.
RULES: dict[str, Rule[Any]] = {
    "s3vm-c": s3vm_c.RULE,
    "s3vm-p": s3vm_p.RULE,
    "s3vm-us": s3vm_us.RULE,
}


def as_method(method: AnyMethod) -> Method[Any]:
    if isinstance(method, Method):
        return method
    return replace(METHODS[method], name=method)
