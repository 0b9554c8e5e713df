import pickle
from pathlib import Path

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import make_moons
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import recall_score
from sklearn.model_selection import FixedThresholdClassifier

from s3vm_ref.blend.probabilities import best_sharpness
from s3vm_ref.estimators import Blend

pytestmark = pytest.mark.filterwarnings("ignore::s3vm_ref.DoubtWarning")


def clouds(m, shares, apart, seed=0):
    """Rows, their classes, and the true probabilities of those."""
    rng, centres = np.random.default_rng(seed), apart * np.eye(len(shares))
    truth = np.append(np.arange(len(shares)), rng.choice(len(shares), m - len(shares), p=shares))
    X = centres[truth] + rng.normal(size=(m, len(shares)))
    return X, truth, softmax(np.log(shares) + X @ centres, axis=1)


def fitted(X, truth, l, **options):
    return Blend(**options).fit(X, np.where(np.arange(len(X)) < l, truth, -1))


@pytest.mark.parametrize("shares", [[0.5, 0.5], [0.85, 0.15], [0.4, 0.3, 0.3]])
@pytest.mark.parametrize("apart", [1.5, 2.5])
def test_probabilities_beat_both_a_constant_and_a_sure_guess_in_old_rows_and_new(shares, apart):
    X, truth, true = clouds(800, shares, apart)
    model = fitted(X[:400], truth[:400], 80)
    for rows in (slice(80, 400), slice(400, None)):
        found = model.predict_proba(X[rows])
        assert np.allclose(found.sum(axis=1), 1)
        assert np.array_equal(found.argmax(axis=1), model.predict(X[rows]))
        sure = np.eye(len(shares))[found.argmax(axis=1)]
        errors = [np.mean((p - true[rows]) ** 2) for p in (found, sure, np.array(shares))]
        assert errors[0] < min(errors[1:])
        assert abs(found.max(axis=1).mean() - np.mean(found.argmax(axis=1) == truth[rows])) < 0.1
    assert np.allclose(model.predict_proba(X[80:400]), model.result_.details.probabilities)


def test_many_rows_outweigh_the_prior_on_the_sharpness():
    scores = np.random.default_rng(0).normal(size=(5000, 3))
    for true in (0.5, 9):
        assert best_sharpness(scores, softmax(true * scores, axis=1)) == pytest.approx(true, 0.05)


def test_a_lower_threshold_and_balanced_weights_each_find_more_of_a_rare_class():
    X, truth, _ = clouds(500, [0.92, 0.08], 1.2)
    model = fitted(X, truth, 100)
    plain = recall_score(truth[100:], model.predict(X[100:]))
    lower = FixedThresholdClassifier(model, threshold=0.1, response_method="predict_proba")
    for other in (lower, fitted(X, truth, 100, class_weight="balanced")):
        assert recall_score(truth[100:], other.predict(X[100:])) > plain + 0.2


def test_scikit_learn_can_calibrate_it_again():
    X, truth, true = clouds(400, [0.5, 0.5], 2)
    found = CalibratedClassifierCV(Blend(), cv=2).fit(X[:200], truth[:200]).predict_proba(X[200:])
    assert np.mean(abs(found - true[200:])) < 0.1


def test_an_estimator_that_was_stored_without_probabilities_has_them():
    model = pickle.loads((Path(__file__).parents[1] / "stored/release-2/Blend.pickle").read_bytes())
    rows = np.vstack([model.model_.X, model.model_.X + 0.01])
    likeliest = model.classes_[model.predict_proba(rows).argmax(axis=1)]
    assert np.array_equal(likeliest, model.predict(rows))


def test_calibration_on_labeled_rows_of_a_fit_with_unlabeled_ones():
    X, truth = make_moons(200, noise=0.15, random_state=0)
    blend = Blend().fit(X, np.where(np.arange(200) < 10, truth, -1))
    calibrated = CalibratedClassifierCV(FrozenEstimator(blend)).fit(X[10:50], truth[10:50])
    assert calibrated.classes_.tolist() == [0, 1]
    assert np.mean(calibrated.predict(X[50:]) == truth[50:]) > 0.8
