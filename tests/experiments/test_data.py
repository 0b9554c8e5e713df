import numpy as np
import pytest

from s3vm_ref.experiments.data import BENCHMARK, draw_labeled, load
from s3vm_ref.kernels import distances, mean_distance

# Columns, positives, negatives, and delta under the paper's scaling.
UCI = {
    "house": (16, 108, 124, 2.6488),
    "house-votes": (16, 267, 168, 1.5661),
    "heart-statlog": (13, 120, 150, 1.6760),
    "ionosphere": (33, 225, 126, 2.0238),
    "vehicle": (18, 218, 217, 1.1541),
    "wdbc": (14, 357, 212, 0.5367),
    "clean1": (166, 207, 269, 3.9404),
    "isolet": (51, 300, 300, 9.8633),
    "breastw": (9, 239, 444, 1.1130),
    "australian": (42, 383, 307, 2.5703),
    "diabetes": (8, 268, 500, 0.6048),
    "german": (59, 300, 700, 3.7374),
    "optdigits": (64, 572, 571, 2.7394),
    "sat": (36, 1533, 1508, 1.5204),
}


@pytest.mark.parametrize("name", UCI)
def test_a_bundled_set_is_built_right(name):
    data = load(name).as_in_paper()
    delta = round(mean_distance(distances(data.X)), 4)
    assert (data.X.shape[1], np.sum(data.y == 1), np.sum(data.y == -1), delta) == UCI[name]


@pytest.mark.parametrize("name", [*BENCHMARK, "haberman"])
def test_splits_are_distinct_and_have_both_classes(name):
    data = load(name)
    splits = [data.split(10, number) for number in range(data.splits)]
    assert len({frozenset(L) for L, _ in splits}) == (12 if name in BENCHMARK else 30)
    for L, U in splits:
        assert (len(L), set(data.y[L])) == (10, {-1, 1})
        assert np.array_equal(np.sort(np.append(L, U)), np.arange(len(data.y)))
    assert np.array_equal(data.split(10, 0, seed=1)[0], splits[0][0]) == (name in BENCHMARK)


def test_bad_requests_are_named():
    with pytest.raises(ValueError, match="no data set has the name 'heart'"):
        load("heart")
    with pytest.raises(ValueError, match="cannot label 3 of 3"):
        draw_labeled(np.array([0, 1, 1]), 3, np.random.default_rng(0))
