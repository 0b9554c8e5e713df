"""Blend as a scikit-learn estimator."""

from .transducers import _Machine


class Blend(_Machine):
    """Regression on kernels that the unlabeled rows shape, which may overrule the SVM."""

    _method = "blend"
