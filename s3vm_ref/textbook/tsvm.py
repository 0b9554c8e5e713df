"""Joachims' transductive SVM (1999), the S3VM that the paper guards. The step numbers are ours.

It minimises the SVM's primal over all m rows, and over the labels of the unlabeled rows too:

    |w|^2 / 2 + C sum_L slack_i + C_positive sum_{U, +1} slack_i + C_negative sum_{U, -1} slack_i

That draws the boundary into empty space, where no row has a slack. Giving all of U one label could
do that too, so the number of positives in U is fixed. The search is local, and may miss the best.
"""

import numpy as np

from .svm import score, svm

# Joachims' program starts the unlabeled rows at this share of their cost: so little, that the first
# SVM on all rows is almost the SVM on the labeled rows.
FIRST_SHARE = 1e-5
# Two scores that differ by less than this count as equal. Rounding could switch them for ever.
SWITCH_MARGIN = 1e-4


def balance(y: np.ndarray, u: int, C: float) -> tuple[float, float, int]:
    """C_positive, C_negative and the positives in U, if U has the classes in the shares of L."""
    l, l_positive = len(y), np.sum(y > 0)
    positives = int(u * l_positive / l + 0.5)  # to the nearest whole number, a half going up
    # As in Joachims' program: scale the positives' cost so that both classes of U weigh the same.
    C_positive = C * (l - l_positive) / l_positive
    return C_positive, C, positives


def tsvm(
    K: np.ndarray, y: np.ndarray, C: float, C_positive: float, C_negative: float, positives: int
) -> tuple[np.ndarray, np.ndarray, float]:
    """The labels assigned to U, and the alpha and b of the SVM on all m rows with those labels."""
    l, u = len(y), len(K) - len(y)
    # Step 1: train on the labeled rows alone.
    alpha, b = svm(K[:l, :l], y, np.full(l, C))
    f = score(K[l:, :l], y, alpha, b)
    # Step 2: assign +1 to the rows that score highest, and -1 to the others.
    assigned = np.full(u, -1)
    highest_first = np.argsort(-f, kind="stable")  # Equal scores keep the order of their rows.
    assigned[highest_first[:positives]] = 1

    s = FIRST_SHARE  # the share of their final cost that the rows of U carry
    while True:
        # Step 3: those labels are guesses, so they cost little at first.
        C_u = s * np.where(assigned > 0, C_positive, C_negative)
        # Step 4: train on all rows. If a pair is ranked the wrong way round, switch it and repeat.
        labels = np.append(y, assigned)
        alpha, b = svm(K, labels, np.append(np.full(l, C), C_u))
        pair = misranked_pair(assigned, score(K[l:], labels, alpha, b))
        if pair:
            assigned[pair] *= -1
        # Step 5: with no such pair left, double s.
        elif s < 1:
            s = min(2 * s, 1)
        # Step 6: stop at the full costs. The prediction is the sign of f, not the assigned label.
        else:
            return assigned, alpha, b


def misranked_pair(assigned: np.ndarray, f: np.ndarray) -> list[int]:
    """The lowest positive and the highest negative, if the positive scores lower. Otherwise []."""
    # The infinities hide the rows of the other label from argmin and argmax.
    positive_scores = np.where(assigned > 0, f, np.inf)
    negative_scores = np.where(assigned < 0, f, -np.inf)
    i, j = int(positive_scores.argmin()), int(negative_scores.argmax())
    if positive_scores[i] < negative_scores[j] - SWITCH_MARGIN:
        return [i, j]
    return []
