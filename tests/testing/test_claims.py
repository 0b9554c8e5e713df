"""What a candidate says of itself adds inputs, or makes a judge stricter."""

from functools import partial

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import spsolve

from s3vm_ref import testing
from s3vm_ref.testing import COMPONENTS, FLOAT32, Check, CheckFailure
from s3vm_ref.testing.engine.matrices import kernel_matrix

from . import peers

pytestmark = pytest.mark.usefixtures("unshrunk")


def fails_on(kind, check, candidate, small, **options):
    with pytest.raises(CheckFailure, match=f'from "{kind}"'):
        check(candidate, **small, **options)


def on_rows(solve, diagonal=0):
    def propagate(X, y, width):
        W = kernel_matrix(X, width)
        np.fill_diagonal(W, diagonal)
        return solve(W, y)

    return propagate


def test_a_remote_row_shows_a_weight_lost_beside_the_diagonal(small):
    testing.check_propagation(on_rows(peers.harmonic), inputs="rows", **small)
    lossy = on_rows(peers.harmonic, diagonal=1)
    fails_on("a remote row", testing.check_propagation, lossy, small, inputs="rows")


def test_rows_out_of_reach_show_a_guess(small):
    def guessing(W, y):
        F = peers.harmonic(W, y)
        return np.where(F.any(axis=1, keepdims=True), F, 1 / F.shape[1])

    fails_on(
        "rows out of reach", testing.check_propagation, on_rows(guessing), small, inputs="rows"
    )


def test_a_ridge_passes_unless_the_solve_is_said_to_be_direct(small):
    def with_ridge(A, B):
        return np.linalg.solve(A + 1e-11 * np.diag(A.diagonal()), B)

    candidate = partial(peers.harmonic, solve=with_ridge)
    testing.check_propagation(candidate, **small)
    testing.check_propagation(peers.harmonic, direct=True, **small)
    with pytest.raises(CheckFailure, match="HARMONIC"):
        testing.check_propagation(candidate, direct=True, **small)


@pytest.mark.parametrize("name", ["dual", "tsvm"])
def test_a_kernel_in_single_precision_passes_unless_it_is_said_to_be_exact(name, small):
    check, right = Check(COMPONENTS[name]), COMPONENTS[name].reference

    def rounded(K, *rest):
        return right(K.astype(np.float32).astype(np.float64), *rest)

    check(rounded, **small)
    check(right, exact=True, **small)
    with pytest.raises(CheckFailure, match="NO_GAP"):
        check(rounded, exact=True, **small)


def test_a_sparse_graph_arrives_as_compressed_rows(small):
    def propagate(W, y):
        assert (W.format, W.has_canonical_format) == ("csr", True)
        l, part = len(y), connected_components(W)[1]
        U = l + np.flatnonzero(np.isin(part[l:], part[:l]))
        F = np.zeros((W.shape[0], y.max() + 1))
        if len(U):
            laplacian = sparse.csr_matrix(sparse.diags(np.ravel(W.sum(axis=1))) - W)
            F[U] = spsolve(laplacian[U][:, U], W[U][:, :l] @ np.eye(y.max() + 1)[y])
        return F[l:]

    report = testing.check_propagation(propagate, sparse=True, **small)
    assert any("mostly zeros" in coverage.kinds for coverage in report.covered)


def test_sparse_rows_show_a_fault_on_an_empty_row(small):
    def linkage(X, bug):
        rows = X.toarray()
        if bug:  # as np.add.reduceat does with an empty segment
            empty = np.flatnonzero(np.diff(X.indptr)[:-1] == 0)
            rows[empty] = rows[empty + 1]
        return peers.hierarchy.linkage(peers.squareform(peers.cdist(rows, rows)), "single")

    testing.check_linkage(partial(linkage, bug=False), inputs="rows", sparse=True, **small)
    with pytest.raises(CheckFailure, match="COPHENETIC"):
        testing.check_linkage(partial(linkage, bug=True), inputs="rows", sparse=True, **small)


@pytest.mark.parametrize(
    ("check", "options", "cause"),
    [
        (testing.check_dual, {"sparse": True}, 'unless inputs is "rows"'),
        (testing.check_paths, {"sparse": True}, "no input that can be sparse"),
        (testing.check_linkage, {"exact": True}, "exact does not apply to linkage"),
        (testing.check_dual, {"exact": True, "tolerance": FLOAT32}, "double precision"),
    ],
)
def test_a_claim_that_makes_no_sense_is_refused(check, options, cause):
    with pytest.raises(ValueError, match=cause):
        check(pytest.fail, **options)
