"""The methods that one experiment runs, from the ways in which a user can name them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from ..base.extras import require
from ..base.validation import check_choice
from ..pipeline import METHODS, guarded
from ..pipeline.contract import Method
from ..pipeline.methods import BUILT_IN, RULES, as_method
from ..pipeline.own_estimators import estimator_method, is_estimator
from .own_methods import function_method, imported
from .peers import PEERS
from .runs import EPSILONS


@dataclass(frozen=True)
class Entry:
    """One column of the tables."""

    method: Method[Any]
    is_ours: bool  # A user's code may change between two runs, so its accuracies are not stored.


def entries_for(
    methods: Sequence[Any], rules: Sequence[Any], proposals: Sequence[Any]
) -> dict[str, Entry]:
    """By name: the SVM, the others of METHODS, the rest, and each rule over each proposal."""
    listed = [name for name in METHODS if name == "svm" or name in methods]
    entries = [_entry(given) for given in _distinct(methods) if given not in listed]
    proposers = [_entry(given) for given in _distinct(proposals)]
    entries += [_over(rule, proposer) for proposer, rule in product(proposers, _distinct(rules))]

    by_name = {name: _named_entry(name) for name in listed}
    reserved = [*BUILT_IN, *PEERS, *EPSILONS, *(e.method.name for e in entries if e.is_ours)]
    for entry in entries:
        name = entry.method.name
        if not entry.is_ours:
            name = _unused(name, taken=[*by_name, *reserved])
        by_name[name] = replace(entry, method=replace(entry.method, name=name))
    return by_name


def _entry(given: Any) -> Entry:
    found = imported(given)
    if isinstance(found, Method):
        method = found
    elif is_estimator(found):
        method = estimator_method(found)
    elif callable(found) and not isinstance(found, type):
        method = function_method(found)
    elif found is not given:
        raise ValueError(f"{given} is no function, method or instance of an estimator")
    else:
        return _named_entry(given)
    return Entry(replace(method, name=given) if isinstance(given, str) else method, is_ours=False)


def _named_entry(name: str) -> Entry:
    check_choice("each method and proposal", name, [*METHODS, *PEERS, "MODULE:FUNCTION"])
    if name in METHODS:
        return Entry(as_method(name), is_ours=METHODS[name] is BUILT_IN.get(name))
    require("sklearn", name)
    return Entry(replace(PEERS[name], name=name), is_ours=True)


def _over(rule: Any, proposer: Entry) -> Entry:
    is_ours = proposer.is_ours and isinstance(rule, str) and rule in RULES
    if is_ours and proposer.method.name == "tsvm":
        return _named_entry(rule)  # That is the paper's method.
    return Entry(guarded(imported(rule), proposer.method), is_ours)


def _distinct(items: Sequence[Any]) -> list[Any]:
    return [item for i, item in enumerate(items) if item not in items[:i]]


def _unused(name: str, taken: Sequence[str]) -> str:
    """Two functions or estimators may have one name. The second becomes "name (2)"."""
    unused, number = name, 1
    while unused in taken:
        number += 1
        unused = f"{name} ({number})"
    return unused
