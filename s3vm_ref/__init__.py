"""Safe semi-supervised SVMs, written to be read. `transduce` is the way in."""

from .advice.estimate import Estimate, estimate_accuracy
from .advice.suggestions import suggest
from .base.validation import ConvergenceWarning, DoubtWarning
from .model.induction import Induction, induce
from .model.prediction import Model, Prediction
from .model.saving import save_model
from .moved import keep_old_paths
from .pipeline import Transduction, transduce
from .tables.columns import Columns
from .tables.saved_models import load_model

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

keep_old_paths()
