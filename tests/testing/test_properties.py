"""Each cell of the tables in docs/properties.md, and the tools that test it."""

import re
import subprocess
import sys
from ast import literal_eval
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import Phase, given, settings

from s3vm_ref import transduce
from s3vm_ref.kernels import distances, gaussian_kernel, mean_distance
from s3vm_ref.pipeline import METHODS
from s3vm_ref.selection import s3vm_c, s3vm_p, s3vm_us
from s3vm_ref.structure import propagate, single_linkage
from s3vm_ref.testing.properties import (
    RULE_INVARIANTS,
    SYMMETRIES,
    assert_same_labels,
    parametrize_with_properties,
    tied_rows,
)
from s3vm_ref.testing.properties.symmetries import CHANGES, changed_rows, labels_by
from s3vm_ref.testing.strategies import problems

from ..helpers import ROOT, column

pytestmark = pytest.mark.filterwarnings("ignore::s3vm_ref.DoubtWarning")
PAGE = (ROOT / "docs" / "properties.md").read_text(encoding="utf-8")
# At their defaults these two rules take no row of a small problem.
OPTIONS = {"s3vm-c": {"k": 2}, "s3vm-p": {"eta": 0.5}}


def table(corner):
    """The cells of the table whose first heading is this, by their row and column."""
    lines = re.search(rf"^\| {corner} \|.*\n(\|.*\n)+", PAGE, re.M)[0].replace("`", "").splitlines()
    headings, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
    return {(row[0], name): cell for row in rows for name, cell in zip(headings[1:], row[1:])}


CELLS, EXAMPLES, RULE_CELLS = table("Method"), table("Example"), table("Rule invariant")


def cells(kind):
    found = [place for place, cell in CELLS.items() if re.fullmatch(kind, cell)]
    return pytest.mark.parametrize(("method", "symmetry"), found)


def labeler(method, options=None):
    options = OPTIONS.get(method, {}) if options is None else options
    return lambda L, y, U: transduce(L, y, U, method, **options)


def test_the_table_has_every_method_and_symmetry():
    assert set(CELLS) == {(method, symmetry) for method in METHODS for symmetry in SYMMETRIES}
    assert all(re.fullmatch("holds|except at ties|[A-Z]", cell) for cell in CELLS.values())
    assert {name for name, _ in EXAMPLES} == {cell for cell in CELLS.values() if len(cell) == 1}


@cells("holds")
@settings(max_examples=6)
@given(problem=problems(max_unlabeled=6))
def test_a_symmetry_that_holds_even_at_ties(method, symmetry, problem):
    arguments = labeler(method), problem.X, problem.y
    assert labels_by(*arguments).tolist() == CHANGES[symmetry](*arguments).tolist()


@cells("except at ties")
def test_a_symmetry_that_holds_except_at_ties(method, symmetry):
    SYMMETRIES[symmetry](labeler(method), cases=6, inputs=problems(max_unlabeled=6))


@cells("[A-Z]")
def test_a_counterexample_is_no_tie(method, symmetry):
    name = CELLS[method, symmetry]
    L, y, U = (literal_eval(EXAMPLES[name, part]) for part in ("X_labeled", "y", "X_unlabeled"))
    X = np.array(L + U, dtype=float)
    given = re.findall(r"(\w+)=([\d.]+)", EXAMPLES[name, "Settings"])
    options = {setting: literal_eval(value) for setting, value in given}
    assert changed_rows(CHANGES[symmetry], labeler(method, options), X, np.array(y)).any()


def by_halves(y_svm, y_s3vm, y, X):
    return s3vm_c(y_svm, y_s3vm, y, (X[:, 0] > X[:, 0].mean()).astype(int))


def by_graph(y_svm, y_s3vm, y, X):
    D = distances(X)
    return s3vm_p(y_svm, y_s3vm, propagate(gaussian_kernel(D, mean_distance(D)), y), eta=0.5)


def by_tree(y_svm, y_s3vm, y, X):
    return s3vm_us(y_svm, y_s3vm, y, single_linkage(distances(X)), epsilon=0.1)


@pytest.fixture
def first_counterexample(monkeypatch):
    monkeypatch.setattr("s3vm_ref.testing.properties.drawing.PHASES", [Phase.generate])


@pytest.mark.parametrize(("invariant", "rule"), RULE_CELLS)
def test_each_rule_has_the_invariants_that_it_is_said_to(invariant, rule, first_counterexample):
    function = {"s3vm-c": by_halves, "s3vm-p": by_graph, "s3vm-us": by_tree}[rule]
    if RULE_CELLS[invariant, rule] == "holds":
        RULE_INVARIANTS[invariant](function, cases=15)
    else:
        with pytest.raises(AssertionError, match="at the unlabeled rows"):
            RULE_INVARIANTS[invariant](function, cases=200)


def nearest_label(L, y, U):
    return y[distances(U, L).argmin(axis=1)]


BREAKS = {
    "row order": lambda L, y, U: np.full(len(U), y[0]),
    "class names": lambda L, y, U: np.full(len(U), y.max()),
    "unit": lambda L, y, U: np.where(U[:, 0] > 50.5, 1, -1),
    "origin": lambda L, y, U: y[(U @ L.T).argmax(axis=1)],
    "rotation": lambda L, y, U: np.where(U[:, 0] > L[:, 0].mean(), 1, -1),
    "constant column": lambda L, y, U: np.full(len(U), (-1) ** U.shape[1]),
    "doubled column": nearest_label,
    "copied row": lambda L, y, U: np.full(len(U), (-1) ** len(U)),
}
BREAKS_A_RULE = {
    "keeps agreed labels": lambda y_svm, y_s3vm, y, X: -y_svm,
    "treats the classes alike": lambda y_svm, y_s3vm, y, X: np.maximum(y_svm, y_s3vm),
    "ignores the row order": lambda y_svm, y_s3vm, y, X: np.append(y_s3vm[:1], y_svm[1:]),
}


@pytest.mark.parametrize("name", [*SYMMETRIES, *BREAKS_A_RULE])
def test_each_property_can_fail(name, first_counterexample):
    with pytest.raises(AssertionError, match=r"X_labeled|y_s3vm"):
        (SYMMETRIES | RULE_INVARIANTS)[name]((BREAKS | BREAKS_A_RULE)[name], cases=200)


def test_a_tie_is_no_counterexample():
    X, y = column(0, 2, 1), np.array([1, -1])
    assert labels_by(nearest_label, X, y) != CHANGES["row order"](nearest_label, X, y)
    assert not changed_rows(CHANGES["row order"], nearest_label, X, y).any()


def test_a_comparison_ignores_tied_rows_alone():
    scored = SimpleNamespace(labels=["a", "b"], scores=[[0.5, 0.4999], [0.1, 0.9]])
    assert tied_rows([0.0005, -0.1]).tolist() == tied_rows(scored.scores).tolist() == [True, False]
    assert_same_labels(["b", "b"], scored)
    with pytest.raises(AssertionError, match=r"rows \[1\] are not tied"):
        assert_same_labels(scored, ["b", "a"])


def test_the_pages_example_makes_a_pytest_test_of_each_property(tmp_path):
    (tmp_path / "test_mine.py").write_text(re.search(r"```py\n(.*?)```", PAGE, re.S)[1])
    command = [sys.executable, "-m", "pytest", "-q", "-k", "unit"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "1 passed, 7 deselected" in done.stdout


def test_only_the_named_failures_are_expected():
    tests = parametrize_with_properties([nearest_label], SYMMETRIES, ["unit"]).args[1]
    assert [test.id for test in tests if test.marks[0].args[0]] == ["nearest_label: unit"]
    with pytest.raises(ValueError, match="expected_failures"):
        parametrize_with_properties([nearest_label], SYMMETRIES, ["units"])


@pytest.mark.parametrize("invariant", RULE_INVARIANTS.values(), ids=repr)
def test_a_rule_with_the_wrong_number_of_labels_is_told_so(invariant, first_counterexample):
    with pytest.raises(AssertionError, match="labels have the shape"):
        invariant(lambda y_svm, *_: y_svm[:, None])
