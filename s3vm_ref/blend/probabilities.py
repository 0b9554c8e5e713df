"""Turn class scores into probabilities: p_k is proportional to exp(sharpness * score_k)."""

import numpy as np

from ..base.arrays import Floats

# A few labels cannot fix the sharpness, so it has a prior: log-normal around 2 sqrt(c), which suits
# the development sets, with this deviation of its logarithm. Values up to e^3 times off are tried.
PRIOR_DEVIATION = 0.5
LOG_FACTORS = np.linspace(-3, 3, 121)


def probabilities(scores: Floats, sharpness: float) -> Floats:
    return np.exp(_log_probabilities(scores, sharpness))


def best_sharpness(scores: Floats, targets: Floats) -> float:
    """The likeliest one, if each row of `targets` holds that row's true probabilities."""
    tried = 2 * np.sqrt(scores.shape[1]) * np.exp(LOG_FACTORS)
    log_likelihoods = [np.sum(targets * _log_probabilities(scores, value)) for value in tried]
    log_priors = -((LOG_FACTORS / PRIOR_DEVIATION) ** 2) / 2
    return float(tried[np.argmax(log_priors + log_likelihoods)])


def _log_probabilities(scores: Floats, sharpness: float) -> Floats:
    exponents = sharpness * (scores - scores.max(axis=1, keepdims=True))
    return np.asarray(exponents - np.log(np.exp(exponents).sum(axis=1, keepdims=True)))
