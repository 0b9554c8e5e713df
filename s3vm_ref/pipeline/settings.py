"""The parameters of a transduction, with their defaults, checked once."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..base.validation import check_choice, check_count, check_positive, check_range
from ..svm.dual import Solver
from ..svm.smo import smo
from ..svm.solvers import qp
from .kernel import KERNELS, Kernel, KernelFunction, make_kernel

SOLVERS: dict[str, Solver] = {"smo": smo, "cvxopt": qp}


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
    max_rows: int = 30_000
    degree: int = 3
    class_shares: Mapping[Any, float] | None = None
    class_mass: bool = False
    class_weight: str | None = None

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
        check_count("seed", self.seed, least=0)
        check_choice("solver", self.solver, SOLVERS)
        check_count("max_rows", self.max_rows)
        check_count("degree", self.degree)
        if self.class_weight is not None:
            check_choice("class_weight", self.class_weight, ["balanced"])

    @property
    def kernel_kind(self) -> Kernel:
        """The kernel, before the distances have given it its width."""
        return make_kernel(self.kernel, self.degree)
