"""The SVM dual, its two solvers, and the machines built on them."""

from .dual import Solution
from .inductive import train_svm
from .separators import find_separators
from .solvers import solve_qp, solve_smo
from .tsvm import train_tsvm

__all__ = ["Solution", "find_separators", "solve_qp", "solve_smo", "train_svm", "train_tsvm"]
