"""Train the model that extends a finished transduction to further rows."""

from typing import Any

import numpy as np

from ..base.arrays import Array, Floats, Ints, Rows
from ..base.progress import Meter, Progress
from ..base.validation import DoubtWarning, warn, with_default_float_errors
from ..pipeline.contract import Extension, Method
from ..pipeline.diagnostics import KERNEL_ADVICE
from ..pipeline.geometry import Geometry
from ..pipeline.kernel import Gaussian, Given, Kernel
from ..pipeline.limits import explaining_lack_of_memory
from ..pipeline.memory import matrix_bytes
from ..pipeline.methods import AnyMethod, as_method
from ..pipeline.multiclass import against_rest, class_scores, positive_classes
from ..pipeline.result import Transduction, score_difference
from ..pipeline.settings import Settings
from ..pipeline.transduction import make_problem
from ..structure.propagation import Propagation
from ..svm.dual import Solution
from ..svm.smo import smo
from .curve import matching_curve
from .prediction import Model, SVMs

TOLERANCE = 1e-4  # Only the labels and the order of the differences are needed of these SVMs.
FEWEST_TO_MISS = 3  # A class of one or two rows can be lost by chance.


@with_default_float_errors
def learn(
    method: AnyMethod,
    X: Rows,
    y: Ints,
    settings: Settings,
    result: Transduction[Any],
    names: tuple[str, ...] = (),
    progress: Progress | None = None,
) -> Model:
    """The model of a transduction on the rows X, whose first ones have the class numbers y."""
    m, l, declared = X.shape[0], len(y), as_method(method)
    one_hot = np.eye(len(result.classes))
    is_given = isinstance(settings.kernel_kind, Given)
    taught = np.arange(m) if is_given else _training_rows(declared, l, m, settings.seed)
    geometry = Geometry(X if len(taught) == m else X[taught], settings, Meter(progress))

    # F holds every row's scores. A labeled row gets a sure label's, on the method's own scale:
    # 1 and 0 among propagation's scores, and +1 and -1 among an SVM's.
    kernel: Kernel
    weights: Floats
    biases: Floats
    if extends_by_neighbours(method, settings):
        # A row that the method left to the SVM has scores on another scale: its label stands in.
        guessed = one_hot[result.scores.argmax(axis=1)]
        F = np.vstack([one_hot[y], np.where(result.selected[:, None], result.scores, guessed)])
        width = result.details.width if isinstance(result.details, Propagation) else None
        kernel = Gaussian(width or geometry.graph_width)
        weights, biases, own_scores = np.empty((m, 0)), np.empty(0), F[taught]
    elif np.array_equal(result.labels, result.svm_labels):
        # An SVM of the SVM's guesses would be another machine, and no better informed.
        F = np.vstack([2 * one_hot[y] - 1, result.scores])
        svms = baseline_svms(method, X, y, settings, result.classes)
        kernel, weights, biases = svms.kernel, svms.weights, svms.biases
        own_scores = svms.scores(X[taught])
    else:
        F = np.vstack([2 * one_hot[y] - 1, result.scores])
        labels = F[taught].argmax(axis=1)
        # The method has already weighed the classes in the labels that it gave.
        costs = np.full(len(taught), float(settings.C))
        costs[:l] *= settings.class_weights(result.classes, y)[y]
        with explaining_lack_of_memory("the model", matrix_bytes(len(taught))):
            machines = _train_svms(geometry, labels, costs, len(result.classes))
        kernel = geometry.kernel
        weights, biases = _weights_and_biases(machines, taught, m)
        own_scores = class_scores([machine.scores for machine in machines])
        _warn_of_lost_classes(labels[l:], own_scores[l:])

    confidence = np.concatenate([np.ones(l), result.confidence])
    differences = score_difference(own_scores, own_scores.argmax(axis=1))
    return Model(
        classes=result.classes,
        X=X,
        F=F,
        confidence=confidence,
        # A new row that equals several of X gets the label of the first in this order. An unlabeled
        # one comes first, so that the model repeats the transduction's labels.
        precedence=np.concatenate([np.arange(l, m), np.arange(l)]),
        kernel=kernel,
        weights=weights,
        biases=biases,
        # This turns a score difference of the model into the confidence that the method gave.
        curve=matching_curve(differences[l:], confidence[taught[l:]]),
        names=names,
        method=declared.name,
    )


def extends_by_neighbours(method: AnyMethod, settings: Settings) -> bool:
    """A kernel of the caller's own gives no distance to a new row, and so no neighbours."""
    is_given = isinstance(settings.kernel_kind, Given)
    return as_method(method).extension is Extension.NEIGHBOURS and not is_given


@with_default_float_errors
def baseline_svms(method: AnyMethod, X: Rows, y: Ints, settings: Settings, classes: Array) -> SVMs:
    """The plain SVM of that method's run on X."""
    problem = make_problem([method], X, classes, y, settings, None)
    machines = [binary.baseline for binary in problem.binaries]
    weights, biases = _weights_and_biases(machines, np.arange(len(y)), X.shape[0])
    return SVMs(problem.geometry.kernel, X, weights, biases)


def _training_rows(method: Method[Any], l: int, m: int, seed: int) -> Ints:
    """The numbers of the rows that the model learns from, the l labeled ones first."""
    drawn = np.random.default_rng(seed).permutation(m - l)[: method.model_rows]
    return np.concatenate([np.arange(l), l + np.sort(drawn)])


def _train_svms(geometry: Geometry, labels: Ints, costs: Floats, classes: int) -> list[Solution]:
    """An SVM for each class against the rest."""
    positives, K, machines = positive_classes(classes), geometry.K, []
    for positive, progress in zip(positives, geometry.meter.phases(len(positives))):
        machines.append(smo(K, against_rest(labels, positive), costs, tolerance=TOLERANCE))
        progress(1)
    return machines


def _weights_and_biases(machines: list[Solution], rows: Ints, m: int) -> tuple[Floats, Floats]:
    """Of SVMs that learned from these of m rows. Any other row has the weight 0."""
    weights = np.zeros((m, len(machines)))
    weights[rows] = np.column_stack([machine.y * machine.alpha for machine in machines])
    return weights, np.array([machine.bias for machine in machines])


def _warn_of_lost_classes(labels: Ints, own_scores: Floats) -> None:
    """An SVM that underfits gives up a small class, and then so would the model on new rows."""
    repeats = own_scores.argmax(axis=1) == labels
    for c in np.unique(labels):
        count, repeated = np.sum(labels == c), np.sum(repeats[labels == c])
        if count >= FEWEST_TO_MISS and repeated < count / 2:
            sign = f"repeats only {repeated} of the {count} labels that one class got"
            warn(f"the model for further rows {sign}. {KERNEL_ADVICE}", DoubtWarning)
            return
