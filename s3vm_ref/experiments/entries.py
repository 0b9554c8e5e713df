"""The methods that one experiment runs, from the ways in which a user can name them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..base.extras import require
from ..base.own_code import name_of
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
    is_built_in: bool  # A user's code may change between two runs, so its results are not stored.


def entries_for(
    methods: Sequence[Any], rules: Sequence[Any], proposals: Sequence[Any]
) -> dict[str, Entry]:
    """The columns, in their order and by their names."""
    if proposals and not rules:
        raise ValueError("proposals need rules to guard them. To run one alone, name it in methods")
    # First the SVM, and the others of METHODS in its order.
    entries = {name: _named(name) for name in METHODS if name == "svm" or name in methods}
    # Then the further methods, and each rule over each proposal.
    further = [_entry(given) for given in _distinct(methods) if given not in list(entries)]
    for proposal in map(_entry, _distinct(proposals or ["tsvm"])):
        further += [_over(rule, proposal) for rule in _distinct(rules)]

    # The journal and the paper's figures go by these names, so a user's code must not get one.
    our_names = [*BUILT_IN, *PEERS, *EPSILONS, *(e.method.name for e in further if e.is_built_in)]
    for entry in further:
        name = entry.method.name
        if not entry.is_built_in:
            name = _unused(name, taken=[*entries, *our_names])
        entries[name] = replace(entry, method=replace(entry.method, name=name))
    return entries


def _entry(given: Any) -> Entry:
    """The column for a name, a "MODULE:NAME", a method, an estimator or a function."""
    if isinstance(given, str) and ":" not in given:
        return _named(given)
    found = imported(given)
    if isinstance(found, Method) and found.name != Method.name:  # Its name is not the default.
        return Entry(found, is_built_in=False)
    if isinstance(found, Method):
        method = found
    elif is_estimator(found):
        method = estimator_method(found)
    elif callable(found) and not isinstance(found, type):
        method = function_method(found)
    else:
        raise ValueError(f"{given} is no function, method or instance of an estimator")
    return Entry(replace(method, name=name_of(given)), is_built_in=False)


def _named(name: str) -> Entry:
    """The column for one of METHODS or PEERS. A user may have added to METHODS."""
    check_choice("each method and proposal", name, [*METHODS, *PEERS, "MODULE:FUNCTION"])
    if name in METHODS:
        return Entry(as_method(name), is_built_in=METHODS[name] is BUILT_IN.get(name))
    require("sklearn", name)
    return Entry(replace(PEERS[name], name=name), is_built_in=True)


def _over(rule: Any, proposal: Entry) -> Entry:
    """The column in which this rule guards the proposal."""
    is_papers = isinstance(rule, str) and ":" not in rule
    if is_papers:
        check_choice("each rule", rule, [*RULES, "MODULE:FUNCTION"])
    is_built_in = is_papers and proposal.is_built_in
    if is_built_in and proposal.method.name == "tsvm":
        return _named(rule)  # That is the paper's method.
    return Entry(guarded(imported(rule), proposal.method), is_built_in)


def _distinct(items: Sequence[Any]) -> list[Any]:
    return [item for i, item in enumerate(items) if item not in items[:i]]


def _unused(name: str, taken: Sequence[str]) -> str:
    """Two functions or estimators may have one name. The second becomes "name (2)"."""
    unused, number = name, 1
    while unused in taken:
        number += 1
        unused = f"{name} ({number})"
    return unused
