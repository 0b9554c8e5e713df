"""Safe semi-supervised SVMs, written to be read. `transduce` is the way in."""

from .pipeline import Transduction, transduce
from .validation import ConvergenceWarning

__all__ = ["ConvergenceWarning", "Transduction", "transduce"]
