"""Distances, their mean delta, and the linear and Gaussian kernels."""

from .base.distances import distances, mean_distance
from .base.kernels import gaussian_kernel, linear_kernel

__all__ = ["distances", "gaussian_kernel", "linear_kernel", "mean_distance"]
