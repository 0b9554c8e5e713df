"""Open a saved model, with the columns that turn a table into its rows."""

import os
from dataclasses import replace
from typing import Any

from .base.validation import check_choice
from .migrations import OldColumn
from .model.prediction import Model
from .model.saving import read_model
from .tables.features.column import Column
from .tables.features.columns import Columns
from .tables.features.sparse_columns import SparseColumns


def load_model(path: str | os.PathLike[str], *, allow_unseen: bool = False) -> Model:
    """The model that `save_model` or `s3vm-ref label --save` wrote.

    With `allow_unseen`, a category that the model has not seen counts as missing, with a warning.
    """
    model = read_model(path, columns_from_json)
    if allow_unseen and isinstance(model.columns, Columns):
        return replace(model, columns=replace(model.columns, allow_unseen=True))
    return model


def columns_from_json(record: Any) -> Columns | SparseColumns:
    """The inverse of `to_json`. Anything else raises a ValueError."""
    try:
        check_choice("kind", record["kind"], ("table", "sparse"))
        if record["kind"] == "sparse":
            return SparseColumns(
                *map(_with_tuples, (record["indices"], record["spread"], record.get("codes", [])))
            )
        columns = Columns(tuple(map(_column, record["columns"])))
        if len(set(columns.names)) < len(columns.names):
            raise ValueError("two columns have the same name")
        return columns
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise ValueError(f"the record of the columns is damaged: {error}") from None


def _column(record: dict[str, Any]) -> Column:
    """A column of today's format always has `narrowing`, and never a `version`."""
    is_old = "narrowing" not in record or "version" in record
    kind = OldColumn if is_old else Column
    return kind(**{name: _with_tuples(value) for name, value in record.items()})


def _with_tuples(value: Any) -> Any:
    return tuple(map(_with_tuples, value)) if isinstance(value, list) else value
