"""Safe semi-supervised SVMs, written to be read. `transduce` is the way in."""

from .induction import Model, Prediction
from .pipeline import Transduction, transduce
from .sampling import Induction, induce
from .validation import ConvergenceWarning, DoubtWarning

__all__ = [
    "ConvergenceWarning",
    "DoubtWarning",
    "Induction",
    "Model",
    "Prediction",
    "Transduction",
    "induce",
    "transduce",
]
