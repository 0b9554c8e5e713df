"""From rows to labels: validate once, measure the geometry, and run a method."""

from .limits import check_size
from .methods import METHODS
from .own_rules import guarded
from .result import Transduction
from .settings import Settings
from .transduction import transduce, transduce_each

__all__ = [
    "METHODS",
    "Settings",
    "Transduction",
    "check_size",
    "guarded",
    "transduce",
    "transduce_each",
]
