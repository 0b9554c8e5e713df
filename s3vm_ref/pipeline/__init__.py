"""From rows to labels: validate once, measure the geometry, and run a method."""

from .limits import check_size, row_limit
from .memory import Size
from .methods import METHODS
from .result import Guarding, Transduction
from .settings import Settings
from .transduction import compare, size_of, transduce

__all__ = [
    "METHODS",
    "Guarding",
    "Settings",
    "Size",
    "Transduction",
    "check_size",
    "compare",
    "row_limit",
    "size_of",
    "transduce",
]
