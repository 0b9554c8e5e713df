"""Right answers pass, and a wrong one is told what is wrong with it."""

import copy
from pathlib import Path

import pytest

from s3vm_ref import testing
from s3vm_ref.course.exercises import EXERCISES
from s3vm_ref.course.grading import grader
from s3vm_ref.course.grading.comparison import compare
from s3vm_ref.course.grading.feedback import explain_values
from s3vm_ref.course.grading.grader import grade
from s3vm_ref.course.grading.handins import HandIn
from s3vm_ref.course.grading.worker import Reply
from s3vm_ref.course.sources import solution
from s3vm_ref.textbook.svm import svm


class InProcess:
    """Stands in for a student's process where only the grading is tested, and starts at once."""

    running = True

    def __init__(self, exercise, hand_in, seconds):
        self.source, self.textbook = hand_in.source, {}
        exec(solution(exercise), self.textbook)

    def start(self):
        self.names = {}
        exec(self.source, self.names)
        return Reply()

    stop = start

    def call(self, function, arguments, borrowed=()):
        self.names.update({name: self.textbook[name] for name in borrowed})
        return Reply(self.names[function](*copy.deepcopy(arguments)))


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setattr(grader, "StudentProcess", InProcess)
    monkeypatch.setattr(testing.engine.shrink, "SHRINK_SECONDS", 0)


def graded(name, source, cases=5):
    return grade(EXERCISES[name], HandIn("mine.py", source, Path("nowhere").absolute()), 0, cases)


def changed(name, old, new):
    source = solution(EXERCISES[name])
    assert source.count(old) == 1
    return source.replace(old, new)


@pytest.mark.parametrize("name", EXERCISES)
def test_the_textbooks_answer_gets_full_credit(quick, name):
    result = graded(name, solution(EXERCISES[name]))
    assert (result.passed, result.faults) == (result.parts, [])


PLAIN_CVXOPT = """
import numpy as np
from cvxopt import matrix, solvers

def svm(K, y, C):
    alpha = solve_dual(K, y, C)
    return alpha, best_bias(K, y, C, alpha)

def solve_dual(K, y, C):
    m = len(y)
    G, h = np.vstack([-np.eye(m), np.eye(m)]), np.append(np.zeros(m), C)
    arguments = np.outer(y, y) * K, -np.ones(m), G, h, y[np.newaxis] * 1.0, 0.0
    return np.ravel(solvers.qp(*map(matrix, arguments))["x"])

def best_bias(K, y, C, alpha):
    f = K @ (alpha * y)
    return min(y - f, key=lambda b: C @ np.maximum(0, 1 - y * (f + b)))
"""

OTHER_RIGHT_ANSWERS = {
    "cvxopt as it comes, printing, and the first best bias": ("dual", PLAIN_CVXOPT),
    "clusters numbered backwards": (
        "kmeans",
        changed("kmeans", "return clusters", "return clusters.max() - clusters"),
    ),
    "merges of the student's own type, with their nodes exchanged": (
        "linkage",
        changed("linkage", "append((node[a], node[b],", "append(Mine(node[b], node[a],")
        + "import collections\nMine = collections.namedtuple('Mine', 'a b height size')",
    ),
}


@pytest.mark.parametrize(("name", "source"), OTHER_RIGHT_ANSWERS.values(), ids=OTHER_RIGHT_ANSWERS)
def test_a_right_answer_need_not_be_the_textbooks(name, source):
    assert graded(name, source).faults == []


@pytest.mark.parametrize(
    ("old", "new", "right_part", "expected"),
    [
        ("q=-np", "q=np", "best_bias", ["yours [0 0]", "right [0.5 0.5]", "q = +1"]),
        ("np.outer(y, y) * K", "K", "best_bias", ["yours [0.125 0.125]", "K takes the place of Q"]),
        ("P=Q", "P=-Q", "best_bias", ["Rank(A) < p", "P is Q, and", "P=-Q"]),
        (
            "return (best.min() + best.max()) / 2",
            "print('kinks', kinks); return kinks[alpha > 1e-6].mean()",
            "solve_dual",
            ["yours -0.66667", "right -1", "mean over all support vectors", "kinks [-1. -1.  0.]"],
        ),
    ],
)
def test_each_mistake_in_the_dual_gets_its_own_message(old, new, right_part, expected):
    result = graded("dual", changed("dual", old, new))
    report = " ".join(result.report("mine.py").split())
    assert [words for words in expected if " ".join(words.split()) not in report] == []
    assert right_part in result.passed
    assert "not tried odd inputs" in report


def test_a_wrong_helper_is_not_charged_to_its_caller():
    result = graded("paths", changed("paths", "range(1, len(merges) + 1)", "range(len(merges))"))
    assert result.passed == ["path_lengths"]
    assert "Every entry is off by -1" in result.faults[1].details


@pytest.mark.parametrize("returned", [None, "ab", ([1], 2, 3), ([[1], [1, 2]], 0)])
def test_an_answer_of_another_form_is_shown_beside_a_right_one(returned):
    part = EXERCISES["dual"].parts[0]
    (example,) = part.examples
    comparison = compare(part, example.arguments, returned, svm(**example.arguments))
    details = explain_values(part, example, comparison, [], "").details
    assert "right ([0.25 0.25 0 0], -1)" in details


def test_an_answer_that_knows_only_the_examples_fails_on_odd_inputs(quick):
    source = changed("audit", "    ties = d", "    if losses > 1: return 0\n    ties = d")
    result = graded("audit", source, cases=50)
    assert [fault.part for fault in result.faults] == ["odd inputs"]


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("tsvm", "np.argsort(-f,", "np.argsort(f,", "put the lowest first"),
        (
            "tsvm",
            "C_u = s * np.where(assigned > 0, C_positive, C_negative)",
            "if s == FIRST_SHARE or not pair:"
            "    C_u = s * np.where(assigned > 0, C_positive, C_negative)",
            "cost of its new label",
        ),
        ("dual", "kinks = y - unbiased", "kinks = 1 - y * unbiased", "needs the score -1"),
        ("audit", "D - W - ties + 1", "D - W + 1", "at least the ties"),
        ("s3vm-us", "= Fraction(str(epsilon))", "= epsilon", "0.28 * 25 is exactly 7"),
        ("repair", "t[B] >= y_svm", "t[B] > y_svm", "a tie goes to the S3VM"),
        (
            "paths",
            "        if math.isclose(",
            "        if len(steps) < 6 and math.isclose(",
            "With the textbook's merge_steps in place of yours, this input passes",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_that_most_inputs_hide_is_caught_and_explained(quick, name, old, new, words):
    result = graded(name, changed(name, old, new), cases=5 if name == "s3vm-us" else 300)
    assert words in " ".join(result.faults[-1].details.split())


PARTS = [part for exercise in EXERCISES.values() for part in exercise.parts if part.mistakes]


@pytest.mark.parametrize("part", PARTS, ids=lambda part: part.name)
def test_the_examples_catch_every_common_mistake(part):
    right = {}
    exec(solution(next(e for e in EXERCISES.values() if any(p is part for p in e.parts))), right)
    for words, mistaken in part.mistakes.items():
        inputs = [example.arguments for example in part.examples]
        answers = [(x, mistaken(**x), right[part.function](**x)) for x in inputs]
        assert not all(compare(part, *answer).agrees for answer in answers), words
