"""Which views of a large table win the trial."""

import numpy as np
import pytest

from s3vm_ref.blend import trial
from s3vm_ref.blend.trial import evenly_by_class, promising
from s3vm_ref.blend.views import View

ROWS = 400


@pytest.fixture(autouse=True)
def small_trial(monkeypatch):
    monkeypatch.setattr(trial, "TRIAL_ROWS", 150)
    monkeypatch.setattr(trial, "TRIAL_LABELS", 40)


def kept(tables, y):
    views = [View(rows, {name: 1}) for name, rows in tables.items()]
    return [name for view in promising(views, y, np.random.default_rng(0)) for name in view.powers]


def clear_and_blind(classes):
    """A view in which the classes lie apart, and one that shows nothing of them."""
    noise = np.random.default_rng(0).normal(size=(ROWS, 3))
    return noise + 8 * np.eye(3)[classes], noise


@pytest.mark.parametrize("labels", [21, 300])
@pytest.mark.parametrize("place", range(3))
def test_only_the_view_that_shows_the_classes_is_kept(labels, place):
    classes = np.arange(ROWS) % 3
    clear, blind = clear_and_blind(classes)
    tables = {f"view {number}": clear if number == place else blind for number in range(3)}
    assert kept(tables, classes[:labels]) == [f"view {place}"]


def test_a_rare_class_takes_part_however_many_labels_the_common_one_has():
    classes = np.zeros(ROWS, dtype=int)
    classes[296:300] = 1
    clear, blind = clear_and_blind(classes)
    assert kept({"blind": blind, "clear": clear}, classes[:300]) == ["clear"]


def test_two_labels_are_too_few_to_drop_the_first_view():
    clear, blind = clear_and_blind(np.arange(ROWS) % 2)
    blind[1] = blind[0]  # No view fits worse than one with both labels at the same place.
    assert kept({"blind": blind, "clear": clear}, np.array([0, 1])) == ["blind", "clear"]


@pytest.mark.parametrize(
    ("odds", "expected"),
    [
        ([1, 1, 1], "ab"),
        ([1, 2, 3], "ac"),  # The first is preferred, and then the best.
        ([1, 20, 30], "cb"),
        ([5.9, 1, 0.5], "ab"),
        ([6.1, 1, 0.5], "a"),
    ],
)
def test_at_most_two_views_are_kept_and_none_that_is_far_behind(monkeypatch, odds, expected):
    evidence = iter(np.log(odds))
    monkeypatch.setattr(trial, "_log_evidence", lambda *arguments: next(evidence))
    assert kept(dict.fromkeys("abc", np.zeros((ROWS, 1))), np.array([0, 1])) == list(expected)


@pytest.mark.parametrize(
    ("labels", "classes", "expected"), [(200, 2, "ab"), (201, 2, "b"), (40, 6, "ab"), (41, 6, "b")]
)
def test_with_many_labels_the_best_view_is_enough(monkeypatch, labels, classes, expected):
    evidence = iter([0, 0.2, 0.1])
    monkeypatch.setattr(trial, "_log_evidence", lambda *arguments: next(evidence))
    y = np.arange(labels) % classes
    assert kept(dict.fromkeys("abc", np.zeros((ROWS, 1))), y) == list(expected)


def test_the_classes_take_turns_until_each_runs_out():
    y = np.array([0, 0, 0, 0, 1, 2, 2])
    order = evenly_by_class(y, np.random.default_rng(0))
    assert sorted(order) == list(range(7))
    assert y[order].tolist() == [0, 1, 2, 0, 2, 0, 0]
