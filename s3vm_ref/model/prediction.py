"""A finished transduction as a model for rows that it has not seen.

One rule serves large tables, saved models and the estimators. A row that took part keeps its label.
Any other gets that of an SVM which is trained on those labels, with the same kernel and C. After
label propagation it takes the weighted mean of its neighbours' scores instead.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, Protocol

import numpy as np

from ..base.arrays import Array, Floats, Ints, Rows, blocks, dense, is_sparse
from ..base.distances import euclidean
from ..base.progress import Progress, unreported
from ..base.validation import DoubtWarning, any_error_state, as_rows, in_order, warn
from ..pipeline.doubts import KERNEL_ADVICE
from ..pipeline.geometry import Geometry
from ..pipeline.kernel import KERNELS, Gaussian, Given, Kernel
from ..pipeline.multiclass import against_rest, class_scores, positive_classes
from ..pipeline.result import Transduction, confidence_of, lead
from ..svm.smo import smo


class Encoder(Protocol):
    """How a table becomes a model's rows. `Columns` is one."""

    @property
    def width(self) -> int:
        """The number of features."""

    def encode(self, table: Any, /) -> Rows:
        """The features of each row of the table."""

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
class Model:
    """Labels new rows. `induce` makes one."""

    classes: Array
    X: Rows  # the m rows of the transduction, the labeled ones first
    F: Floats  # their scores
    confidence: Floats
    precedence: Ints  # the rows in the order in which one of several equal rows speaks for all
    kernel: Kernel
    # m x problems: the alpha_i y_i of each SVM. It has no columns if the neighbours decide.
    weights: Floats
    biases: Floats
    # 2 x n: leads of the best class over the second, and the confidence that each stands for
    curve: Floats = field(default_factory=lambda: _plain_curve())
    columns: Encoder | None = None  # how a table becomes rows, for a loaded model
    names: tuple[str, ...] = ()  # of X's columns, if its rows came in a DataFrame

    def predict(self, X: Rows, *, progress: Progress | None = None) -> Prediction:
        """Label a table that has the model's `columns`, or else rows scaled as its own were."""
        X = self.columns.encode(X) if self.columns else as_rows("X", in_order(X, self.names))
        if X.shape[1] != self.X.shape[1]:
            raise ValueError(f"X has {X.shape[1]} columns, but the model has {self.X.shape[1]}")
        return extend(self, X, progress or unreported)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(vars(_from_version_1(**state)) if "machines" in state else state)

    @cached_property
    def _row_numbers(self) -> dict[bytes, int]:
        keys = list(_keys(self.X, like=self.X))
        return {keys[row]: row for row in self.precedence[::-1].tolist()}


Inducer = Model  # the name in pickles of version 1


@any_error_state
def extend(model: Model, X: Rows, progress: Progress) -> Prediction:
    count = X.shape[0]
    scores, confidence = np.empty((count, len(model.classes))), np.empty(count)
    for rows in blocks(count, max(model.X.shape[0], 500), entries=2**21):
        found = _scores(model, X[rows])
        sure = np.interp(lead(found, found.argmax(axis=1)), *model.curve)
        twins = np.array([model._row_numbers.get(key, -1) for key in _keys(X[rows], like=model.X)])
        seen = twins >= 0
        found[seen], sure[seen] = model.F[twins[seen]], model.confidence[twins[seen]]
        scores[rows], confidence[rows] = found, sure
        progress(min(1, rows.stop / count))
    return Prediction(model.classes, model.classes[scores.argmax(axis=1)], scores, confidence)


@any_error_state
def learn(geometry: Geometry, y: Ints, result: Transduction[Any]) -> Model:
    """The model of a transduction on these rows, whose labeled ones have the class numbers y."""
    X, l, c = geometry.X, len(y), len(result.classes)
    m, given = X.shape[0], np.eye(c)[y]
    biases: Floats
    if result.propagation and not isinstance(geometry.kernel, Given):
        guessed = np.eye(c)[result.scores.argmax(axis=1)]
        F = np.vstack([given, np.where(result.selected[:, None], result.scores, guessed)])
        kernel: Kernel = Gaussian(geometry.graph_width)
        weights, biases, own_scores = np.empty((m, 0)), np.empty(0), F
    else:
        F, kernel = np.vstack([2 * given - 1, result.scores]), geometry.kernel
        weights, biases, own_scores = _machines(geometry, F)
        _doubt_lost_classes(result, own_scores[l:])
    confidence, unlabeled_first = np.r_[np.ones(l), result.confidence], np.roll(np.arange(m), -l)
    curve = _matching_curve(own_scores[l:], result.confidence) if m > l else _plain_curve()
    return Model(result.classes, X, F, confidence, unlabeled_first, kernel, weights, biases, curve)


def _machines(geometry: Geometry, F: Floats) -> tuple[Floats, Floats, Floats]:
    """The weights, biases and class scores of SVMs that are trained on each row's best class."""
    costs, positives = np.full(len(F), float(geometry.settings.C)), positive_classes(F.shape[1])
    machines = []
    for positive, progress in zip(positives, geometry.meter.phases(len(positives))):
        signs = against_rest(F.argmax(axis=1), positive)
        machines.append(smo(geometry.K, signs, costs, tolerance=1e-4))
        progress(1)
    weights = np.column_stack([machine.y * machine.alpha for machine in machines])
    biases = np.array([machine.bias for machine in machines])
    return weights, biases, class_scores([machine.scores for machine in machines])


def _doubt_lost_classes(result: Transduction[Any], own_scores: Floats) -> None:
    """An SVM that underfits gives up a small class, and then so would the model on new rows."""
    found, c = result.scores.argmax(axis=1), len(result.classes)
    counts = np.bincount(found, minlength=c)
    repeated = np.bincount(found[own_scores.argmax(axis=1) == found], minlength=c)
    for lost in np.flatnonzero((counts >= 3) & (2 * repeated < counts))[:1]:
        sign = f"repeats only {repeated[lost]} of the {counts[lost]} labels that one class got"
        warn(f"the model for further rows {sign}. {KERNEL_ADVICE}", DoubtWarning)


def _matching_curve(own_scores: Floats, confidence: Floats) -> Floats:
    """A new row is as confident as the unlabeled row whose lead has the same rank."""
    leads, ranked = np.sort(lead(own_scores, own_scores.argmax(axis=1))), np.sort(confidence)
    return np.array([np.r_[0, leads], np.r_[ranked[0], ranked]])


def _scores(model: Model, X: Rows) -> Floats:
    if len(model.biases):
        support = np.flatnonzero(model.weights.any(axis=1))
        f = model.kernel.between(X, model.X, support) @ model.weights[support] + model.biases
        return class_scores(list(f.T))
    # Weights relative to the nearest row's cannot all vanish, however far the new row.
    D = euclidean(X, model.X) / model.kernel.width
    gap = D.min(axis=1, keepdims=True)
    W = np.exp((gap - D) * (gap + D))
    return np.asarray(W @ model.F / W.sum(axis=1, keepdims=True))


def _keys(X: Rows, like: Rows) -> Iterator[bytes]:
    """Bytes that are the same just for equal rows."""
    if not is_sparse(like):
        return (row.tobytes() for row in dense(X) + 0.0)  # -0.0 + 0.0 is 0.0
    X = type(like)(X, copy=True)
    X.sum_duplicates()
    X.eliminate_zeros()
    entries = np.column_stack([X.indices, X.data])
    return (entries[first:last].tobytes() for first, last in pairwise(X.indptr))


def _plain_curve() -> Floats:
    leads = np.linspace(0, 20, 201)
    return np.array([leads, confidence_of(leads)])


def _from_version_1(X: Rows, F: Floats, kernel: str, width: float, machines: list[Any]) -> Model:
    m, c = F.shape
    weights = np.reshape([machine.y * machine.alpha for machine in machines], (-1, m)).T
    biases = np.array([machine.bias for machine in machines])
    confidence = confidence_of(lead(F, F.argmax(axis=1)))
    return Model(
        np.arange(c), X, F, confidence, np.arange(m), KERNELS[kernel](width), weights, biases
    )
