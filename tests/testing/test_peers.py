"""No false alarm on programs that are right. The benchmark `checker` runs them at full size."""

from functools import partial

import pytest

from s3vm_ref.testing import (
    COMPONENTS,
    Check,
    CheckFailure,
    check_dual,
    check_method,
    check_propagation,
)
from s3vm_ref.testing.engine import budget

from .peers import PEERS, WHOLE_PEERS, label_propagation, svc


@pytest.mark.parametrize("name", PEERS)
@pytest.mark.filterwarnings("ignore::scipy.cluster.hierarchy.ClusterWarning")
def test_a_right_program_passes(name, small):
    component, function, options = PEERS[name]
    report = Check(COMPONENTS[component])(function, **small, **options)
    assert [coverage.tier for coverage in report.covered] == ["tiny", "real", "hard", "large"]
    assert report.non_trivial > 0
    assert not report.notes


@pytest.mark.parametrize("name", WHOLE_PEERS)
def test_a_right_method_passes(name, few_proven_cases, monkeypatch):
    method, function, options = WHOLE_PEERS[name]
    monkeypatch.setitem(budget.BUDGETS, "quick", budget.Budget(60, most_rows=23))
    report = check_method(function, method, cases=3, budget="quick", **options)
    assert [coverage.tier for coverage in report.covered] == ["tiny", "real", "hard", "large"]


def test_svc_with_a_factor_2_in_its_width_fails(unshrunk):
    with pytest.raises(CheckFailure, match="NO_GAP"):
        check_dual(partial(svc, factor=2), inputs="rows")


def test_label_propagation_really_fails_on_a_remote_row(unshrunk):
    data = {"X": [[0], [1], [2], [7]], "y": [0, 1], "width": 1}
    with pytest.raises(CheckFailure, match="HARMONIC"):
        check_propagation(label_propagation, inputs="rows", data=data)
