"""Each key is checked by solving the problem from its words, without the textbook's code."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import hypergeom
from sklearn.cluster import KMeans
from sklearn.svm import SVC

from s3vm_ref import selection, structure, transduce
from s3vm_ref.course.problems import MAKERS, problem_for, problem_sheet

from ..helpers import column


def numbers(text):
    return [float(number) for number in re.findall(r"(?<![\w.])[-+]?\d+(?:\.\d+)?", text)]


def lines(problem):
    return [np.array(numbers(" ".join(map(str, line)))) for line in problem.table.values()]


def margin(problem):
    _, x, y = lines(problem)
    machine, alpha = SVC(kernel="linear", C=10, tol=1e-9).fit(x.reshape(4, 2), y), np.zeros(4)
    alpha[machine.support_] = abs(machine.dual_coef_[0])
    return alpha, machine.coef_[0], machine.intercept_, 1 / np.linalg.norm(machine.coef_)


def kernel(problem):
    negative, positive, C, width = numbers(problem.setting)
    machine = SVC(C=C, gamma=width**-2, tol=1e-9).fit(column(negative, positive), [-1, 1])
    f = machine.decision_function([numbers(list(problem.answers)[-1])])
    return np.exp(-(((negative - positive) / width) ** 2)), abs(machine.dual_coef_[0]), f


def transduction(problem):
    (*U, C), (L, y) = numbers(problem.setting), lines(problem)
    r = np.mean(y > 0)
    positives = round(6 * r)
    first, last = (L[y < 0].max() + L[y > 0].min()) / 2, (U[-positives] + U[-positives - 1]) / 2
    return first, positives, C * (1 - r) / r, last, [x for x in U if (x > first) != (x > last)]


def clusters(problem):
    *X, a, b = numbers(problem.setting)
    first, last = (KMeans(2, init=column(a, b), max_iter=n, tol=0).fit(column(*X)) for n in (1, 99))
    return first.cluster_centers_[:, 0], last.cluster_centers_[:, 0], last.inertia_


def propagation(problem):
    (ends, weights), W = lines(problem), np.zeros((4, 4))
    W[tuple(ends.astype(int).reshape(4, 2).T)] = weights
    return (W + W.T).sum(axis=1)[2:], *structure.propagate(W + W.T, [0, 1]).F


def paths(places):
    tree = structure.single_linkage(abs(column(*places) - places))
    lengths = structure.path_lengths(tree, [1, -1])
    return tree.heights, lengths.p[2:], lengths.n[2:], (lengths.n - lengths.p)[2:]


def voted(y_svm, y_s3vm, t, epsilon):
    B = (y_svm != y_s3vm) & (abs(t) >= epsilon * 8)
    return B, np.where(B & (y_s3vm[B] @ t[B] >= 0), y_s3vm, y_svm)


def three_rules(problem):
    rows, y_svm, y_s3vm, cluster, score, t = lines(problem)
    eta, epsilon = numbers(" ".join(problem.answers))
    h = y_s3vm * (2 * score - 1)
    taken = (h >= 0) & (h >= sorted(h)[-int(eta * 6)])
    by_clusters = selection.s3vm_c(y_svm, y_s3vm, [1, -1], np.append([0, 1], cluster.astype(int)))
    B, labels = voted(y_svm, y_s3vm, t, epsilon)
    return by_clusters.labels, np.where(taken, y_s3vm, y_svm), rows[B], labels


def safety(problem):
    _, y_svm, y_s3vm, t, hidden = lines(problem)
    B, labels = voted(y_svm, y_s3vm, t, *numbers(problem.setting))
    gain = np.sum(y_s3vm[B] == hidden[B]) - np.sum(y_svm[B] == hidden[B])
    return y_s3vm[B] @ t[B], gain, np.sum(y_svm != hidden), np.sum(labels != hidden)


def certificate(problem):
    negative, positive, _, alpha, b = numbers(problem.setting)
    w = alpha * (positive - negative)
    margins = np.array([-(w * negative + b), w * positive + b])
    shares = np.where(margins < 1, (1 - alpha) * (1 - margins), alpha * (margins - 1))
    dual = 2 * alpha - w**2 / 2
    return dual + shares.sum(), dual, shares, "yes" if shares.sum() < 1e-9 else "no"


def evidence(problem):
    noise, (_, K_01, K_20, K_21) = numbers(problem.setting)[-1], lines(problem)
    scores = (K_20 - K_21) / 2 / (1 + noise - K_01)
    weights = np.sqrt((1 + noise - K_01) / (1 + noise + K_01))
    return scores, weights, scores @ weights / weights.sum()


def audit(problem):
    D, d, wins = map(int, numbers(problem.setting)[:3])
    W = max(W for W in range(D) if W - wins <= (D - W) - (d - wins))
    chance = hypergeom.sf(wins - 1, D, W, d)
    return W, chance, "the method's" if chance < 0.05 else "the SVM's"


def whole(problem):
    *places, C, _ = numbers(problem.setting)
    X = column(*places)
    result = transduce(X[:2], [1, -1], X[2:], "s3vm-us", kernel="linear", C=C)
    return result.svm_labels, result.s3vm_labels, paths(places)[-1], result.labels


SOLVERS = [margin, kernel, transduction, clusters, propagation]
SOLVERS += [lambda problem: paths(numbers(problem.setting)), three_rules, safety, certificate]
SOLVERS += [evidence, audit, whole]


@pytest.mark.filterwarnings("ignore::s3vm_ref.DoubtWarning")
@pytest.mark.parametrize("chapter", MAKERS)
def test_the_key_answers_the_words_and_students_get_different_problems(chapter):
    problems = [problem_for(f"student {i}", chapter, seed=1) for i in range(12)]
    for problem in problems:
        for key, answer in zip(
            problem.answers.values(), SOLVERS[chapter - 1](problem), strict=True
        ):
            if isinstance(key, str):
                assert key == answer
            else:
                assert_allclose(np.array(key, dtype=float), np.squeeze(answer), atol=2e-4)
    assert len({(problem.setting, str(problem.table)) for problem in problems}) >= 9


def test_a_sheet_is_its_key_without_the_answers_and_hides_the_seed():
    sheet, key = (problem_sheet("Zoë", list(MAKERS), 987654, key) for key in (False, True))
    assert re.sub(r" \*\*.*\*\*", "", key).replace("# Key", "# Problems") == sheet != key
    assert "987654" not in sheet
    assert problem_sheet("Zoë", list(MAKERS), 987655) != sheet


def test_a_problem_does_not_depend_on_the_other_chapters_or_on_how_an_accent_is_stored():
    alone = problem_sheet("Zo\u00eb", [6], 5).partition("## ")[2]
    assert alone in problem_sheet("Zoe\u0308", [1, 6], 5)
