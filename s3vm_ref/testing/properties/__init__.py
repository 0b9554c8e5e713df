"""Properties that can be run on anybody's function. docs/properties.md says which ought to hold.

SYMMETRIES are for a method, `f(X_labeled, y, X_unlabeled)`. RULE_INVARIANTS are for a selection
rule, `f(y_svm, y_s3vm, y, X)`. Either returns labels, or a record that has them as `labels`.
"""

from .rule_invariants import RULE_INVARIANTS
from .running import Property, parametrize_with_properties
from .symmetries import SYMMETRIES
from .ties import assert_same_labels, tied_rows

__all__ = [
    "RULE_INVARIANTS",
    "SYMMETRIES",
    "Property",
    "assert_same_labels",
    "parametrize_with_properties",
    "tied_rows",
]
