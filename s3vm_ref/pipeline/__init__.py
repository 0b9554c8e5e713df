"""From rows to labels: validate once, measure the geometry, and run a method."""

from .methods import METHODS
from .result import Transduction
from .settings import Settings
from .transduction import check_size, compare, transduce

__all__ = ["METHODS", "Settings", "Transduction", "check_size", "compare", "transduce"]
