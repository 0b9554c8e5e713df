"""`transduce`: validate once, train the SVM and the S3VM, and choose between their labels."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Array, Ints, Rows, column_names, exact, is_sparse, stack
from ..base.column_names import in_order
from ..base.progress import Meter, Progress
from ..base.validation import (
    DoubtWarning,
    as_classes,
    as_rows,
    check_choice,
    check_positive,
    warn,
    with_default_float_errors,
)
from .contract import Method
from .diagnostics import diagnose
from .geometry import Geometry
from .kernel import KernelFunction
from .limits import check_rows, explaining_lack_of_memory
from .memory import Size
from .methods import METHODS, AnyMethod, as_method
from .problem import Problem
from .result import Transduction
from .settings import Settings


def transduce(
    X_labeled: Rows,
    y_labeled: ArrayLike,
    X_unlabeled: Rows,
    method: AnyMethod = "s3vm-us",
    *,
    kernel: str | KernelFunction = Settings.kernel,
    C: float = Settings.C,
    width: float | None = None,
    graph_width: float | None = None,
    k: int = Settings.k,
    eta: float = Settings.eta,
    epsilon: float = Settings.epsilon,
    seed: int = Settings.seed,
    solver: str = Settings.solver,
    max_rows: int | None = None,
    progress: Progress | None = None,
    degree: int = Settings.degree,
    class_shares: Mapping[Any, float] | None = None,
    class_mass: bool = False,
    class_weight: str | Mapping[Any, float] | None = None,
    smoothness: float = Settings.smoothness,
) -> Transduction[Any]:
    """Label the rows of X_unlabeled. Features may be sparse, and are not scaled here.

    - `method`: "s3vm-us", "s3vm-c", "s3vm-p", "tsvm", "svm", "propagation", "s4vm", "consensus",
      "blend" or "lapsvm", or a method that `guarded` has made.
    - `kernel`: "gaussian" (or "rbf"), "linear", "polynomial" of this `degree`, a function of two
      sets of rows, or "precomputed": then each row holds its values against all the rows.
    - `C`: the cost of a margin violation. S4VM's search has fixed costs of its own.
    - `width`: of the Gaussian or polynomial kernel; by default delta, the mean distance.
    - `graph_width`: of a Gaussian graph. S3VM-p's is delta / 4 by default. That of "propagation"
      is `width`, and with neither it joins each row to its ten nearest.
    - `k`, `eta`, `epsilon`: the parameters of S3VM-c, S3VM-p and S3VM-us.
    - `smoothness`: the weight of the Laplacian SVM's penalty on the graph, its gamma_I.
    - `class_shares`: each class's share of the unlabeled rows, if known; else that of the labels.
    - `class_mass`: whether propagation rescales each class to its share. `class_shares` implies it.
    - `class_weight`: "balanced" favours rare classes, by giving every class the same total cost.
      A mapping gives each class its factor on C. "s4vm" and "propagation" refuse both.
    - `seed`: for k-means, for S4VM's starts, and for blend's draws in a large table.
    - `solver`: "smo" or "cvxopt", for the inner solves of TSVM and S4VM.
    - `max_rows`: more rows than this are refused. By default that is 30,000, because memory grows
      as their square. It is 10,000 for "lapsvm", and "svm" and "blend" need no limit.
    - `progress`: is called with the share of the work that is done.
    """
    settings = settings_for(
        method,
        kernel=kernel,
        C=C,
        width=width,
        graph_width=graph_width,
        k=k,
        eta=eta,
        epsilon=epsilon,
        seed=seed,
        solver=solver,
        max_rows=max_rows,
        degree=degree,
        class_shares=class_shares,
        class_mass=class_mass,
        class_weight=class_weight,
        smoothness=smoothness,
    )
    X_labeled, classes, y, X_unlabeled = as_data(X_labeled, y_labeled, X_unlabeled, settings)
    check_rows(method, settings, len(y), X_unlabeled.shape[0])
    X = stack(X_labeled, X_unlabeled)
    return run_on(make_problem([method], X, classes, y, settings, progress), method)


@with_default_float_errors
def run_on(problem: Problem, method: AnyMethod) -> Transduction[Any]:
    """The work of `transduce`, once its arguments are checked."""
    chosen, X = as_method(method), problem.geometry.X
    memory = chosen.memory(size_of(X, len(problem.y), len(problem.classes)))
    with explaining_lack_of_memory(f"{chosen.name} on {X.shape[0]:,} rows", memory):
        result = chosen.run(problem)
    for sign in diagnose(chosen, problem, result):
        warn(sign, DoubtWarning)
    problem.geometry.meter.report(1.0)
    return result


@with_default_float_errors
def transduce_each(
    X_labeled: Rows,
    y_labeled: ArrayLike,
    X_unlabeled: Rows,
    methods: Sequence[AnyMethod],
    settings: Settings,
) -> dict[str, Transduction[Any]]:
    """Run several methods, which share their kernel, their SVM and their TSVM. Gives no warning."""
    X_labeled, classes, y, X_unlabeled = as_data(X_labeled, y_labeled, X_unlabeled, settings)
    for method in methods:
        _check_method(method, settings)
        check_rows(method, settings, len(y), X_unlabeled.shape[0])
    problem = make_problem(methods, stack(X_labeled, X_unlabeled), classes, y, settings, None)
    return {method.name: method.result_on(problem) for method in map(as_method, methods)}


def settings_for(method: AnyMethod, **options: Any) -> Settings:
    """The checked options, as this method means them."""
    settings = Settings(**options)
    _check_method(method, settings)
    adjust = as_method(method).adjust
    return adjust(settings) if adjust else settings


def size_of(X: Rows, labeled: int, classes: int) -> Size:
    """What a method's memory depends on, for these labeled and unlabeled rows."""
    if is_sparse(X):
        return Size(X.shape[0], labeled, X.nnz // X.shape[0] + 1, classes, X.shape[1])
    return Size(X.shape[0], labeled, X.shape[1], classes)


def as_data(
    X_labeled: Rows, y_labeled: ArrayLike, X_unlabeled: Rows, settings: Settings
) -> tuple[Rows, Array, Ints, Rows]:
    """The labeled rows, the classes, each labeled row's position among those, and the others."""
    X_unlabeled = in_order("X_unlabeled", X_unlabeled, column_names(X_labeled))
    X_labeled, X_unlabeled = as_rows("X_labeled", X_labeled), as_rows("X_unlabeled", X_unlabeled)
    classes, y = as_classes("y_labeled", y_labeled)
    (l, d), (u, d_unlabeled) = X_labeled.shape, X_unlabeled.shape
    if l != len(y):
        raise ValueError(f"X_labeled has {l} rows, but y_labeled has {len(y)} labels")
    if d != d_unlabeled:
        raise ValueError(f"X_labeled has {d} columns, but X_unlabeled has {d_unlabeled}")
    if settings.kernel_kind.rows_are_values and d != l + u:
        raise ValueError(
            f"a precomputed kernel needs a column for each of the {l + u} rows, "
            f"the labeled ones first, but it has {d}"
        )
    if len(classes) < 2:
        raise ValueError(f"y_labeled must hold at least two classes, but has {len(classes)} class")
    return X_labeled, classes, y, X_unlabeled


def _check_method(method: AnyMethod, settings: Settings) -> None:
    if callable(method) or hasattr(method, "fit"):
        raise ValueError("method must be a name, or what `guarded` makes of a rule and a proposal")
    if not isinstance(method, Method):
        check_choice("method", method, METHODS)
    chosen = as_method(method)
    if settings.class_weight and not chosen.takes_class_weight:
        others = ", ".join(name for name in METHODS if METHODS[name].takes_class_weight)
        raise ValueError(f"{chosen.name} cannot take class_weight; these methods can: {others}")


def make_problem(
    methods: Sequence[AnyMethod],
    X: Rows,
    classes: Array,
    y: Ints,
    settings: Settings,
    progress: Progress | None,
) -> Problem:
    """What these methods are given, on checked arguments. X holds the labeled rows first."""
    given = settings.class_shares
    amounts = np.bincount(y).tolist() if given is None else _by_class(given, classes.tolist())
    shares = [Fraction(amount) / sum(amounts) for amount in amounts]
    return Problem(geometry_for(methods, X, settings, progress), classes, y, shares, settings)


def geometry_for(
    methods: Sequence[AnyMethod], X: Rows, settings: Settings, progress: Progress | None = None
) -> Geometry:
    exact_delta_rows = max(as_method(method).exact_delta_rows for method in methods)
    return Geometry(X, settings, Meter(progress), exact_delta_rows)


def _by_class(shares: Mapping[Any, float], classes: list[Any]) -> list[Fraction]:
    """The given shares, checked, and in the order of the classes."""
    if not hasattr(shares, "keys") or set(shares.keys()) != set(classes):
        raise ValueError(f"class_shares must map each of {classes} to its share, not {shares!r}")
    for label in classes:
        check_positive(f"class_shares[{label!r}]", shares[label])
    return [exact(shares[label]) for label in classes]
