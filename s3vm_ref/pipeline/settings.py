"""The parameters of a transduction, with their defaults, checked once."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..base.arrays import Array, Floats, Ints
from ..base.validation import check_choice, check_count, check_positive, check_range
from ..svm.dual import Solver
from ..svm.smo import smo
from ..svm.solvers import qp
from .kernel import KERNELS, Function, Kernel, KernelFunction

SOLVERS: dict[str, Solver] = {"smo": smo, "cvxopt": qp}
MAX_ROWS = 30_000  # of an m x m matrix, unless `max_rows` is given. It then takes 7.2 GB.


@dataclass(frozen=True)
class Settings:
    """`transduce` explains each of these. docs/defaults.md has the evidence for the first two."""

    kernel: str | KernelFunction = "gaussian"
    C: float = 10.0
    width: float | None = None
    graph_width: float | None = None
    k: int = 50
    eta: float = 0.1
    epsilon: float = 0.1
    seed: int = 0
    solver: str = "smo"
    max_rows: int | None = None
    degree: int = 3
    class_shares: Mapping[Any, float] | None = None
    class_mass: bool = False
    class_weight: str | Mapping[Any, float] | None = None
    smoothness: float = 1.0

    def __post_init__(self) -> None:
        if not callable(self.kernel):
            check_choice("kernel", self.kernel, KERNELS)
        check_positive("C", self.C)
        if self.width is not None:
            check_positive("width", self.width)
        if self.graph_width is not None:
            check_positive("graph_width", self.graph_width)
        check_count("k", self.k)
        check_range("eta", self.eta, 0, 1)
        check_range("epsilon", self.epsilon, 0)
        check_range("smoothness", self.smoothness, 0)
        check_count("seed", self.seed, least=0)
        check_choice("solver", self.solver, SOLVERS)
        if self.max_rows is not None:
            check_count("max_rows", self.max_rows)
        check_count("degree", self.degree)
        if not (self.class_weight is None or isinstance(self.class_weight, Mapping)):
            check_choice("class_weight", self.class_weight, ["balanced"])

    @property
    def kernel_kind(self) -> Kernel:
        """The kernel, before the distances have given it its width."""
        if callable(self.kernel):
            return Function(function=self.kernel)
        return KERNELS[self.kernel](degree=self.degree)

    def class_weights(self, classes: Array, y: Ints) -> Floats:
        """How much a row of each class counts. y holds each label's position in `classes`."""
        if isinstance(self.class_weight, str):
            # "balanced": every class weighs the same in all, and the mean over the rows is 1.
            return np.asarray(len(y) / (len(classes) * np.bincount(y)))
        weights, labels = self.class_weight or {}, classes.tolist()
        for label, weight in weights.items():
            if label not in labels:
                raise ValueError(f"class_weight names {label!r}, which is none of {labels}")
            check_positive(f"class_weight[{label!r}]", weight)
        return np.array([weights.get(label, 1) for label in labels], dtype=float)
