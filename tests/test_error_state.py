"""Every public function gives the same answer in any NumPy error state."""

import pickle
from itertools import islice

import numpy as np
import pytest

from s3vm_ref import estimators, induce, kernels, scaling, selection, structure, svm, transduce
from s3vm_ref.pipeline import METHODS

from .helpers import column

# Rows so far apart that their weights underflow, in the exponential or in a later product.
X, y = column(0, 50, 1, 49, 26.7, 23.3, 80), np.array([1, -1])
D = kernels.distances(X)
K = kernels.gaussian_kernel(D, 1)
TINY, TINY_D, SIGNS = X * 1e-310, D * 1e-310, np.array([1, -1, 1, -1, 1])


def certificate(solution):
    return solution, solution.gap, solution.kkt_violation, solution.score(K[:, : len(solution.y)])


CALLS = {
    "distances": lambda: kernels.mean_distance(kernels.distances(TINY)),
    "kernels": lambda: (kernels.gaussian_kernel(D, 1), kernels.linear_kernel(TINY)),
    "scale_columns": lambda: scaling.scale_columns(TINY, "standard"),
    "solve_qp": lambda: certificate(svm.solve_qp(K, np.r_[y, SIGNS], 0.1)),
    "solve_smo": lambda: certificate(svm.solve_smo(K, np.r_[y, SIGNS], 0.1)),
    "train_svm": lambda: svm.train_svm(K, y, 0.1),
    "train_tsvm": lambda: svm.train_tsvm(K, y, 1),
    "find_separators": lambda: svm.find_separators(K, y, SIGNS, starts=3),
    "kmeans": lambda: structure.kmeans(TINY, 3),
    "linkage": lambda: structure.path_lengths(structure.single_linkage(TINY_D), y),
    "naive linkage": lambda: structure.naive_single_linkage(TINY_D),
    "from_scipy": lambda: structure.Dendrogram.from_scipy([[0, 1, 1e-305, 2]]),
    "propagate": lambda: selection.s3vm_p(
        SIGNS, -SIGNS, structure.propagate(K, y, class_mass=True)
    ),
    "propagation_steps": lambda: list(islice(structure.propagation_steps(K, y), 4)),
    "plausible_ratios": lambda: selection.plausible_ratios([1] * 500 + [-1]),
    "s4vm": lambda: selection.s4vm(SIGNS, [-SIGNS, SIGNS]),
    "induce": lambda: induce(X[:2], y, X[2:], width=1, sample=3).model.predict(X + 0.1),
    "estimator": lambda: estimators.LabelPropagation(width=1).fit(X[:3], [0, 1, -1]).predict(X),
    **{name: lambda name=name: transduce(X[:2], y, X[2:], name, width=1) for name in METHODS},
}


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.filterwarnings("ignore::s3vm_ref.DoubtWarning")
def test_the_answer_is_the_same_when_numpy_raises(name):
    usual = pickle.dumps(CALLS[name]())
    with np.errstate(all="raise"):
        assert pickle.dumps(CALLS[name]()) == usual
        assert set(np.geterr().values()) == {"raise"}
