import cvxopt
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog
from scipy.stats import beta

from s3vm_ref.kernels import distances
from s3vm_ref.selection import consensus, plausible_ratios, s4vm
from s3vm_ref.selection.by_worst_case import maximise_least
from s3vm_ref.structure import single_linkage
from s3vm_ref.testing.strategies import signs
from s3vm_ref.textbook.beyond import consensus as plain

from ..helpers import column


@st.composite
def labelings(draw):
    u = draw(st.integers(1, 12))
    return draw(signs(u)), np.array(draw(st.lists(signs(u), min_size=1, max_size=6)))


@settings(max_examples=200)
@given(labelings(), st.sampled_from([1, 1.5, 3]))
def test_s4vm_is_never_worse_than_the_svm_if_a_candidate_is_true(drawn, risk):
    y_svm, candidates = drawn
    choice = s4vm(y_svm, candidates, risk)
    for truth in candidates:
        assert np.sum(choice.labels == truth) >= np.sum(y_svm == truth)
    assert_array_equal(choice.selected, choice.labels != y_svm)
    assert choice.worst_gain < 0 or choice.selected[choice.against == len(candidates)].all()


@given(labelings(), st.sampled_from([0.5, 1, 3]))
def test_s4vm_solves_its_linear_program(drawn, risk):
    s, T = drawn

    def values(y):  # gain - risk * loss, where row i is changed to the degree (1 - s_i y_i) / 2
        return np.where(s != T, 1, -risk) @ ((1 - s * y) / 2)

    d = values(0 * s)
    c = np.transpose([values(unit) - d for unit in np.eye(len(s))])
    bounds = [(-1, 1)] * len(s) + [(None, None)]
    best = -linprog([0] * len(s) + [-1], np.c_[-c, np.ones(len(T))], d, bounds=bounds).fun
    assert values(s4vm(s, T, risk).relaxed).min() == pytest.approx(best, abs=1e-6)
    assert np.min(c @ maximise_least(c, d) + d) == pytest.approx(best, abs=1e-6)


def test_s4vm_clips_the_solvers_step_beyond_a_bound(monkeypatch):
    answer = {"x": cvxopt.matrix([-1.01, 1.01, 0]), "status": "optimal"}
    monkeypatch.setattr(cvxopt.solvers, "lp", lambda *_, **__: answer)
    assert s4vm([1, 1], [[-1, 1]]).relaxed.tolist() == [-1, 1]


@pytest.mark.parametrize("risk", [0, 3, 1e2, 1e4, 1e8, 1e12])
@pytest.mark.parametrize("copies", range(1, 9))
def test_s4vm_answers_at_any_risk(risk, copies):
    assert s4vm([-1, -1], [[-1, -1]] * copies, risk).worst_gain == 0
    assert s4vm([-1, -1], [[1, 1]] * copies, min(risk, 1e4)).labels.tolist() == [1, 1]


def test_s4vm_reads_the_solvers_status(monkeypatch):
    monkeypatch.setattr(cvxopt.solvers, "lp", lambda *_, **__: {"x": None, "status": "unknown"})
    with pytest.raises(ValueError, match="could not solve S4VM's linear program"):
        s4vm([1, 1], [[-1, 1]])


def test_s4vm_on_small_cases(capfd):
    alone = s4vm([1, 1, -1], [[1, -1, 1]])
    assert (alone.labels.tolist(), alone.worst_gain) == ([1, -1, 1], 2)
    split = s4vm([1, 1, 1], [[-1, -1, 1], [-1, 1, -1]])
    assert (split.labels.tolist(), split.against.tolist()) == ([-1, 1, 1], [2, 1, 1])
    assert s4vm([1, 1], [[-1, 1], [1, 1]]).labels.tolist() == [1, 1]
    # Each row is contradicted by all candidates but one: 3 gains just outweigh a loss, 2 do not.
    assert s4vm([1] * 5, 2 * np.eye(5) - 1).worst_gain == 1
    assert not s4vm([1] * 3, 2 * np.eye(3) - 1).selected.any()
    # With 3 gains for a loss every uniform answer is as good, and the 0 that is found is no change.
    assert not s4vm([1] * 4, 2 * np.eye(4) - 1).selected.any()
    even = s4vm([1] * 4, [[1, -1, -1, 1], [-1, -1, 1, -1], [1, -1, -1, 1]], risk=1)
    assert (even.worst_gain, even.labels.tolist()) == (0, [1, -1, -1, 1])  # No loss, so it stands.
    assert capfd.readouterr() == ("", "")
    with pytest.raises(ValueError, match="at least one labeling"):
        s4vm([1], np.ones((0, 1)))
    with pytest.raises(ValueError, match="risk"):
        s4vm([1], [[1]], -1)


@pytest.mark.parametrize(
    ("positives", "negatives"), [(1, 1), (1, 9), (60, 40), (3, 2000), (2000, 1), (1000, 1000)]
)
def test_plausible_ratios_are_beta_quantiles(positives, negatives):
    expected = beta.ppf([0.05, 0.25, 0.75, 0.95], positives + 1, negatives + 1)
    assert_allclose(plausible_ratios([1] * positives + [-1] * negatives), expected, atol=2e-6)


def test_plausible_ratios_stay_valid_for_a_very_rare_class():
    ratios = plausible_ratios([1] + [-1] * 20_000)
    assert np.all(np.diff([0, *ratios, 1]) > 0)


def both_forms(y_svm, candidates, y, X, epsilon):
    """The fast form's choice, once the plain form is seen to give the same labels."""
    choice = consensus(y_svm, candidates, y, single_linkage(distances(X)), epsilon)
    arrays = map(np.array, (y_svm, candidates, y))
    assert_array_equal(plain.consensus(*arrays, distances(X), epsilon), choice.labels)
    return choice


@pytest.mark.parametrize(
    ("errors", "silent", "expected"),
    [(0, 2, [0, 1, 3, 4]), (1, 1, [0, 1, 3]), (2, 2, [0]), (0, 0, [0])],
    ids=["strong", "just strong", "overlapping classes", "few rows"],
)
def test_consensus_asks_for_more_support_when_the_case_is_weak(errors, silent, expected):
    y = np.array([1, 1, 1, -1, -1, -1, -1])
    # The tree supports row 0 strongly and row 1 weakly, opposes row 2, and is silent on the rest.
    x = [0, 0, 0, 10, 10, 10, 10, 1, -4, 12, *(100 * 2 ** np.arange(6))]
    candidate = np.r_[-y[:errors], y[errors:], [1] * (3 + silent), [-1] * (6 - silent)]
    choice = both_forms([-1] * 9, [candidate] * 2, y, column(*x), epsilon=3 / 16)
    assert choice.t[:4].tolist() == [3, 1, -2, 0]
    assert (choice.errors, np.flatnonzero(choice.selected).tolist()) == (errors, expected)


@pytest.mark.parametrize(
    ("errors", "against", "expected"),
    [
        (0, [4, 5, 5, 5, 4, 3], [0, 1, 2, 3, 4]),
        (0, [4, 5, 5, 4, 4, 4], [0]),  # Only unanimous rows make a case substantial.
        (0, [3, 5, 5, 4, 4, 4], []),
        (1, [4, 5, 5, 5, 4, 4], []),
        (1, [5, 5, 5, 5, 4, 4], [0]),
    ],
)
def test_only_credible_candidates_overrule_one_dissenter(errors, against, expected):
    # The tree supports row 0 confidently, and is silent on the rest.
    X = column(0, 10, 1, *(100 * 2 ** np.arange(5)))
    votes = np.where(np.arange(5)[:, None] < against, 1, -1)
    candidates = np.c_[np.tile([1, 1 if errors else -1], (5, 1)), votes]
    choice = both_forms([-1] * 6, candidates, [1, -1], X, epsilon=0.1)
    assert choice.S.tolist() == [count >= 4 for count in against]
    assert np.flatnonzero(choice.selected).tolist() == expected


def test_consensus_counts_shares_and_the_rarer_class():
    y, tree = [1, -1, -1, -1, -1], single_linkage(distances(column(0, 9, 9, 9, 9, 1)))
    assert not consensus([-1], [[*y, 1], [*y, 1], [*y, -1]], y, tree).S.any()
    assert not consensus([-1], [[-1] * 6], y, tree).credible
    with pytest.raises(ValueError, match="epsilon"):
        consensus([-1], [[*y, 1]], y, tree, -1)


def test_three_candidates_of_four_are_too_few_and_epsilon_is_a_tenth():
    y, X = [1, -1], column(0, 10, 1)
    assert not both_forms([-1], [[*y, 1]] * 3 + [[*y, -1]], y, X, epsilon=0.1).selected.any()
    # The candidate is not credible, so the tree's support of 1 must reach epsilon times 3 rows.
    assert consensus([-1], [[1, 1, 1]], y, single_linkage(distances(X))).selected.all()


def test_s4vm_without_unlabeled_rows_has_nothing_to_change():
    assert s4vm([], [[]]).labels.tolist() == []
