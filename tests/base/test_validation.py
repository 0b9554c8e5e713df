"""What the public functions make of arrays that are not plain."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.metrics.pairwise import cosine_similarity

from s3vm_ref import plan_audit, transduce
from s3vm_ref.estimators import S3VMUS, TableEncoder
from s3vm_ref.structure import naive_single_linkage, propagate, single_linkage
from s3vm_ref.svm import solve_smo, train_svm, train_tsvm

V = np.random.default_rng(0).normal(size=(30, 4))
MASKED = np.ma.masked_equal([[0], [10], [5], [9]], 5)


def test_a_masked_cell_is_as_nan():
    with pytest.raises(ValueError, match="holds nan at row 0"):
        transduce(MASKED[:2], [0, 1], MASKED[2:])
    with pytest.raises(ValueError, match="NaN"):
        S3VMUS().fit(MASKED, [0, 1, -1, -1])
    with pytest.raises(ValueError, match="no label at row 2"):
        transduce(MASKED.data, MASKED[:, 0], MASKED.data)
    assert_allclose(TableEncoder("none").fit_transform(MASKED)[2], 19 / 3)
    assert plan_audit([0] * 4, [1] * 4, 4).conclude(MASKED[:, 0]).skipped.tolist() == [2]


@pytest.mark.parametrize("linkage", [single_linkage, naive_single_linkage])
@pytest.mark.parametrize("precision", [np.float64, np.float32])
def test_rounding_is_no_fault_but_similarities_are(linkage, precision):
    D = 1 - cosine_similarity(np.r_[V, 3 * V[:5]].astype(precision))
    assert D.min() < 0
    assert linkage(D).heights.min() >= 0
    with pytest.raises(ValueError, match="if these are similarities"):
        linkage(np.exp(-D))
    with pytest.raises(ValueError, match="must be dense"):
        linkage(sparse.csr_array(D))


@pytest.mark.parametrize("kind", [sparse.csr_array, sparse.coo_matrix])
def test_a_graph_or_a_kernel_may_be_sparse(kind):
    K, y = np.eye(6) + np.eye(6, k=2) / 3 + np.eye(6, k=-2) / 3, [1, -1]
    assert_array_equal(propagate(kind(K), y).F, propagate(K, y).F)
    for train in (train_svm, train_tsvm):
        assert_array_equal(train(kind(K), y, 1).labels, train(K, y, 1).labels)
    assert_array_equal(solve_smo(kind(K), y * 3, 1).alpha, solve_smo(K, y * 3, 1).alpha)
