"""S4VM (Li and Zhou 2011), the follow-up by the paper's authors.

Several boundaries may run through empty space, and a few labels cannot say which is the right one.
TSVM bets on one. S4VM collects the labelings of U that several of them give, the candidates, and
then seeks the labels that gain most over the SVM's even if the least helpful candidate is true.
"""

import math
from fractions import Fraction

import numpy as np
from cvxopt import matrix, solvers

from ..kmeans import kmeans, random_centres
from ..svm import score, svm

# The published settings.
C_LABELED, C_UNLABELED = 100.0, 0.1
SLACK = Fraction(1, 10)  # A labeling's mean may differ from the mean of y by this much.
MAX_ROUNDS = 200
FLIPPED = 0.2  # the share of the SVM's labels that a start near them flips
HELD_BACK = 0.2  # the share of rows that keep their label in a round, so that descents stay apart
RISK = 3.0  # A loss weighs this many gains.

OPTIONS = {"show_progress": False, "abstol": 1e-10, "reltol": 1e-9}  # for cvxopt
UNDECIDED = 1e-6  # more than cvxopt's error, so that a row that is changed by half stays as it is


def find_candidates(
    K: np.ndarray, y: np.ndarray, y_svm: np.ndarray, starts: int, groups: int, seed: int
) -> np.ndarray:
    """A labeling of U in each row, the best first. The authors take 100 starts and 10 groups."""
    u, rng = len(y_svm), np.random.default_rng(seed)
    # Step 1: start from random labelings, from a fifth that are near the SVM's, and from the SVM's.
    near = starts // 5
    labelings = [rng.choice([-1, 1], u) for _ in range(starts - near)]
    labelings += [np.where(rng.random(u) < FLIPPED, -y_svm, y_svm) for _ in range(near)]
    labelings.append(y_svm)
    # Step 2: improve each, and rank the results by their objective.
    ends = [descend(K, y, labeling, rng) for labeling in labelings]
    ends.sort(key=lambda end: end[0])
    ranked = np.array([labeling for _, labeling in ends])
    # Step 3: many are alike, so group them by k-means and keep the best of each group.
    clusters = kmeans(ranked, random_centres(ranked, groups, seed))
    return ranked[[i for i in range(len(ranked)) if clusters[i] not in clusters[:i]]]


def descend(
    K: np.ndarray, y: np.ndarray, labeling: np.ndarray, rng: np.random.Generator
) -> tuple[float, np.ndarray]:
    """Train and relabel in turn, until no label moves. Returns the objective and the labeling."""
    l, u = len(y), len(labeling)
    C = np.append(np.full(l, C_LABELED), np.full(u, C_UNLABELED))
    # The numbers of positives that keep the mean label within the slack.
    expected, leeway = Fraction(int(np.sum(y > 0)), l) * u, SLACK * u / 2
    fewest, most = math.ceil(expected - leeway), math.floor(expected + leeway)
    for _ in range(MAX_ROUNDS):
        labels = np.append(y, labeling)
        alpha, b = svm(K, labels, C)
        f = score(K, labels, alpha, b)
        # Relabel by the sign of f, or as near to that as those numbers allow.
        positives = np.clip(np.sum(f[l:] >= 0), fewest, most)
        relabeled = np.full(u, -1)
        relabeled[np.argsort(-f[l:], kind="stable")[:positives]] = 1
        if np.array_equal(relabeled, labeling):
            break
        labeling = np.where(rng.random(u) < HELD_BACK, labeling, relabeled)
    squared_norm = (alpha * labels) @ K @ (alpha * labels)
    return squared_norm / 2 + C @ np.maximum(0, 1 - labels * f), labels[l:]


def s4vm(y_svm: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    """Labels for U. If one candidate is the truth, they are at least as accurate as the SVM's."""
    # Step 4: if candidate k is true, changing the SVM's label of row i is worth a gain or a loss.
    worth = np.where(candidates != y_svm, 1.0, -RISK)
    degree = safest_degrees(worth)
    # Step 5: round, and keep the changes only if they do no harm under any candidate.
    changed = degree > 1 / 2 + UNDECIDED
    if np.min(worth @ changed) < 0:
        return y_svm
    return np.where(changed, -y_svm, y_svm)


def safest_degrees(worth: np.ndarray) -> np.ndarray:
    """How far to change each row, from 0 to 1, so that the least of worth @ degree is greatest.

    Changing rows wholly or not at all would leave 2^u answers to try. This is a linear program.
    """
    k, u = worth.shape
    # cvxopt minimises c . x where G x <= h. Our x is the u degrees and then z, the least worth.
    c = np.append(np.zeros(u), -1.0)  # Maximise z, subject to
    G = np.block(
        [
            [-worth, np.ones((k, 1))],  # z - worth @ degree <= 0,
            [-np.eye(u), np.zeros((u, 1))],  # -degree <= 0
            [np.eye(u), np.zeros((u, 1))],  # and degree <= 1.
        ]
    )
    h = np.concatenate([np.zeros(k), np.zeros(u), np.ones(u)])
    return np.ravel(solvers.lp(matrix(c), matrix(G), matrix(h), options=OPTIONS)["x"])[:u]
