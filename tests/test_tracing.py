"""A trace is the real run, its steps fit together, and its page shows them."""

import re
from html.parser import HTMLParser
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from s3vm_ref import trace, transduce
from s3vm_ref.testing.strategies import problems
from s3vm_ref.textbook import predict, rules
from s3vm_ref.textbook.beyond.neighbour_propagation import sharpen
from s3vm_ref.textbook.kernels import distances, gaussian_kernel, mean_distance
from s3vm_ref.textbook.paths import path_lengths
from s3vm_ref.tracing.page import textbook_lines
from s3vm_ref.tracing.recording import TRACED

from .helpers import ROOT, real_rows

pytestmark = pytest.mark.filterwarnings("ignore::s3vm_ref.DoubtWarning")
STRIPS = np.genfromtxt(ROOT / "docs/examples/strips.csv", delimiter=",", skip_header=1)[:, :2]
L, Y, U = STRIPS[[1, 20]], [1, -1], np.delete(STRIPS, [1, 20], axis=0)


class Read(HTMLParser):
    """A page's tags, its text, and its tables as lists of lines."""

    def __init__(self, page):
        super().__init__()
        self.tags, self.text, self.tables, self.addresses, self._in_cell = set(), "", [], [], False
        self.feed(page.replace("\N{MINUS SIGN}", "-"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]
        if tag == "table":
            self.tables.append([])
        elif tag == "tr":
            self.tables[-1].append([])
        elif tag in ("td", "th"):
            self.tables[-1][-1].append("")
            self._in_cell = True

    def handle_endtag(self, tag):
        self._in_cell &= tag not in ("td", "th")

    def handle_data(self, data):
        self.text += data
        if self._in_cell:
            self.tables[-1][-1][-1] += data

    def table(self, heading):
        return next(table for table in self.tables if heading in table[0])


@settings(max_examples=40)
@given(problems(), st.sampled_from(TRACED), st.sampled_from(["gaussian", "linear"]))
def test_a_trace_has_the_result_of_transduce(problem, method, kernel):
    arguments = problem.X_labeled, problem.y, problem.X_unlabeled, method
    run, result = trace(*arguments, kernel=kernel, k=3), transduce(*arguments, kernel=kernel, k=3)
    assert_array_equal(run.labels, result.labels)
    assert_array_equal(run.result.scores, result.scores)


@settings(max_examples=12)
@given(problems(), st.sampled_from(TRACED))
def test_odd_rows_have_a_page(problem, method):
    page = Read(trace(problem.X_labeled, problem.y, problem.X_unlabeled, method).page())
    assert "Why the rows got their labels" in page.text
    assert not re.search(r"\bnan\b", page.text)


@pytest.mark.parametrize("method", TRACED)
@pytest.mark.parametrize(
    "options",
    [
        {"kernel": "polynomial", "class_shares": {-1: 0.3, 1: 0.7}},
        {"kernel": lambda X, Z: X @ Z.T, "solver": "cvxopt", "graph_width": 0.01},
    ],
)
def test_any_option_and_sparse_rows(method, options):
    arguments, reports = (sparse.csr_array(L), Y, sparse.csr_array(U), method), []
    run = trace(*arguments, progress=reports.append, **options)
    assert_array_equal(run.labels, transduce(*arguments, **options).labels)
    assert reports == sorted(reports)
    assert "Why the rows" in run.page()


def test_each_step_follows_from_those_before():
    X, y, _ = real_rows("vehicle", u=120)
    run, D, l = trace(X[:10], y, X[10:]), distances(X, X), 10
    assert run.kernel.delta == pytest.approx(mean_distance(D))
    K, svm, tsvm, rule = run.kernel.K, run.svm, run.tsvm, run.rule
    assert_allclose(K, gaussian_kernel(D, run.kernel.delta), atol=1e-9)
    assert_allclose(svm.scores, K[l:, :l] @ (svm.alpha * y) + svm.bias, atol=1e-9)
    assert svm.scores[tsvm.first_assigned > 0].min() > svm.scores[tsvm.first_assigned < 0].max()

    labels = np.append(y, tsvm.first_assigned)
    for solve in tsvm.solves:
        assert_array_equal(solve.solution.y, labels)
        costs = np.where(labels > 0, solve.C_positive, solve.C_negative)
        assert_allclose(solve.solution.C[l:], costs[l:])
        assert solve.objective == solve.solution.primal
        labels[solve.to_positive], labels[solve.to_negative] = 1, -1
    assert_array_equal(labels[l:], tsvm.assigned)
    assert sum(len(solve.to_positive) for solve in tsvm.solves) > 0

    assert_allclose(D[tuple(rule.hops.T)], rule.tree.heights, atol=1e-9)
    p, n = path_lengths([(int(a), int(b), h, 0) for a, b, h, _ in rule.tree.to_scipy()], y)
    assert_array_equal(rule.t, (n - p)[l:])
    assert_array_equal(rule.B, (svm.labels != tsvm.labels) & (abs(rule.t) >= rule.threshold))
    assert_array_equal(run.labels, rules.s3vm_us(svm.labels, tsvm.labels, y, D, 0.1))


def test_the_steps_of_the_other_two_rules():
    by_clusters, by_graph = trace(L, Y, U, "s3vm-c", k=4), trace(L, Y, U, "s3vm-p", eta=0.58)
    assignments, machines = (
        by_clusters.rule.assignments,
        (by_graph.svm.labels, by_graph.tsvm.labels),
    )
    assert all(b.objective <= a.objective for a, b in pairwise(assignments))
    assert_array_equal(assignments[-1].clusters[2:], by_clusters.rule.clusters)
    assert by_graph.rule.quota == 11
    assert_array_equal(
        by_graph.labels, rules.s3vm_p(*machines, np.array(Y), by_graph.graph.W, 0.58)
    )


@pytest.mark.parametrize("method", TRACED[:5])
@pytest.mark.parametrize(
    "options", [{"kernel": "linear", "C": 0.3, "epsilon": 0.3}, {"width": 1.2, "eta": 0.9, "k": 22}]
)
def test_the_textbook_takes_the_same_settings(method, options):
    assert_array_equal(
        predict(L, Y, U, method, **options), trace(L, Y, U, method, **options).labels
    )


@pytest.mark.parametrize(
    "options",
    [{"kernel": "linear"}, {"C": 0.01}, {"width": 0.5}, {"epsilon": 0.9}, {"k": 3}, {"eta": 1}],
)
def test_each_of_the_textbooks_settings_matters(options):
    X, y, _ = real_rows("vehicle", u=40)
    method = {"k": "s3vm-c", "eta": "s3vm-p"}.get(next(iter(options)), "s3vm-us")
    changed = predict(X[:10], y, X[10:], method, **options)
    assert np.any(changed != predict(X[:10], y, X[10:], method))


def test_the_vote_can_be_worked_from_a_large_page():
    X, y, _ = real_rows("optdigits", u=1100)
    run = trace(X[:10], y, X[10:])
    text = run.page()
    page = Read(text)
    *lines, total = page.table("count \N{MULTIPLICATION SIGN} yS3VM \N{MULTIPLICATION SIGN} t")[1:]
    count, p, n, t, y_s3vm, product = np.array([line[1:] for line in lines], dtype=int).T
    assert (count.sum(), int(total[1])) == (run.rule.B.sum(), run.rule.s3vm_vote)
    assert_array_equal(t, n - p)
    assert product.sum() == count @ (y_s3vm * t) == run.rule.s3vm_vote != 0
    explained = [line[0] for table in page.tables if "why" in table[0] for line in table[1:]]
    assert (
        sorted(map(int, ", ".join(explained).split(", ")))
        == (11 + np.flatnonzero(run.rule.S)).tolist()
    )
    assert len(text) < 1_000_000


def test_the_page_shows_where_the_shares_change_a_label():
    X = np.random.default_rng(1).normal(size=(18, 2))
    run = trace(X[:4], [0, 0, 0, 1], X[4:], "propagation")
    graph, page = run.graph, Read(run.page())
    assert_allclose(graph.limit, graph.sweeps[-1][4:], atol=0.02)
    assert_allclose(sharpen(graph.limit, graph.shares), graph.F)
    assert "those of a plain SVM's predictions" in page.text
    assert "It leads only once the scores are fitted" in page.text


def test_equal_scores_have_different_ranks_and_equal_rows_no_distance():
    text = Read(trace([[-3], [3]], Y, [[0]] * 4, "tsvm").page(follow=[3, 6])).text
    assert re.findall(r"ranks (\d) of 4.*?assigned (..)", text) == [("1", "+1"), ("4", "-1")]
    assert "all rows are equal" in trace([[1], [1]], Y, [[1]], "svm").page(follow=3)


def test_a_followed_row_has_its_paths_and_its_reason():
    run = trace(L, Y, U)
    i = np.flatnonzero(run.labels != run.result.svm_labels)[-1]
    page = Read(run.page(follow=[3 + i]))
    climb = page.table("its labeled +1")[1:]
    p, n = (next(int(line[0]) for line in climb if line[column] != "none") for column in (3, 4))
    assert (p, n) == (run.rule.p[i], run.rule.n[i])
    assert f"Row {3 + i}. Its label is “{run.labels[i]}”" in page.text
    assert "TSVM won B's vote" in page.text
    assert "B = [i for i in S if abs(t[i]) >= threshold]" in page.text


@pytest.mark.parametrize("method", ["s3vm-us", "propagation"])
def test_names_stay_text_and_the_page_needs_no_other_file(method):
    classes = ["<script>alert(1)</script>", "_$\\frac{$ {{ 7 * 7 }} 猫" + "x" * 300]
    run = trace(L, classes, U, method)
    page = Read(run.page(title="<u>t</u>", notes=["<u>n</u>"]))
    assert not page.tags & {"script", "u", "link"}
    assert all(name in page.text for name in [*classes, "<u>t</u>", "<u>n</u>"])
    assert all(address.startswith(("data:", "#")) for address in page.addresses)
    assert Read(run._repr_html_()).tags == {"iframe"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((L, Y, U, "blend"), "method must be one of"),
        ((U[:3], [0, 1, 2], U), "takes two classes, not 3"),
        ((L, Y, np.zeros((4999, 2))), "up to 5,000 rows"),
        ((L, Y, U[:0]), "nothing to trace"),
    ],
)
def test_what_cannot_be_traced_is_refused(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        trace(*arguments)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"follow": [1]}, "no unlabeled row"), ({"numbers": [1] * 22}, "a different number")],
)
def test_a_page_refuses_rows_that_it_lacks(options, cause):
    with pytest.raises(ValueError, match=cause):
        trace(L, Y, U, "svm").page(**options)


def test_an_excerpt_has_every_step_that_is_asked_for():
    lines = textbook_lines("tsvm:tsvm", 2, 3, 6)
    assert re.findall(r"# Step (\d)", lines) == ["2", "3", "6"]
