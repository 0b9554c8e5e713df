"""Safe semi-supervised SVMs, written to be read. `transduce` is the way in."""

from .accuracy import Estimate, estimate_accuracy
from .induction import Model, Prediction
from .pipeline import Transduction, transduce
from .sampling import Induction, induce
from .suggestions import suggest
from .validation import ConvergenceWarning, DoubtWarning

__all__ = [
    "ConvergenceWarning",
    "DoubtWarning",
    "Estimate",
    "Induction",
    "Model",
    "Prediction",
    "Transduction",
    "estimate_accuracy",
    "induce",
    "suggest",
    "transduce",
]
