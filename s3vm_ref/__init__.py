"""Safe semi-supervised SVMs, written to be read. `transduce` is the way in."""

from .advice.audit import AuditPlan, Verdict, plan_audit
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
    "AuditPlan",
    "Columns",
    "ConvergenceWarning",
    "DoubtWarning",
    "Estimate",
    "Induction",
    "Model",
    "Prediction",
    "Transduction",
    "Verdict",
    "estimate_accuracy",
    "induce",
    "load_model",
    "plan_audit",
    "save_model",
    "suggest",
    "transduce",
]

keep_old_paths()
