"""A kernel as one object, so that nothing else needs to know which one it is."""

from dataclasses import dataclass

from ..arrays import Floats, Rows
from ..kernels import centred, euclidean, gaussian, products


@dataclass(frozen=True)
class Kernel:
    width: float

    def between(self, X: Rows, Z: Rows) -> Floats:
        """The values of the rows X against the training rows Z."""
        raise NotImplementedError

    def matrix(self, X: Rows, D: Floats) -> Floats:
        """The m x m matrix of the rows X, written over their distances D."""
        raise NotImplementedError


class Linear(Kernel):
    """The bias absorbs a shift of the rows, and near the origin the products keep more digits."""

    def between(self, X: Rows, Z: Rows) -> Floats:
        return products(*centred(X, Z))

    def matrix(self, X: Rows, D: Floats) -> Floats:
        return products(*centred(X, X), out=D)


class Gaussian(Kernel):
    def between(self, X: Rows, Z: Rows) -> Floats:
        return self.matrix(X, euclidean(X, Z))

    def matrix(self, X: Rows, D: Floats) -> Floats:
        return gaussian(D, self.width, out=D)


KERNELS: dict[str, type[Kernel]] = {"linear": Linear, "gaussian": Gaussian}
