import numpy as np
from scipy.stats import multivariate_normal
from sklearn.kernel_ridge import KernelRidge

from s3vm_ref.blend.guard import by_evidence
from s3vm_ref.blend.regressions import regress

Y = np.array([0, 0, 0, 1, 1, 1])
SVM = np.array([[-0.5, 0.5], [0.5, -0.5]])  # It says class 1, then class 0.


class Kernels(dict):
    """Stands in for blend's kernels, with whole columns that a test chooses."""

    least_weight = 1e-9

    def among_labeled(self):
        return [(name, K[: K.shape[1]]) for name, K in self.items()]

    def to_labeled(self, names, numbers_a_row, progress):
        return [(slice(None), {name: self[name][self[name].shape[1] :] for name in names})]


def weigh(f_svm, kernels, gaps=None, y=Y, **options):
    gaps = np.ones(f_svm.shape) if gaps is None else gaps
    return by_evidence(f_svm, y, Kernels(kernels), gaps, **options)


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
        assert np.allclose(model.predict({"linear": K[8:]}), ridge.predict(K[8:] + bias))
        A, t = K[:8] + bias + noise * np.eye(8), targets[:, 0]
        best = multivariate_normal(cov=A * (t @ np.linalg.solve(A, t)) / 8).logpdf(t)
        gaps.append(model.log_evidence - best)
    assert np.allclose(gaps, gaps[0])


def test_the_kernel_that_fits_the_labels_overrules_the_svm():
    found = weigh(SVM, {"fits": FITS, "misfits": MISFITS})
    assert found.weights["fits"] > 0.99
    assert np.isclose(sum(found.weights.values()), 1)
    assert found.scores.argmax(axis=1).tolist() == [0, 1]
    assert found.selected.all()


def test_where_equally_good_kernels_differ_the_svm_stands():
    found = weigh(SVM / 100, {"one": FITS, "other": FITS_TOO * 0.9})
    assert found.lead[0] > 0.01  # The mean alone would change the first row.
    assert found.selected.tolist() == [False, True]


def test_a_slight_lead_beats_only_an_unsure_svm():
    slight = {"fits": kernel(-1, -1, -1, 1, 1, 1, -0.05, 0.05)}
    assert not weigh(SVM, slight).selected.any()
    assert weigh(SVM / 100, slight).selected.all()


def test_the_svms_vote_stops_growing_at_its_margin():
    assert weigh(SVM * 1e6, {"fits": FITS}).selected.all()


def test_without_evidence_the_svm_stands_however_unsure_it_is():
    found = weigh(SVM * 1e-300, {"blank": np.zeros((8, 6))})
    assert found.scores.argmax(axis=1).tolist() == [1, 0]


def test_known_shares_are_the_mean_score_of_all_rows():
    found = weigh(SVM, {"blank": np.zeros((8, 6))}, shares=np.array([1.0, 0.0]))
    assert np.allclose(found.F, [5 / 8, 3 / 8])


def test_no_lead_takes_a_row_across_a_gap():
    found = weigh(SVM, {"fits": FITS}, gaps=np.array([[2.1, 1], [1, 2]]))
    assert found.barred.tolist() == [True, False]
    assert found.scores.argmax(axis=1).tolist() == [1, 1]


def test_a_left_out_error_is_that_of_a_model_without_the_row():
    X = np.random.default_rng(0).normal(size=(8, 3))
    K, targets = X @ X.T, np.eye(3)[np.arange(8) % 3] - 1 / 3
    errors = regress("linear", K, targets, 0.1, 1.0).left_out_errors(K)
    for row in range(8):
        others = np.delete(np.arange(8), row)
        model = regress("linear", K[np.ix_(others, others)], targets[others], 0.1, 1.0)
        assert np.allclose(
            errors[row], targets[row] - model.predict({"linear": K[[row]][:, others]})
        )


# One label in ten is of class 1, at x = 9. A row's score for that class is near (x + 1) / 10.
ONE_IN_TEN = np.array([0] * 9 + [1])
LINE = {"line": np.outer([*[-1] * 9, 9, 2, -0.5, -1, -1], [*[-1] * 9, 9]) / 9}


def test_a_rare_class_keeps_the_svms_row_only_if_its_score_is_above_the_share():
    found = weigh(np.array([[-0.1, 0.1]] * 4), LINE, y=ONE_IN_TEN)
    assert found.F.argmax(axis=1).tolist() == [0, 0, 0, 0]
    assert found.scores.argmax(axis=1).tolist() == [1, 0, 0, 0]


def test_class_weights_give_a_rare_class_such_a_row_against_the_svm_and_across_a_gap():
    f_svm, gaps = np.array([[2.0, -2.0]] * 4), np.array([[1.0, 9.0]] * 4)
    for weights, first in [(None, 0), ("balanced", 1), (np.array([1, 9]), 1), (np.ones(2), 0)]:
        found = weigh(f_svm, LINE, gaps, y=ONE_IN_TEN, class_weights=weights)
        assert found.scores.argmax(axis=1).tolist() == [first, 0, 0, 0]


def test_probabilities_are_sharper_where_the_left_out_labels_come_out_right():
    sure, unsure = weigh(SVM, {"fits": FITS}), weigh(SVM, {"misfits": MISFITS})
    assert sure.sharpness > 2 * np.sqrt(2) > unsure.sharpness
    assert np.allclose(sure.probabilities.sum(axis=1), 1)
    assert sure.probabilities[0, 0] > 0.95


def test_a_tied_svm_gives_way_to_any_lead_but_not_across_a_gap():
    tied, slight = np.zeros((2, 2)), {"fits": kernel(-1, -1, -1, 1, 1, 1, 0.01, 0.01)}
    found = weigh(tied, slight, gaps=np.array([[1.0, 1.5], [1.0, 3.0]]))
    assert found.scores.argmax(axis=1).tolist() == [1, 0]


def test_equal_weights_change_no_score_and_open_no_gap():
    gaps = np.array([[2.1, 1], [1, 2]])
    plain = weigh(SVM, {"fits": FITS}, gaps)
    weighted = weigh(SVM, {"fits": FITS}, gaps, class_weights=np.array([7.0, 7.0]))
    assert np.allclose(weighted.F, plain.F)
    assert weighted.sharpness == plain.sharpness
    assert weighted.barred.tolist() == [True, False]


def test_a_rare_classs_share_may_rise_to_an_even_one_and_no_further():
    """The one unlabeled row scores about 0.9 for the rare class, so the balanced weights are 1."""
    line = {"line": np.outer([*[-1] * 9, 9, 8], [*[-1] * 9, 9]) / 9}
    plain = weigh(SVM[:1], line, y=ONE_IN_TEN)
    balanced = weigh(SVM[:1], line, y=ONE_IN_TEN, class_weights="balanced")
    assert plain.F[0, 1] > 0.8
    assert np.allclose(balanced.F, plain.F)


def test_models_that_are_dropped_leave_their_weight_to_the_rest():
    class Rough(Kernels):
        least_weight = 0.5  # No two models can both have more weight than this.

    found = by_evidence(SVM, Y, Rough(fits=FITS), np.ones((2, 2)))
    assert np.allclose(found.F, [[1, 0], [0, 1]], atol=0.01)
    assert np.allclose(found.spread, 0)


def test_many_labels_give_an_evidence_too_small_for_a_float_and_are_still_weighed():
    y = np.arange(600) % 2
    fits, misfits = (
        np.append(2 * y - 1, [-1, 1]),
        np.append(np.sign(np.arange(600) - 299.5), [1, -1]),
    )
    kernels = {"fits": np.outer(fits, fits[:600]), "misfits": np.outer(misfits, misfits[:600])}
    found = weigh(SVM, kernels, y=y)
    assert np.isclose(found.weights["fits"], 1)
    assert found.scores.argmax(axis=1).tolist() == [0, 1]
