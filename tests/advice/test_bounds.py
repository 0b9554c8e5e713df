"""The parts of the audit's bounds, each against a search of every case."""

from fractions import Fraction
from itertools import combinations_with_replacement, product

import pytest

from s3vm_ref.advice import bounds
from s3vm_ref.advice.bounds import Tally
from s3vm_ref.textbook.beyond import audit as plain


@pytest.mark.parametrize("drawn", [1, 2, 5])
def test_the_chance_of_every_lead_is_the_share_of_draws_that_give_it(drawn):
    size = 6
    for wins, losses in product(range(size + 1), repeat=2):
        if wins + losses > size:
            continue
        for lead in range(-drawn, drawn + 1):
            expected = plain.chance_of_lead(lead, size, drawn, wins, losses)
            found = bounds._chance_of_lead(lead, size, wins, losses, drawn)
            assert found == pytest.approx(expected)


@pytest.mark.parametrize("slack", [0, 2])
def test_the_search_finds_the_least_sum_above_every_staircase(slack):
    xs, ys = range(2, 8), range(3, 9)
    for heights in combinations_with_replacement(range(9, 2, -1), len(xs)):
        above = {(x, y) for x, low in zip(xs, heights, strict=True) for y in ys if y >= low}
        if not above:
            continue
        least = min(x + y for x, y in above)
        found = bounds._least_sum(lambda x, y, above=above: (x, y) in above, xs, ys, slack)
        assert max(least - slack, xs[0] + ys[0]) <= found <= least


def test_a_table_whose_chance_is_exactly_the_risk_is_plausible():
    # With one win among 20 rows, a draw of one row shows it with a chance of 1 in 20.
    assert bounds.least_lead(20, 1, wins=1, losses=0, ties=0, risk=0.05) == 1 - 19
    assert bounds.least_lead(20, 1, wins=1, losses=0, ties=0, risk=0.0501) == 2 - 18


@pytest.mark.parametrize(("size", "drawn"), [(5, 3), (9, 6), (14, 4)])
def test_a_lone_agreed_row_that_was_skipped_may_be_right_or_wrong(size, drawn):
    lone, risk = Tally(1, 1, right=0, wrong=0), 0.21

    def chance(right, in_lone, in_disputed):
        return sum(
            plain.hypergeometric(j, size, in_disputed, drawn)
            for j in range(drawn + 1)
            if in_lone + Fraction(size * j, drawn) >= Fraction(size * right, drawn)
        )

    for right in range(drawn + 1):
        disputed = Tally(size, drawn, right, drawn - right)
        tables = product([0, 1], disputed.possible())
        expected = min(sum(table) for table in tables if chance(right, *table) >= risk / 2)
        assert bounds.fewest_right(lone, disputed, risk) == expected


def test_a_group_with_no_checked_row_is_estimated_at_half_right():
    assert Tally(40, 3, right=0, wrong=0).estimate() == 20
