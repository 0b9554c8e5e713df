"""Safe semi-supervised SVMs, written to be read. `transduce` is the way in."""

from .advice.audit import AuditPlan, Verdict, plan_audit
from .advice.estimate import Estimate, estimate_accuracy
from .advice.suggestions import suggest
from .base.validation import ConvergenceWarning, DoubtWarning
from .loading import load_model
from .migrations import open_old_pickles
from .model.induction import Induction, induce
from .model.prediction import Model, Prediction
from .model.saving import save_model
from .pipeline import Transduction, guarded, transduce
from .tables.features.columns import Columns
from .tracing.recording import Trace, trace

__all__ = [
    "AuditPlan",
    "Columns",
    "ConvergenceWarning",
    "DoubtWarning",
    "Estimate",
    "Induction",
    "Model",
    "Prediction",
    "Trace",
    "Transduction",
    "Verdict",
    "estimate_accuracy",
    "guarded",
    "induce",
    "load_model",
    "plan_audit",
    "save_model",
    "suggest",
    "trace",
    "transduce",
]

open_old_pickles()
