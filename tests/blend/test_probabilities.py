import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import softmax
from scipy.stats import norm
from sklearn.metrics import log_loss

from s3vm_ref.blend.probabilities import best_sharpness, probabilities


def test_probabilities_are_a_softmax_that_no_score_overflows():
    scores = np.array([[0.1, 0.7, 0.2], [1e4, -1e4, 0]])
    assert np.allclose(probabilities(scores, 3.0), softmax(3 * scores, axis=1))


def test_the_sharpness_is_the_likeliest_under_its_prior():
    rng = np.random.default_rng(0)
    y = np.arange(12) % 4
    for signal in (-1, 0.2, 1):  # The scores mislead, hint, or tell.
        scores = signal * np.eye(4)[y] + rng.normal(scale=0.1, size=(12, 4))

        def surprise(log_sharpness, scores=scores):
            p = softmax(np.exp(log_sharpness) * scores, axis=1)
            return log_loss(y, p, normalize=False) - norm(np.log(4), 0.5).logpdf(log_sharpness)

        best = minimize_scalar(surprise, bounds=(-3, 4), method="bounded").x
        found = np.log(best_sharpness(scores, np.eye(4)[y]))
        assert abs(found - best) <= 0.05  # the step between the values that are tried
