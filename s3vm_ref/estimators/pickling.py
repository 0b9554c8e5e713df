"""An estimator pickles as a versioned state that names no inner class, so that those can move.

Format 2 is {"format": 2, "attributes": ...}. Among the attributes, a record of ours is
{"record": its name in RECORDS, "fields": ...}. Format 1 was the attributes themselves.
"""

from dataclasses import fields
from typing import Any

from sklearn.base import BaseEstimator

from ..blend.guard import Weighing
from ..migrations import NoRegression, OldColumn, upgrade_estimator
from ..model.prediction import Model
from ..model.score_regression import ScoreRegression
from ..pipeline.kernel import Function, Gaussian, Linear, Polynomial, Precomputed
from ..pipeline.result import Guarding, Transduction
from ..selection.by_clusters import ClusterChoice
from ..selection.by_consensus import ConsensusChoice
from ..selection.by_hierarchy import HierarchyChoice
from ..selection.by_propagation import PropagationChoice
from ..selection.by_worst_case import WorstCaseChoice
from ..selection.choice import Choice
from ..structure.propagation import Propagation
from ..tables.features.column import Column
from ..tables.features.columns import Columns

FORMAT = 2
# The names are part of the format, and stay when a class is renamed.
RECORDS: dict[str, type] = {
    "model": Model,
    "transduction": Transduction,
    "guarding": Guarding,
    "choice": Choice,
    "s3vm-c": ClusterChoice,
    "s3vm-p": PropagationChoice,
    "s3vm-us": HierarchyChoice,
    "s4vm": WorstCaseChoice,
    "consensus": ConsensusChoice,
    "propagation": Propagation,
    "blend": Weighing,
    "score regression": ScoreRegression,
    "no regression": NoRegression,
    "linear": Linear,
    "gaussian": Gaussian,
    "polynomial": Polynomial,
    "precomputed": Precomputed,
    "function": Function,
    "columns": Columns,
    "column": Column,
    "old column": OldColumn,
}
_NAMES = {kind: name for name, kind in RECORDS.items()}


class StoredEstimator(BaseEstimator):  # type: ignore[misc]
    def __getstate__(self) -> dict[str, Any]:
        return {"format": FORMAT, "attributes": _plain(super().__getstate__())}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "format" not in state:
            attributes = upgrade_estimator(getattr(self, "_method", None), state)
        elif state["format"] == FORMAT:
            attributes = _with_records(state["attributes"])
        else:
            raise ValueError(f"this estimator has format {state['format']}: upgrade s3vm-ref")
        super().__setstate__(attributes)


def _plain(value: Any) -> Any:
    """The value with each record in it turned into a dict. `_with_records` undoes that."""
    if type(value) in _NAMES:
        values = {field.name: getattr(value, field.name) for field in fields(value)}
        return {"record": _NAMES[type(value)], "fields": _plain(values)}
    if type(value) is dict:
        return {key: _plain(part) for key, part in value.items()}
    return tuple(map(_plain, value)) if type(value) is tuple else value


def _with_records(value: Any) -> Any:
    if type(value) is dict:
        parts = {key: _with_records(part) for key, part in value.items()}
        is_record = parts.keys() == {"record", "fields"} and isinstance(parts["record"], str)
        return RECORDS[parts["record"]](**parts["fields"]) if is_record else parts
    return tuple(map(_with_records, value)) if type(value) is tuple else value
