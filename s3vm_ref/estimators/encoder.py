"""`Columns` as a step of a scikit-learn Pipeline."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from ..base.arrays import Array, Floats, is_sparse
from ..base.validation import unmasked
from ..tables.features.columns import Columns, as_mapping
from .pickling import StoredEstimator


class TableEncoder(TransformerMixin, StoredEstimator):  # type: ignore[misc]
    """Turns a table into features as `label` does: numbers, categories and scaling.

    The columns of a DataFrame or a dict are found by name, and those of an array by position.
    `scale` is "minmax", "standard", "none", or None for the default. With `allow_unseen`, a
    category that `fit` did not see counts as missing, and is not refused. `keep` and `exact_text`
    are those of `Columns.learn`.
    After `fit`, `columns_` is the `Columns` that `save_model` takes.
    """

    def __init__(
        self,
        scale: str | None = None,
        allow_unseen: bool = False,
        keep: Collection[str] = (),
        exact_text: bool = False,
    ) -> None:
        self.scale = scale
        self.allow_unseen = allow_unseen
        self.keep = keep
        self.exact_text = exact_text

    def fit(self, X: Any, y: Any = None) -> "TableEncoder":
        X = as_mapping(X)
        if _has_names(X):
            self.feature_names_in_ = np.array([str(name) for name in X], dtype=object)
            self.n_features_in_ = len(self.feature_names_in_)
        else:
            X = self._by_position(X, fitting=True)
        self.columns_ = Columns.learn(X, self.scale, keep=self.keep, exact_text=self.exact_text)
        return self

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        columns = replace(self.columns_, allow_unseen=self.allow_unseen)
        table = as_mapping(X)
        if not (_has_names(table) and hasattr(self, "feature_names_in_")):
            table = self._by_position(X, fitting=False)
        return columns.encode(table)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """A column's name for its numbers, and a name such as "colour=red" for a category."""
        check_is_fitted(self)
        given = self._input_names() if input_features is None else list(input_features)
        if len(given) != self.n_features_in_:
            raise ValueError(f"input_features should have length equal to {self.n_features_in_}")
        if hasattr(self, "feature_names_in_") and given != self._input_names():
            raise ValueError("input_features is not equal to feature_names_in_")
        new_names = dict(zip(self._input_names(), given))
        renamed = (replace(c, name=str(new_names[c.name])) for c in self.columns_.columns)
        return np.array([name for c in renamed for name in c.feature_names], dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _by_position(self, X: Any, *, fitting: bool) -> dict[str, Array]:
        rows = validate_data(self, unmasked(X), reset=fitting, dtype=None, ensure_all_finite=False)
        return dict(zip(self._input_names(), rows.T))

    def _input_names(self) -> list[str]:
        if hasattr(self, "feature_names_in_"):
            return list(self.feature_names_in_)
        return [f"x{j}" for j in range(self.n_features_in_)]


def _has_names(X: Any) -> bool:
    return hasattr(X, "keys") and not is_sparse(X)  # A sparse matrix may be a dict too.
