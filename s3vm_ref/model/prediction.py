"""A finished transduction as a model for rows that it has not seen.

One rule serves large tables, saved models and the estimators. A row that took part keeps its label.
Any other gets that of an SVM which is trained on those labels, with the same kernel and C, or of
the plain SVM if the method changed none of its labels. After label propagation it takes the
weighted mean of its neighbours' scores instead.
"""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from ..base.arrays import Array, Floats, Ints, Mask, Rows, blocks, dense
from ..base.column_names import in_order
from ..base.progress import Progress, unreported
from ..base.quoting import listed
from ..base.validation import DoubtWarning, as_rows, warn, with_default_float_errors
from ..kernels import euclidean
from ..pipeline.kernel import Kernel
from ..pipeline.multiclass import class_scores
from ..pipeline.result import score_difference
from ..structure.walks import unit_rows
from .curve import TIE, plain_curve
from .duplicates import NO_DUPLICATE, Duplicates
from .ranges import Bounds

BLOCK = 2**21  # kernel values at a time, which is 16 MB


class Encoder(Protocol):
    """How a table becomes a model's rows. `Columns` is one."""

    @property
    def width(self) -> int:
        """The number of features."""

    def encode(self, table: Any, /) -> Rows:
        """The features of each row of the table."""

    def limits(self) -> Floats:
        """2 x width: for each feature, the values at which it holds a far number, or infinities."""

    def column_of(self, feature: int, /) -> str:
        """The name of the table's column from which this feature comes."""

    def to_json(self) -> dict[str, Any]:
        """All that is needed to make this encoder again."""


@dataclass(frozen=True)
class Prediction:
    """For each row its label, a score for each of the classes, and a confidence from 0 to 1."""

    classes: Array
    labels: Array
    scores: Floats
    confidence: Floats


@dataclass(frozen=True)
class SVMs:
    """An SVM for each two-class problem, all on the same training rows."""

    kernel: Kernel
    training: Rows
    weights: Floats  # training rows x problems: alpha_i y_i
    biases: Floats

    @cached_property
    def support(self) -> Ints:
        return np.flatnonzero(self.weights.any(axis=1))

    @with_default_float_errors
    def scores(self, X: Rows) -> Floats:
        """For each row of X and each class."""
        f = np.empty((X.shape[0], len(self.biases)))
        for rows in blocks(len(f), len(self.support), entries=BLOCK):
            K = self.kernel.between(X[rows], self.training, self.support)
            f[rows] = K @ self.weights[self.support] + self.biases
        return class_scores(list(f.T))


@dataclass(frozen=True)
class Model:
    """Labels new rows. `induce` makes one."""

    classes: Array
    X: Rows  # the m rows of the transduction
    F: Floats  # their scores
    confidence: Floats
    precedence: Ints  # the rows in the order in which one of several equal rows speaks for all
    kernel: Kernel
    # m x problems: the alpha_i y_i of each SVM. It has no columns if the neighbours decide.
    weights: Floats
    biases: Floats
    # 2 x n: differences of the best class over the second, and the confidence that each stands for
    curve: Floats = field(default_factory=plain_curve)
    columns: Encoder | None = None  # how a table becomes rows, for a loaded model
    names: tuple[str, ...] = ()  # of X's columns, if its rows came in a DataFrame
    method: str | None = None  # that gave the labels; None in a model from before this was kept
    version: str | None = None  # of the s3vm-ref that saved it, for a loaded model

    def predict(self, X: Rows, *, progress: Progress | None = None) -> Prediction:
        """Label a table that has the model's `columns`, or else rows scaled as its own were."""
        X = self.columns.encode(X) if self.columns else as_rows("X", in_order("X", X, self.names))
        if X.shape[1] != self.X.shape[1]:
            raise ValueError(f"X has {X.shape[1]} columns, but the model has {self.X.shape[1]}")
        return predict_rows(self, X, progress or unreported)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the fields alone. The rest is made again when it is needed."""
        return {part.name: getattr(self, part.name) for part in fields(self)}

    @cached_property
    def _duplicates(self) -> Duplicates:
        return Duplicates(self.X, self.precedence)

    @cached_property
    def _bounds(self) -> Bounds:
        bounds = Bounds.of(self.X)
        return bounds.inside(*self.columns.limits()) if self.columns else bounds

    @cached_property
    def _svms(self) -> SVMs:
        return SVMs(self.kernel, self.X, self.weights, self.biases)


def predict_rows(model: Model, X: Rows, progress: Progress) -> Prediction:
    """The work of `Model.predict`, on rows that are already encoded and checked."""
    rows, features = _far_cells(model, X)
    if len(rows):
        warn(_far_in_words(model, rows, features), DoubtWarning)
    return extend(model, X, progress)


@with_default_float_errors
def extend(model: Model, X: Rows, progress: Progress) -> Prediction:
    """Label new rows, a block at a time. Unlike `predict_rows`, it does not warn of far rows."""
    count = X.shape[0]
    scores, confidence = np.empty((count, len(model.classes))), np.empty(count)
    # However few the support rows, a block must stay small: `Duplicates` makes a copy of each row.
    kernel_columns = len(model._svms.support) if len(model.biases) else model.X.shape[0]
    for rows in blocks(count, max(kernel_columns, 500), entries=BLOCK):
        scores[rows], confidence[rows] = _predict_block(model, X[rows])
        progress(min(1, rows.stop / count))
    return Prediction(model.classes, model.classes[scores.argmax(axis=1)], scores, confidence)


def in_row_order(model: Model, order: Ints) -> Model:
    """The same model with its rows in this order, which a precomputed kernel's columns follow."""
    return replace(
        model,
        X=model.kernel.against(model.X[order], order),
        F=model.F[order],
        confidence=model.confidence[order],
        precedence=np.argsort(order)[model.precedence],  # argsort gives each row's new number.
        weights=model.weights[order],
    )


def _predict_block(model: Model, X: Rows) -> tuple[Floats, Floats]:
    """The scores and the confidence, by the rule at the top of this file."""
    scores = model._svms.scores(X) if len(model.biases) else _neighbours_scores(model, X)
    confidence = np.interp(score_difference(scores, scores.argmax(axis=1)), *model.curve)
    far, _ = _far_cells(model, X)
    confidence[far] = np.minimum(confidence[far], TIE)
    duplicates = model._duplicates.of(X)
    seen = duplicates != NO_DUPLICATE
    scores[seen], confidence[seen] = model.F[duplicates[seen]], model.confidence[duplicates[seen]]
    return scores, confidence


def has_seen(model: Model, X: Rows) -> Mask:
    """True for a row that equals one of the transduction's, and so keeps that one's scores."""
    return np.asarray(model._duplicates.of(X) != NO_DUPLICATE)


def _neighbours_scores(model: Model, X: Rows) -> Floats:
    """For each row of X, the mean of the model's scores F, weighted by nearness."""
    if model.kernel.rows_are_values:  # They are the weights of the caller's own graph.
        W = dense(X)
        # Without an edge, a row has all others for its neighbours.
        return np.asarray(unit_rows(np.where(W.any(axis=1, keepdims=True), W, 1)) @ model.F)
    # The Gaussian weights, each divided by that of the nearest row so that they cannot all vanish:
    # exp(-D^2) / exp(-nearest^2) = exp((nearest - D) (nearest + D))
    D = euclidean(X, model.X) / model.kernel.width
    nearest = D.min(axis=1, keepdims=True)
    W = np.exp((nearest - D) * (nearest + D))
    return np.asarray(W @ model.F / W.sum(axis=1, keepdims=True))


def _far_cells(model: Model, X: Rows) -> tuple[Ints, Ints]:
    if model.kernel.rows_are_values:  # There are no features to compare.
        return np.empty(0, int), np.empty(0, int)
    return model._bounds.far_cells(X)


def _far_in_words(model: Model, rows: Ints, features: Ints) -> str:
    """The warning about the cells that lie far out. Cell i is at rows[i] and features[i]."""

    def name(feature: int) -> str:
        if model.columns:
            return repr(model.columns.column_of(feature))
        return repr(model.names[feature]) if model.names else str(feature)

    columns, counts = np.unique(features, return_counts=True)
    named = listed((f"column {name(int(j))} in {n:,}" for j, n in zip(columns, counts)), most=5)
    count = len(np.unique(rows))
    return (
        f"{count:,} {'row lies' if count == 1 else 'rows lie'} far outside the values that the "
        f"model learned from ({named}). Such a row's label is a guess, with a "
        f"confidence of at most {TIE}: check the units, and any codes for a missing value"
    )
