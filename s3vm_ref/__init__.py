"""Safe semi-supervised SVMs, written to be read. `transduce` is the way in."""

from .accuracy import Estimate, estimate_accuracy
from .columns import Columns
from .induction import Model, Prediction
from .pipeline import Transduction, transduce
from .sampling import Induction, induce
from .saving import load_model, save_model
from .suggestions import suggest
from .validation import ConvergenceWarning, DoubtWarning

__all__ = [
    "Columns",
    "ConvergenceWarning",
    "DoubtWarning",
    "Estimate",
    "Induction",
    "Model",
    "Prediction",
    "Transduction",
    "estimate_accuracy",
    "induce",
    "load_model",
    "save_model",
    "suggest",
    "transduce",
]
