"""A kernel as one object, so that nothing else needs to know which one it is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats, Ints, Rows, blocks, dense
from ..base.progress import Progress
from ..base.validation import as_floats
from ..kernels import centred, euclidean, gaussian, products
from ..svm.solvers import SAMPLE, check_kernel

KernelFunction: TypeAlias = Callable[[Any, Any], ArrayLike]
ALL = slice(None)


@dataclass(frozen=True)
class Kernel:
    """A new kernel needs only `between`. Each uses the fields that it has a use for."""

    width: float = 1.0
    degree: int = 3
    # Whether a row holds no features, but its own kernel values against every training row.
    rows_are_values: ClassVar[bool] = False

    def between(self, X: Rows, Z: Rows, among: Ints | slice = ALL) -> Floats:
        """The values of the rows X against those of the training rows Z that are `among`."""
        raise NotImplementedError

    def matrix(self, X: Rows, D: Floats) -> Floats:
        """The m x m matrix of the rows X, written over their distances D."""
        for rows in blocks(len(D), len(D), entries=2**20):
            D[rows] = self.between(X[rows], X)
        return D

    def distances(self, X: Rows, progress: Progress) -> Floats:
        return euclidean(X, X, progress)

    def coordinates(self, X: Rows) -> Rows:
        """Rows whose Euclidean distances are `distances`, for k-means to average."""
        return X

    def against(self, X: Rows, training_rows: Ints) -> Rows:
        """The rows X, as they are given if only these training rows are used, in this order."""
        return X[:, training_rows] if self.rows_are_values else X


class Linear(Kernel):
    """x . z, with the rows moved to the origin: the bias absorbs that, and it saves digits."""

    def between(self, X: Rows, Z: Rows, among: Ints | slice = ALL) -> Floats:
        return products(*centred(X, Z[among], around=Z))

    def matrix(self, X: Rows, D: Floats) -> Floats:
        return products(*centred(X, X), out=D)


class Gaussian(Kernel):
    """exp(-|x - z|^2 / width^2)"""

    def between(self, X: Rows, Z: Rows, among: Ints | slice = ALL) -> Floats:
        return self.matrix(X, euclidean(X, Z[among]))

    def matrix(self, X: Rows, D: Floats) -> Floats:
        return gaussian(D, self.width, out=D)


class Polynomial(Kernel):
    """(1 + x . z / width^2)^degree"""

    def between(self, X: Rows, Z: Rows, among: Ints | slice = ALL) -> Floats:
        return (1 + products(X / self.width, Z[among] / self.width)) ** self.degree


class Given(Kernel):
    """The caller's own. The rows may mean anything, so distances come from the kernel."""

    def distances(self, X: Rows, progress: Progress) -> Floats:
        """|phi(x) - phi(z)|^2 = k(x, x) + k(z, z) - 2 k(x, z)"""
        D = self.matrix(X, np.empty((X.shape[0],) * 2))
        check_kernel("the kernel matrix", D, SAMPLE)
        own = D.diagonal().copy()
        for rows in blocks(*D.shape):
            D[rows] = np.sqrt(np.maximum(0, own[rows, None] + own - 2 * D[rows]))
            progress(rows.start / len(D))
        return D

    def coordinates(self, X: Rows) -> Floats:
        """With K = V S V', the rows of V sqrt(S) have just the inner products K."""
        sizes, directions = np.linalg.eigh(self.between(X, X))
        kept = sizes >= 1e-12 * sizes[-1]  # Smaller eigenvalues are rounding errors.
        return np.asarray(directions[:, kept] * np.sqrt(sizes[kept]))


@dataclass(frozen=True, kw_only=True)
class Function(Given):
    function: KernelFunction

    def between(self, X: Rows, Z: Rows, among: Ints | slice = ALL) -> Floats:
        Z = Z[among]
        K = as_floats("kernel(X, Z)", dense(self.function(X, Z)), 2)
        if K.shape != (X.shape[0], Z.shape[0]):
            shapes = f"{(X.shape[0], Z.shape[0])}, a value for each two rows, not {K.shape}"
            raise ValueError(f"kernel(X, Z) must have the shape {shapes}")
        return K


class Precomputed(Given):
    """A row holds its own values against all the training rows."""

    rows_are_values = True

    def between(self, X: Rows, Z: Rows, among: Ints | slice = ALL) -> Floats:
        return dense(X[:, among])


KERNELS: dict[str, type[Kernel]] = {
    "linear": Linear,
    "gaussian": Gaussian,
    "rbf": Gaussian,
    "polynomial": Polynomial,
    "poly": Polynomial,
    "precomputed": Precomputed,
}


def takes_kernel_values(kernel: object) -> bool:
    """Whether this value of the `kernel` option, valid or not, means that rows hold no features."""
    return isinstance(kernel, str) and KERNELS.get(kernel, Kernel).rows_are_values
