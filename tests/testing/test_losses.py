import sys
from functools import partial
from itertools import permutations

import numpy as np
import pytest

from s3vm_ref import transduce
from s3vm_ref.kernels import distances
from s3vm_ref.structure import single_linkage
from s3vm_ref.testing import PaperRule, cluster_assumption, find_loss, search_for_loss
from s3vm_ref.testing.losses.inputs import every_layout
from s3vm_ref.textbook import linkage, paths, rules

from ..benchmarks.small_sizes import dendrograms, given_labels

pytestmark = pytest.mark.filterwarnings("ignore::s3vm_ref.DoubtWarning")


def always(y_svm, y_s3vm, y, X):
    return y_s3vm


def only_on(rows, y_svm, y_s3vm, y, X):
    return y_s3vm if len(X) >= rows else y_svm


@pytest.fixture(scope="module")
def loss():
    return find_loss("s3vm-us")


@pytest.mark.parametrize(("epsilon", "rows"), [(0.1, 5), (0.25, 6)])
def test_s3vm_us_loses_on_few_rows_by_the_textbook_too(epsilon, rows):
    search = search_for_loss("s3vm-us", epsilon=epsilon)
    loss = search.loss
    assert (len(loss.X), search.proved_rows) == (rows, rows - 1)
    D = distances(loss.X)
    p, n = paths.path_lengths(linkage.single_linkage(D), loss.y)
    assert loss.truth.tolist() == np.sign(n - p)[len(loss.y) :].tolist()
    labels = rules.s3vm_us(loss.y_svm, loss.y_s3vm, loss.y, D, epsilon)
    assert np.sum(labels == loss.truth) < np.sum(loss.y_svm == loss.truth)


@pytest.mark.parametrize("m", [3, 4, 5])
def test_the_layouts_have_every_labeled_dendrogram_once(m):
    def shape(D, y):
        """The same for two labeled dendrograms that differ only in the order of their rows."""
        labels = np.append(y, np.zeros(m - len(y), int))
        ranks = np.unique(D, return_inverse=True)[1].reshape(m, m)
        return min(
            (*labels[order], *ranks[np.ix_(order, order)].flat)
            for order in orders
            if sorted(labels) == list(labels[order])
        )

    orders = [list(order) for order in permutations(range(m))]
    expected = {shape(D, y) for D in dendrograms(m) for y in given_labels(m)}
    found = [shape(single_linkage(distances(X)).cophenetic(), y) for y, X in every_layout(m)]
    assert sorted(found) == sorted(expected)


def test_a_loss_past_the_exhaustive_sizes_is_made_as_small_as_can_be():
    search = search_for_loss(partial(only_on, 9), exhaustive_rows=4, cases=2)
    assert (len(search.loss.X), search.proved_rows) == (9, 4)
    assert "Tried without proof" in str(search)
    assert find_loss(partial(only_on, 9), exhaustive_rows=4, most_rows=8, cases=20) is None


def test_the_real_machines_give_the_predictions_and_prove_nothing():
    search = search_for_loss(always, real_machines=True, kernel="linear", C=1)
    loss, l = search.loss, len(search.loss.y)
    real = transduce(loss.X[:l], loss.y, loss.X[l:], "tsvm", kernel="linear", C=1)
    assert loss.y_svm.tolist() == real.svm_labels.tolist() != real.labels.tolist()
    assert loss.y_s3vm.tolist() == real.labels.tolist()
    assert search.proved_rows is None
    assert "That is a proof" not in str(search)


def test_nothing_is_proved_of_the_papers_rules_that_see_distances():
    for rule in ("s3vm-c", PaperRule("s3vm-p", eta=0)):
        assert search_for_loss(rule, most_rows=3, cases=1).proved_rows is None


def test_another_assumption_changes_which_rules_lose():
    def nearest_label(y, X):
        return y[distances(X)[len(y) :, : len(y)].argmin(axis=1)]

    def by_nearest(y_svm, y_s3vm, y, X):
        return np.where(y_s3vm == nearest_label(y, X), y_s3vm, y_svm)

    quick = {"exhaustive_rows": 4, "most_rows": 8, "cases": 100}
    assert find_loss(by_nearest, assumption=nearest_label, **quick) is None
    assert find_loss(by_nearest, assumption=cluster_assumption, **quick) is not None


@pytest.mark.parametrize(
    ("rule", "options", "cause"),
    [
        ("tsvm", {}, "rule must be a function"),
        (lambda y_svm, *_: 0 * y_svm, {}, "the answer of the rule <lambda>"),
        (always, {"epsilon": 0.2}, "epsilon would reach nothing"),
        (always, {"exhaustive_rows": 8}, "at most 7"),
        (always, {"assumption": lambda y, X: y}, "the assumption <lambda> must give"),
        (always, {"assumption": lambda y, X: X[len(y) :, 0] > 0}, "must give -1, 0 or"),
        (always, {"assumption": lambda y, X: None, "most_rows": 4}, "no input met the assumption"),
    ],
)
def test_bad_arguments(rule, options, cause):
    with pytest.raises(ValueError, match=cause):
        find_loss(rule, **options)


def run_test(text, **names):
    exec(text, names)
    names["test_the_rule_is_no_worse_than_the_svm"]()


def test_the_regression_test_fails_until_the_rule_is_mended(loss, monkeypatch):
    with pytest.raises(AssertionError):
        run_test(loss.as_test())
    importing, unnamed = find_loss(always).as_test(), find_loss(lambda a, b, y, X: b).as_test()
    for text, names in ((importing, {}), (unnamed, {"rule": always})):
        with pytest.raises(AssertionError):
            run_test(text, **names)
    run_test(unnamed, rule=partial(only_on, 9))
    monkeypatch.setattr(sys.modules[__name__], "always", PaperRule("s3vm-us", epsilon=1))
    run_test(importing)


def test_the_picture_marks_the_wrong_rows(loss):
    panels = {ax.get_title().split()[0]: ax for ax in loss.figure().axes}
    for name, labels in {"SVM": loss.y_svm, "S3VM": loss.y_s3vm, "rule": loss.labels}.items():
        marked = [text.get_text().endswith("✗") for text in panels[name].texts]
        assert marked == [False] * len(loss.y) + (labels != loss.truth).tolist()
