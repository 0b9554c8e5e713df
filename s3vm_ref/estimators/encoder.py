"""`Columns` as a step of a scikit-learn Pipeline."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from ..base.arrays import Array, Floats, is_sparse
from ..tables.columns import Columns


class TableEncoder(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns a table into features as `label` does: numbers, categories, gaps and scaling.

    The columns of a DataFrame or a dict are found by name, and those of an array by position.
    `scale` is "minmax", "standard", "none", or None for the default. With `allow_unseen`, a
    category that `fit` did not see counts as missing, and is not refused.
    After `fit`, `columns_` is the `Columns` that `save_model` takes.
    """

    def __init__(self, scale: str | None = None, allow_unseen: bool = False) -> None:
        self.scale = scale
        self.allow_unseen = allow_unseen

    def fit(self, X: Any, y: Any = None) -> "TableEncoder":
        if _has_names(X):
            self.feature_names_in_ = np.array([str(name) for name in X], dtype=object)
            self.n_features_in_ = len(self.feature_names_in_)
        self.columns_ = Columns.learn(self._table(X, fitting=True), self.scale)
        return self

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        columns = replace(self.columns_, allow_unseen=self.allow_unseen)
        return columns.encode(self._table(X, fitting=False))

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """A column's name for its numbers, and a name such as "colour=red" for a category."""
        check_is_fitted(self)
        given = self._input_names() if input_features is None else list(input_features)
        if len(given) != self.n_features_in_:
            raise ValueError(f"input_features must have {self.n_features_in_} names")
        new_names = dict(zip(self._input_names(), given))
        renamed = (replace(c, name=str(new_names[c.name])) for c in self.columns_.columns)
        return np.array([name for c in renamed for name in c.feature_names], dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _table(self, X: Any, *, fitting: bool) -> Any:
        if _has_names(X):
            return X
        rows = validate_data(self, X, reset=fitting, dtype=None, ensure_all_finite=False)
        return dict(zip(self._input_names(), rows.T))

    def _input_names(self) -> list[str]:
        return list(
            getattr(self, "feature_names_in_", (f"x{j}" for j in range(self.n_features_in_)))
        )


def _has_names(X: Any) -> bool:
    return hasattr(X, "keys") and not is_sparse(X)  # A sparse matrix may be a dict too.
