"""The audit's guarantees, by trying every truth and every draw of small tables."""

from collections import Counter
from functools import cache
from itertools import combinations, product
from math import comb, prod

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chisquare, hypergeom

from s3vm_ref import AuditPlan, plan_audit
from s3vm_ref.advice import audit, bounds
from s3vm_ref.textbook.beyond import audit as plain

# The method says 1 everywhere. The baseline says 0 on the disputed rows, which come first.
LOSS, WIN, TIE = 0, 1, 2


def table(D, A):
    return np.ones(D + A, int), np.repeat([0, 1], [D, A])


def plan_of(D, A, rows, confidence=None):
    sure = np.zeros(D + A) if confidence is None else confidence
    return AuditPlan(np.array(rows, dtype=int), *table(D, A), sure)


def failures(verdict, baseline, truth, checked):
    """Whether each claim is false: no worse than the baseline, the accuracy, and the gain."""
    right, before = verdict.labels == truth, baseline == truth
    accuracy, gain = right.sum() / len(truth), (right.sum() - before.sum()) / len(truth)
    return [
        np.delete(right, checked).sum() < np.delete(before, checked).sum(),
        not verdict.accuracy.low <= accuracy <= verdict.accuracy.high,
        not verdict.gain.low <= gain <= verdict.gain.high,
    ]


@pytest.mark.parametrize(("classes", "D", "A", "n"), [(2, 5, 2, 4), (3, 5, 1, 4)])
def test_every_truth_and_every_draw_row_by_row(classes, D, A, n):
    labels, baseline = table(D, A)
    draws = {tuple(plan_audit(labels, baseline, n, seed=seed).rows) for seed in range(300)}
    d = sum(row < D for row in min(draws))
    assert len(draws) == comb(D, d) * comb(A, n - d)
    verdict = cache(lambda rows, answers: plan_of(D, A, rows).conclude(answers, risk=0.45))
    worst = np.zeros(3)
    for truth in map(np.array, product(range(classes), repeat=D + A)):
        found = [
            failures(verdict(rows, tuple(truth[list(rows)])), baseline, truth, rows)
            for rows in draws
        ]
        worst = np.maximum(worst, np.mean(found, axis=0))
    assert 0 < worst.min() <= worst.max() <= 0.45


def splits(total, parts):
    return [c for c in product(range(total + 1), repeat=parts) if sum(c) == total]


def worst_risks(D, A, d, a, risk, most_skipped=0):
    """The greatest chance of each failure over all truths, which matter only by their counts.

    The user may skip some drawn rows, and picks them so as to make a claim false.
    """
    plan = plan_of(D, A, [*range(d), *range(D, D + a)])

    @cache
    def verdict(counts, skipped):
        answered = np.subtract(counts, skipped)
        disputed = [*np.repeat([LOSS, WIN, TIE], answered[:3]), *[None] * sum(skipped[:3])]
        agreed = [*np.repeat([0, 1], answered[3:]), *[None] * sum(skipped[3:])]
        return plan.conclude(disputed + agreed, risk)

    def fails(truth, counts, skipped):
        found = verdict(counts, skipped)
        L, W, _, _, R = np.subtract(truth, counts) + skipped  # among the unchecked rows
        right = d + a - sum(skipped) + R + (W if found.trusted else L)
        gain = right - truth[LOSS] - truth[-1]
        return (
            found.trusted and W < L,
            not found.accuracy.low <= right / (D + A) <= found.accuracy.high,
            not found.gain.low <= gain / (D + A) <= found.gain.high,
        )

    worst = np.zeros(3)
    skips = [s for count in range(most_skipped + 1) for s in splits(count, 5)]
    draws = [x + y for x, y in product(splits(d, 3), splits(a, 2))]
    for truth in (x + y for x, y in product(splits(D, 3), splits(A, 2))):
        ways = np.zeros(3)
        for counts in draws:
            if weight := prod(map(comb, truth, counts)):
                allowed = [s for s in skips if all(map(int.__le__, s, counts))]
                ways += weight * np.any([fails(truth, counts, s) for s in allowed], axis=0)
        worst = np.maximum(worst, ways / (comb(D, d) * comb(A, a)))
    return worst


@pytest.mark.parametrize(
    ("D", "A", "d", "a", "risk"),
    [(20, 0, 8, 0, 0.05), (12, 9, 6, 4, 0.1), (4, 24, 3, 9, 0.2), (9, 3, 5, 0, 0.3)],
)
def test_every_truth_and_every_draw_by_their_counts(D, A, d, a, risk):
    assert 0 < worst_risks(D, A, d, a, risk).max() <= risk


def test_the_enumeration_notices_bounds_that_spend_too_much_risk(monkeypatch):
    def reckless(agreed, disputed, risk):
        return bounds.fewest_right(agreed, disputed, 4 * risk)

    assert worst_risks(30, 0, 12, 0, 0.2)[1] <= 0.2
    monkeypatch.setattr(audit, "fewest_right", reckless)
    assert worst_risks(30, 0, 12, 0, 0.2)[1] > 0.2


def test_no_way_of_skipping_rows_breaks_a_guarantee():
    assert 0 < worst_risks(9, 3, 6, 2, 0.3, most_skipped=2).max() <= 0.3


@pytest.mark.parametrize("ties", [0, 0.6])
def test_a_method_that_is_just_no_better_is_seldom_trusted_on_a_large_table(ties):
    labels, baseline = table(1000, 2000)
    side, runs = int(500 * (1 - ties)), 300
    truth = np.repeat([WIN, LOSS, TIE, 1, 0], [side, side, 1000 - 2 * side, 1400, 600])
    plans = (plan_audit(labels, baseline, 24, seed=seed) for seed in range(runs))
    found = [failures(p.conclude(truth[p.rows], 0.2), baseline, truth, p.rows) for p in plans]
    assert 0 < np.mean(found, axis=0).min() <= np.mean(found, axis=0).max() <= 0.2


def test_the_draw_is_uniform_within_each_group():
    labels, baseline = table(4, 4)
    draws = Counter(tuple(plan_audit(labels, baseline, 4, seed=seed).rows) for seed in range(1500))
    assert len(draws) == comb(4, 2) ** 2
    assert chisquare(list(draws.values())).pvalue > 0.001


def assert_same_as_plain(plan, labels, baseline, answers, risk):
    found = plan.conclude(answers, risk)
    trusted, final, accuracy, gain = plain.audit(labels, baseline, plan.rows, answers, risk)
    assert (found.trusted, found.labels.tolist()) == (trusted, final.tolist())
    assert (found.accuracy.low, found.accuracy.high) == accuracy
    assert (found.gain.low, found.gain.high) == gain


@pytest.mark.parametrize("seed", range(40))
def test_the_plain_form_gives_the_same(seed):
    rng = np.random.default_rng(seed)
    truth, risk = rng.integers(3, size=rng.integers(20, 45)), rng.uniform(0.02, 0.4)
    labels, baseline = (
        np.where(rng.random(len(truth)) < right, truth, rng.integers(3, size=len(truth)))
        for right in rng.uniform([0.4, 0.2], [1, 1])
    )
    plan = plan_audit(labels, baseline, rng.integers(4, 18), seed=seed)
    assert_same_as_plain(plan, labels, baseline, truth[plan.rows], risk)


@pytest.mark.parametrize(
    ("D", "A", "d", "a"),
    [
        (4, 3, 4, 3),
        (10, 4, 6, 2),
        (10, 2, 6, 2),
        (0, 5, 0, 2),
        (12, 2, 8, 1),
        (6, 14, 1, 5),
        (15, 30, 1, 9),
    ],
)
def test_the_plain_form_gives_the_same_for_every_outcome_of_a_small_draw(D, A, d, a):
    plan = plan_of(D, A, [*range(d), *range(D, D + a)])
    for disputed, agreed in product(splits(d, 3), splits(a, 2)):
        answers = np.r_[np.repeat([LOSS, WIN, TIE], disputed), np.repeat([0, 1], agreed)]
        assert_same_as_plain(plan, *table(D, A), answers, risk=0.31)


def test_a_large_tables_bounds_give_away_no_more_than_the_resolution(monkeypatch):
    tallies = bounds.Tally(90_000, 80, 64, 16), bounds.Tally(30_000, 20, 15, 5)

    def both():
        lead = bounds.least_lead.__wrapped__(120_000, 20, 15, 3, 2, 0.05)
        return np.array([bounds.fewest_right.__wrapped__(*tallies, 0.025), lead])

    quick = both()
    monkeypatch.setattr(bounds, "RESOLUTION", 10**9)
    assert set(both() - quick) <= set(range(13))


def test_without_a_dispute_the_interval_is_as_narrow_as_the_hypergeometric_one():
    plan = plan_audit(*table(0, 1000), 100)
    found = plan.conclude([1] * 80 + [0] * 20)
    right = np.arange(1001)
    low = right[hypergeom.sf(79, 1000, right, 100) >= 0.025].min()
    high = right[hypergeom.cdf(80, 1000, right, 100) >= 0.025].max()
    assert np.allclose(
        [found.accuracy.low, found.accuracy.high], np.add([low, high], 20) / 1000, atol=0.0011
    )
    assert (found.accuracy.value, found.gain.low, found.gain.high) == (0.82, 0.02, 0.02)


def test_the_estimates_scale_each_group_up_to_its_size():
    plan = plan_of(200, 800, [*range(20), *range(200, 250)])
    found = plan.conclude([WIN] * 18 + [LOSS] * 2 + [1] * 40 + [0] * 10)
    # 180 wins, 20 losses and 640 right agreed rows are expected, and 12 rows were corrected.
    assert (found.accuracy.value, found.gain.value) == pytest.approx((0.832, 0.172))


def test_a_baseline_that_is_kept_unchanged_gains_nothing():
    gain = plan_of(20, 0, range(5)).conclude([LOSS] * 5).gain
    assert (gain.low, gain.value, gain.high) == (0, 0, 0)


@pytest.mark.parametrize(
    ("n", "D", "A", "drawn"),
    [
        (100, 500, 500, 60),  # Each disputed row is one and a half times as likely.
        (200, 50, 950, 40),  # A fifth of the draw, at least.
        (60, 50, 950, 20),  # Twenty rows, at least,
        (30, 50, 950, 15),  # but not over half of the draw.
        (100, 7, 993, 7),
    ],
)
def test_how_many_disputed_rows_are_drawn(n, D, A, drawn):
    assert np.sum(plan_audit(*table(D, A), n).rows < D) == drawn


@pytest.mark.parametrize(("wins", "trusted"), [(20, True), (15, True), (14, False), (0, False)])
def test_a_clear_lead_is_trusted(wins, trusted):
    plan = plan_audit(*table(200, 800), 100 - 25)
    assert np.sum(plan.rows < 200) == 20
    found = plan.conclude([WIN] * wins + [LOSS] * (20 - wins) + [1] * 55)
    assert (found.trusted, found.wins, found.losses) == (trusted, wins, 20 - wins)
    assert set(np.delete(found.labels, plan.rows)[:180]) == {int(trusted)}


@pytest.mark.parametrize(("D", "A"), list(product([0, 1, 3], repeat=2)))
def test_with_every_row_checked_all_is_known(D, A):
    if D + A == 0:
        with pytest.raises(ValueError, match="empty"):
            plan_audit(*table(D, A), 5)
        return
    found = plan_audit(*table(D, A), 99).conclude([1] * (D + A))
    assert (found.trusted, found.accuracy.low, found.accuracy.high) == (D > 0, 1, 1)
    assert found.gain.low == found.gain.high == D / (D + A)


def test_rows_that_were_not_drawn_are_corrected_but_are_no_evidence():
    plan = plan_of(12, 0, range(6))
    assert plan.conclude([WIN] * 6, risk=0.1).trusted
    found = plan.conclude([WIN] * 6, risk=0.1, others={6: WIN, 7: WIN, 8: WIN, 9: TIE})
    assert not found.trusted  # The lead that the draw showed may all be in the checked rows.
    assert found.labels.tolist() == [1] * 9 + [2, 0, 0]


@pytest.mark.parametrize(
    ("labels", "truth", "final"),
    [
        (["a", "b", "a"], ["a", "longer", None], ["a", "longer", "a"]),
        (np.array(["a", "b", "a"]), ["b", np.nan, "a"], ["b", "b", "a"]),
        (["a", "b", "a"], np.array(["b", "", "a"]), ["b", "b", "a"]),
        ([1, 2, 1], np.array([2, np.nan, 1]), [2, 2, 1]),
        (np.uint8([1, 2, 1]), [-1, 300, None], [-1, 300, 1]),
        (pd.Series([1, 2, 1], index=[7, 8, 9]), pd.array([2, None, 1], "Int64"), [2, 2, 1]),
        (pd.Categorical(["a", "b", "a"]), pd.array(["c", None, "a"], "string"), ["c", "b", "a"]),
        ([True, False, True], [False, None, True], [False, False, True]),
        ([1, 2, 1], [1, "other", None], [1, "other", 1]),
    ],
)
def test_labels_keep_their_type_and_a_new_class_is_not_cut_short(labels, truth, final):
    found = plan_audit(labels, labels, 3).conclude(truth)
    assert repr(found.labels.tolist()) == repr(final)
    assert (len(found.skipped), found.accuracy.low, found.accuracy.high) == (1, 2 / 3, 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plan_audit([1, 2], [1], 1), "baseline has 1"),
        (lambda: plan_audit([[1, 2]], [[1, 2]], 1), "1 dimension"),
        (lambda: plan_audit([1, np.nan], [1, 2], 1), "labels has no label at row 1"),
        (lambda: plan_audit([1, 2], ["1", "2"], 1), "one type"),
        (lambda: plan_audit([1, 2], [1, 2], 0), "n must"),
        (lambda: plan_audit([1, 2], [1, 2], 1, [0.5, np.nan]), "confidence"),
        (lambda: plan_audit([1, 2], [1, 2], 1).conclude([1, 2]), "plan's 1 rows"),
        (lambda: plan_audit([1, 2], [1, 2], 1).conclude(["1"]), "one type"),
        (lambda: plan_audit([1, 2], [1, 2], 1, seed=-1), "seed must"),
        (lambda: plan_audit([1, 2], [1, 2], 1).conclude([1], risk=0), "risk"),
        (lambda: plan_audit([1, 2], [1, 2], 1).conclude([1], risk=1), "risk"),
        (lambda: plan_audit([1, 2], [1, 2], 1).conclude([1], risk=5), "risk"),
        (lambda: plan_audit([1, 2], [1, 2], 2).conclude([1, 2], others={0: 1}), "not drawn"),
        (lambda: plan_audit([1, 2], [1, 2], 1).conclude([1]).certified(95), "target"),
        (lambda: plan_audit([1, 2], [1, 2], 1).conclude([1]).certified(1.5), "target"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("confidence", [-np.arange(9.0), -(np.arange(9.0) // 2)])
def test_certified_rows_fall_short_with_at_most_the_risk_for_every_truth(confidence):
    draws, worst = list(combinations(range(9), 4)), 0

    @cache
    def certified(rows, answers):
        return plan_of(0, 9, rows, confidence).conclude(answers, risk=0.3).certified(0.7).tolist()

    for truth in product([0, 1], repeat=9):
        heads = [certified(rows, tuple(truth[row] for row in rows)) for rows in draws]
        short = [sum(truth[row] for row in head) < 0.7 * len(head) for head in heads]
        worst = max(worst, np.mean(short))
    assert 0.15 < worst <= 0.3


def test_certified_rows_seldom_fall_short_when_a_large_draw_starts_again():
    truth, short = (np.arange(2000) % 9 != 0).astype(int), 0  # Every head is just under 90%.
    for seed in range(60):
        plan = plan_audit(*table(0, 2000), 400, -np.arange(2000), seed)
        short += len(plan.conclude(truth[plan.rows], risk=0.3).certified(0.9)) > 0
    assert 0 < short <= 0.3 * 60


def test_the_confident_rows_are_certified_in_spite_of_an_early_error():
    truth = np.where((np.arange(5000) < 3000) | (np.arange(5000) % 2 == 0), 1, 0)
    plan = plan_audit(*table(10, 4990), 500, confidence=-np.arange(5000))
    truth[plan.rows[11]] = 0
    rows = plan.conclude(truth[plan.rows]).certified(0.95)
    assert rows.tolist() == list(range(10, 10 + len(rows)))
    assert 2900 < len(rows) < 3400
    assert len(plan.conclude(truth[plan.rows]).certified(0.999)) == 0
