"""An estimator for each method."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from sklearn.utils.validation import check_non_negative

from ..base.arrays import Array, Rows, stack
from ..base.validation import check_choice
from ..model.induction import Induction, induce
from ..model.own_graph import induce_on_graph
from ..pipeline import Settings, guarded
from ..pipeline.kernel import KernelFunction
from ..pipeline.own_rules import RuleFunction
from .fitting import Transducer


@dataclass(kw_only=True, repr=False, eq=False)
class _KernelMachine(Transducer):
    kernel: str | KernelFunction = Settings.kernel
    degree: int = Settings.degree
    C: float = Settings.C
    solver: str = Settings.solver


@dataclass(kw_only=True, repr=False, eq=False)
class _Machine(_KernelMachine):
    class_weight: str | Mapping[Any, float] | None = None


class TSVM(_Machine):
    """Joachims' transductive SVM."""

    _method = "tsvm"


@dataclass(kw_only=True, repr=False, eq=False)
class S3VMC(_Machine):
    """TSVM, guarded by k-means clusters (Algorithm 1)."""

    _method = "s3vm-c"
    k: int = Settings.k


@dataclass(kw_only=True, repr=False, eq=False)
class S3VMP(_Machine):
    """TSVM, guarded by label propagation (Algorithm 2)."""

    _method = "s3vm-p"
    eta: float = Settings.eta
    graph_width: float | None = None
    class_mass: bool = False


@dataclass(kw_only=True, repr=False, eq=False)
class S3VMUS(_Machine):
    """TSVM, guarded by a dendrogram (Algorithm 3)."""

    _method = "s3vm-us"
    epsilon: float = Settings.epsilon


class Consensus(S3VMUS):
    """TSVM at five class ratios, guarded by this project's own rule."""

    _method = "consensus"


class S4VM(_KernelMachine):
    """The labeling that gains most over the SVM in the worst of several separators."""

    _method = "s4vm"


@dataclass(kw_only=True, repr=False, eq=False)
class LapSVM(_Machine):
    """The Laplacian SVM, whose scores vary little between neighbouring rows."""

    _method = "lapsvm"
    smoothness: float = Settings.smoothness
    max_rows: int | None = None


@dataclass(repr=False, eq=False)
class Guarded(_Machine):
    """Any `rule` over any `proposal`, as `s3vm_ref.guarded` takes them."""

    rule: str | RuleFunction = "s3vm-us"
    proposal: Any = "tsvm"
    _: KW_ONLY
    k: int = Settings.k
    eta: float = Settings.eta
    epsilon: float = Settings.epsilon
    graph_width: float | None = None
    class_mass: bool = False
    smoothness: float = Settings.smoothness
    max_rows: int | None = None

    def _induce(self, X_labeled: Rows, labels: Array, X_unlabeled: Rows) -> Induction:
        options = self._options()
        method = guarded(options.pop("rule"), options.pop("proposal"))
        return induce(X_labeled, labels, X_unlabeled, method, **options)


@dataclass(kw_only=True, repr=False, eq=False)
class LabelPropagation(Transducer):
    """Label propagation among each row's ten nearest, or on a Gaussian graph of a given `width`.

    With `graph="precomputed"`, X is your own graph, dense or sparse: the square matrix of its
    weights in `fit`, and the weights from each new row to those rows in `predict`.
    """

    _method = "propagation"
    class_mass: bool = False
    graph: str | None = None

    def _induce(self, X_labeled: Rows, labels: Array, X_unlabeled: Rows) -> Induction:
        if self.graph is None:
            return super()._induce(X_labeled, labels, X_unlabeled)
        check_choice("graph", self.graph, ["precomputed"])
        options, W = self._options(), stack(X_labeled, X_unlabeled)
        if options.pop("sample") is not None or self.width is not None:
            raise ValueError("sample and width are of no use with a precomputed graph")
        check_non_negative(W, "a precomputed graph")
        return induce_on_graph(W, *np.unique(labels, return_inverse=True), **options)

    @property
    def _takes_kernel_values(self) -> bool:
        return self.graph == "precomputed"
