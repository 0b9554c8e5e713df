"""`transduce`: validate once, train the SVM and the S3VM, and choose between their labels."""

from collections.abc import Sequence

from numpy.typing import ArrayLike

from ..arrays import Rows, stack
from ..progress import Meter, Progress
from ..validation import as_classes, as_rows, check_choice
from .geometry import Geometry
from .methods import METHODS
from .problem import Problem
from .result import Transduction
from .settings import Settings


def transduce(
    X_labeled: Rows,
    y_labeled: ArrayLike,
    X_unlabeled: Rows,
    method: str = "s3vm-us",
    *,
    kernel: str = Settings.kernel,
    C: float = Settings.C,
    width: float | None = None,
    graph_width: float | None = None,
    k: int = Settings.k,
    eta: float = Settings.eta,
    epsilon: float = Settings.epsilon,
    seed: int = Settings.seed,
    solver: str = Settings.solver,
    max_rows: int = Settings.max_rows,
    progress: Progress | None = None,
) -> Transduction:
    """Label the rows of X_unlabeled. Features may be sparse, and are not scaled here.

    method       "s3vm-us", "s3vm-c", "s3vm-p", "tsvm", "svm", "propagation", "s4vm" or "consensus"
    kernel, C    "gaussian" or "linear", and the cost of a margin violation
    width        of the Gaussian kernel; by default delta, the mean distance between rows
    graph_width  of the propagation graph; by default delta / 4, or `width` for "propagation"
    k, eta, epsilon  the parameters of S3VM-c, S3VM-p and S3VM-us
    seed         for k-means and for S4VM's starts; nothing else is random
    solver       "smo" or "cvxopt", for the S3VM's inner solves
    max_rows     more rows than this are refused, because memory grows as their square
    progress     is called with the share of the work that is done
    """
    graph_width = width if graph_width is None and method == "propagation" else graph_width
    settings = Settings(kernel, C, width, graph_width, k, eta, epsilon, seed, solver, max_rows)
    return compare(X_labeled, y_labeled, X_unlabeled, [method], settings, progress)[method]


def compare(
    X_labeled: Rows,
    y_labeled: ArrayLike,
    X_unlabeled: Rows,
    methods: Sequence[str],
    settings: Settings,
    progress: Progress | None = None,
) -> dict[str, Transduction]:
    """Run several methods, which share their distances, their SVM and their TSVM."""
    for method in methods:
        check_choice("method", method, METHODS)
    X_labeled, X_unlabeled = as_rows("X_labeled", X_labeled), as_rows("X_unlabeled", X_unlabeled)
    classes, y = as_classes("y_labeled", y_labeled)
    _check_shapes(X_labeled, len(y), X_unlabeled, len(classes))
    check_size(len(y) + X_unlabeled.shape[0], methods, settings.max_rows)

    geometry = Geometry(stack(X_labeled, X_unlabeled), settings, Meter(progress))
    problem = Problem(geometry, classes, y, settings)
    results = {method: METHODS[method].run(problem) for method in methods}
    geometry.meter.report(1.0)
    return results


def check_size(m: int, methods: Sequence[str], max_rows: int, limit_name: str = "max_rows") -> None:
    """Refuse a problem that is too large, before anything of size m x m exists."""
    if m > max_rows:
        matrices = max((METHODS[method].matrices for method in methods), default=1)
        raise ValueError(
            f"{m:,} rows would take about {matrices * 8 * m**2 / 1e9:,.3g} GB of memory, and "
            f"{limit_name} is {max_rows:,}: use a sample of the rows, or raise that limit"
        )


def _check_shapes(X_labeled: Rows, labels: int, X_unlabeled: Rows, classes: int) -> None:
    (l, d), d_unlabeled = X_labeled.shape, X_unlabeled.shape[1]
    if l != labels:
        raise ValueError(f"X_labeled has {l} rows, but y_labeled has {labels} labels")
    if d != d_unlabeled:
        raise ValueError(f"X_labeled has {d} columns, but X_unlabeled has {d_unlabeled}")
    if classes < 2:
        raise ValueError(f"y_labeled must hold at least two classes, but has {classes} class")
