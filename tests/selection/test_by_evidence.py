import numpy as np
from scipy.stats import multivariate_normal
from sklearn.kernel_ridge import KernelRidge

from s3vm_ref.selection.by_evidence import by_evidence, regress

Y = np.array([0, 0, 0, 1, 1, 1])
SVM = np.array([[-0.5, 0.5], [0.5, -0.5]])  # It says class 1, then class 0.
NO_GAPS = np.ones((2, 2))


def kernel(*positions):
    """The linear kernel of six labeled rows on a line, and two unlabeled ones."""
    x = np.array(positions, dtype=float)
    return np.outer(x, x[:6])


FITS = kernel(-1, -1, -1, 1, 1, 1, -1, 1)
FITS_TOO = kernel(-1, -1, -1, 1, 1, 1, 1, 1)  # and differs on the first unlabeled row
MISFITS = kernel(-1, 1, -1, 1, -1, 1, 1, -1)


def test_a_regression_is_kernel_ridge_and_its_evidence_a_gaussian_likelihood():
    X = np.random.default_rng(0).normal(size=(12, 3))
    K, targets = X @ X[:8].T, np.eye(2)[np.arange(8) % 2] - 0.5
    gaps = []
    for noise, bias in [(0.1, 1.0), (1.0, 0.1), (0.01, 0.0)]:
        model = regress("linear", K[:8], targets, noise, bias)
        ridge = KernelRidge(alpha=noise, kernel="precomputed").fit(K[:8] + bias, targets)
        assert np.allclose(model.predict({"linear": K}), ridge.predict(K[8:] + bias))
        A, t = K[:8] + bias + noise * np.eye(8), targets[:, 0]
        best = multivariate_normal(cov=A * (t @ np.linalg.solve(A, t)) / 8).logpdf(t)
        gaps.append(model.log_evidence - best)
    assert np.allclose(gaps, gaps[0])


def test_the_kernel_that_fits_the_labels_overrules_the_svm():
    found = by_evidence(SVM, Y, {"fits": FITS, "misfits": MISFITS}, NO_GAPS)
    assert found.weights["fits"] > 0.99
    assert np.isclose(sum(found.weights.values()), 1)
    assert found.scores.argmax(axis=1).tolist() == [0, 1]
    assert found.selected.all()


def test_where_equally_good_kernels_differ_the_svm_stands():
    found = by_evidence(SVM / 100, Y, {"one": FITS, "other": FITS_TOO * 0.9}, NO_GAPS)
    assert found.lead[0] > 0.01  # The mean alone would change the first row.
    assert found.selected.tolist() == [False, True]


def test_a_slight_lead_beats_only_an_unsure_svm():
    slight = {"fits": kernel(-1, -1, -1, 1, 1, 1, -0.05, 0.05)}
    assert not by_evidence(SVM, Y, slight, NO_GAPS).selected.any()
    assert by_evidence(SVM / 100, Y, slight, NO_GAPS).selected.all()


def test_the_svms_vote_stops_growing_at_its_margin():
    assert by_evidence(SVM * 1e6, Y, {"fits": FITS}, NO_GAPS).selected.all()


def test_without_evidence_the_svm_stands_however_unsure_it_is():
    found = by_evidence(SVM * 1e-300, Y, {"blank": np.zeros((8, 6))}, NO_GAPS)
    assert found.scores.argmax(axis=1).tolist() == [1, 0]


def test_known_shares_are_the_mean_score_of_all_rows():
    found = by_evidence(SVM, Y, {"blank": np.zeros((8, 6))}, NO_GAPS, shares=np.array([1.0, 0.0]))
    assert np.allclose(found.F, [5 / 8, 3 / 8])


def test_no_lead_takes_a_row_across_a_gap():
    found = by_evidence(SVM, Y, {"fits": FITS}, gaps=np.array([[2.1, 1], [1, 2]]))
    assert found.barred.tolist() == [True, False]
    assert found.scores.argmax(axis=1).tolist() == [1, 1]
