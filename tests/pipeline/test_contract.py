"""What a method is handed stays what it is, and what a method declares is true."""

import tracemalloc
from fnmatch import fnmatchcase
from itertools import permutations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.spatial.distance import cdist, pdist
from sklearn.svm import SVC

from s3vm_ref import transduce
from s3vm_ref.base.progress import Meter
from s3vm_ref.pipeline import METHODS, Settings, geometry
from s3vm_ref.pipeline.geometry import Geometry
from s3vm_ref.pipeline.limits import row_limit
from s3vm_ref.pipeline.transduction import make_problem

from ..helpers import real_rows

pytestmark = pytest.mark.filterwarnings("ignore::s3vm_ref.DoubtWarning")

X, y, _ = real_rows("wdbc", u=50)
READINGS = {
    "D": lambda g: g.D,
    "K": lambda g: g.K,
    "graph": lambda g: g.graph(),
    "tree": lambda g: g.tree.heights,
    "own distances": lambda g: g.distances(),
    "to the labels": lambda g: g.D_to_first(10, slice(None)),
}


@pytest.mark.parametrize("kernel", ["gaussian", "linear", "poly"])
def test_no_reading_changes_another_in_any_order(kernel):
    def fresh():
        return Geometry(X, Settings(kernel=kernel), Meter(None))

    alone = {name: read(fresh()) for name, read in READINGS.items()}
    for order in permutations(READINGS):
        shared = fresh()
        held = {name: READINGS[name](shared) for name in order}
        for name in order:
            assert_allclose(held[name], alone[name], rtol=1e-12)


def test_writing_into_a_matrix_spoils_no_other():
    shared = Geometry(X, Settings(), Meter(None))
    for own in (shared.D, shared.graph(), shared.distances()):
        own[:] = np.nan
    assert shared.delta == pytest.approx(pdist(X).mean())
    assert_allclose(shared.K, np.exp(-((cdist(X, X) / shared.delta) ** 2)))
    with pytest.raises(ValueError, match="read-only"):
        shared.K[0, 0] = 0


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("classes", [2, 3])
def test_a_method_declares_the_columns_and_sources_that_it_gives(method, classes):
    result = transduce(X[:9], np.arange(9) % classes, X[9:30], method)
    declared = METHODS[method]
    explanation = declared.explain(result, np.array(list("abc"))[:classes])
    assert set(explanation.source) <= set(declared.sources)
    matches = np.array([[fnmatchcase(c, d) for d in declared.columns] for c in explanation.columns])
    assert bool(explanation.columns) == bool(declared.columns)
    assert matches.size == 0 or (matches.any(axis=0).all() and matches.any(axis=1).all())


@pytest.mark.parametrize("classes", [2, 3])
def test_balanced_costs_are_scikit_learns(classes):
    labels = np.r_[np.zeros(24, int), np.arange(6) % (classes - 1) + 1]
    found = transduce(X[:30], labels, X[30:], "svm", C=0.5, width=1, class_weight="balanced")
    weights = 30 / (classes * np.bincount(labels)[labels])
    svc = SVC(C=0.5, gamma=1, tol=1e-8).fit(X[:30], labels == 1, sample_weight=weights)
    assert_allclose(found.scores[:, 1], svc.decision_function(X[30:]), atol=1e-4)


@pytest.mark.parametrize("method", [name for name in METHODS if name != "blend"])
def test_a_method_takes_class_weight_or_refuses_it_by_name(method):
    problem = X[:30], np.arange(30) % 10 == 0, X[30:], method
    if not METHODS[method].takes_class_weight:
        with pytest.raises(ValueError, match=f"{method} cannot take class_weight"):
            transduce(*problem, class_weight="balanced")
        return
    plain, balanced = transduce(*problem, C=1), transduce(*problem, C=1, class_weight="balanced")
    assert balanced.scores[:, 1].mean() > plain.scores[:, 1].mean() + 0.01
    with pytest.raises(ValueError, match="class_weight must be one of balanced"):
        transduce(*problem, class_weight="even")
    with pytest.raises(ValueError, match="class_weight names 'a'"):
        transduce(*problem, class_weight={"a": 2})
    by_hand = transduce(*problem, C=1, class_weight={True: 5, False: 5 / 9})
    assert_allclose(by_hand.scores, balanced.scores, atol=1e-3)


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("kernel", ["gaussian", "linear"])
def test_the_svm_is_that_of_the_other_methods_and_needs_no_matrix(kind, kernel):
    rows = np.random.default_rng(0).normal(size=(6000, 3))
    problem = kind(rows[:10]), rows[:10, 0] > 0, kind(rows[10:])
    tracemalloc.start()
    alone = transduce(*problem, "svm", kernel=kernel)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 6000**2 / 4
    beside = make_problem(["tsvm"], rows, alone.classes, problem[1] * 1, Settings(kernel), None)
    assert_allclose(alone.scores, beside.svm_scores, atol=1e-6)


def test_the_default_limit_is_for_matrices_alone():
    assert row_limit("svm", Settings()) == row_limit("blend", Settings()) == np.inf
    assert row_limit("tsvm", Settings()) == row_limit("svm", Settings("precomputed")) == 30_000
    assert row_limit("blend", Settings(max_rows=30_000)) == 30_000
    with pytest.raises(ValueError, match="there are 60 rows, and max_rows is 59"):
        transduce(X[:10], y, X[10:], "svm", max_rows=59)
    with pytest.raises(ValueError, match="label fewer rows"):
        transduce(np.zeros((30_001, 1)), np.arange(30_001) % 2, [[0]], "svm")


def test_a_lack_of_memory_says_what_the_run_takes_and_names_sample(monkeypatch):
    def fail(*_):
        raise MemoryError("Unable to allocate")

    monkeypatch.setattr(Geometry, "distances", fail)
    with pytest.raises(MemoryError, match=r"s3vm-us on 20,000 rows takes about 3\.2 GB.*`sample`"):
        transduce([[0], [1]], [0, 1], np.zeros((19_998, 1)))


def test_delta_of_a_given_kernel_is_averaged_once(monkeypatch):
    means = []
    monkeypatch.setattr(geometry, "default_width", lambda D: means.append(D.mean()) or 1.0)
    assert Geometry(X @ X.T, Settings("precomputed"), Meter(None)).delta == 1.0
    assert len(means) == 1
