"""The rows that need no review, against a walk over every head with SciPy's chances."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy.stats import hypergeom

from s3vm_ref.advice.no_review import RESTARTS, certify


def longest_head(confidence, caught, drawn, target, risk):
    size = len(confidence)
    heads = [confidence >= level for level in np.unique(confidence)[::-1]]
    lengths = [int(head.sum()) for head in heads]
    fewest_wrong_if_short = [int((1 - target) * length) + 1 for length in lengths]

    def passes(counts, risk):
        """For each head, whether so few caught rows would be unlikely if it fell short."""
        return hypergeom.cdf(counts, size, fewest_wrong_if_short, drawn) < risk

    starts = [0] + [count for count in RESTARTS if passes(count, risk)[-1]]
    share = risk / len(starts)
    passed = passes([caught[head].sum() for head in heads], share)
    longest = np.full(size, False)
    for count in starts:
        for i in np.flatnonzero(passes(count, share)):
            if not passed[i]:
                break
            longest |= heads[i]
    return longest


def audited_table(seed):
    """Confidences that tie more or less often, and errors that gather among the lower ones."""
    rng = np.random.default_rng(seed)
    size = rng.integers(1, rng.choice([12, 60, 300]))
    confidence = rng.integers(rng.choice([1, 4, size]), size=size).astype(float)
    drawn = rng.integers(1, size + 1)
    doubt = 1 - confidence / (confidence.max() + 1)
    wrong = rng.random(size) < rng.choice([0, 0.1, 0.3, 0.7]) * doubt
    caught = wrong & (rng.permutation(size) < drawn)
    target = Fraction(int(rng.integers(10, 20)), 20)
    return confidence, caught, drawn, target, rng.uniform(0.02, 0.4)


def test_the_longest_head_that_passes_is_certified():
    outcomes = set()
    for seed in range(300):
        confidence, caught, drawn, target, risk = audited_table(seed)
        found = certify(confidence, caught, drawn, float(target), risk)
        expected = longest_head(confidence, caught, drawn, target, risk)
        assert found.tolist() == expected.tolist(), seed
        outcomes.add((found.any(), found.all()))
    assert len(outcomes) == 3  # none, some and all of the rows


@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize(("size", "drawn"), [(4, 3), (20, 12)])
def test_the_same_holds_for_every_target_and_every_number_of_caught_rows(size, drawn, tied):
    confidence = np.zeros(size) if tied else -np.arange(float(size))
    risk = 0.11
    for needed, count in product(range(1, size + 1), range(drawn + 1)):
        target, caught = Fraction(needed, size), np.arange(size) < count
        found = certify(confidence, caught, drawn, float(target), risk)
        assert found.tolist() == longest_head(confidence, caught, drawn, target, risk).tolist()


@pytest.mark.parametrize(("target", "size"), [(0.9, 10), (0.55, 100), (0.28, 25), (1, 1)])
def test_rows_that_were_all_drawn_are_certified_if_and_only_if_they_reach_the_target(target, size):
    allowed = size - round(target * size)
    for wrong in (allowed, allowed + 1):
        found = certify(np.zeros(size), np.arange(size) < wrong, size, target, risk=0.05)
        assert found.tolist() == [wrong == allowed] * size


def test_of_no_rows_none_is_certified():
    assert certify(np.zeros(0), np.full(0, False), 0, 0.9, 0.05).tolist() == []
