"""Problems on the three rules."""

from random import Random

import numpy as np

from ...base.arrays import Ints
from ...textbook.kernels import distances
from ...textbook.rules import s3vm_c, s3vm_p, s3vm_us
from ..exercises.whole_answer import whole_s3vm_us
from ..small_inputs import leaning
from .machines import C
from .structures import POSITIVE_THEN_NEGATIVE, random_line, tree_t
from .wording import HandProblem, in_words, signs

U, M = 6, 8  # the numbers of unlabeled rows and of all rows
y = POSITIVE_THEN_NEGATIVE


def _random_labels(random: Random) -> Ints:
    return np.array([random.choice([-1, 1]) for _ in range(U)])


def three_rules(random: Random) -> HandProblem | None:
    """Apply each of Algorithms 1 to 3 to the same two machines' labels."""
    X, y_svm, y_s3vm = random_line(random, M), _random_labels(random), _random_labels(random)
    t = tree_t(X, y)
    epsilon = random.choice([0.2, 0.3])  # B needs |t| of at least 2, or 3.
    eta = random.choice([0.4, 0.5, 0.7])  # S3VM-p may take 2, 3 or 4 rows.
    split = random.randint(2, 4)  # Each cluster has at least two unlabeled rows.
    clusters = np.array([0, 1] + [0] * split + [1] * (U - split))
    # Each row's positive score, in tenths. They fall from the first cluster to the second.
    tenths = np.array(sorted(random.sample(range(11), U), reverse=True))
    supports = y_s3vm * (2 * tenths - 10)  # Algorithm 2's h, in tenths
    B = (y_svm != y_s3vm) & (abs(t) >= epsilon * M)
    if np.sum(B) < 2:  # A vote needs several rows.
        return None
    # A tie in the supports would allow two answers, and so would rounding at a support of 0.
    if len(set(supports)) < U or 0 in supports:
        return None
    W = leaning(*tenths)
    return HandProblem(
        "Row 0 is a labeled positive, in cluster 0. Row 1 is a labeled negative, in cluster 1. "
        "The table has the unlabeled rows. A row's two harmonic scores add up to 1.",
        {
            "What are S3VM-c's labels?": signs(s3vm_c(y_svm, y_s3vm, y, clusters)),
            f"What are S3VM-p's, with eta = {eta}?": signs(s3vm_p(y_svm, y_s3vm, y, W, eta)),
            f"With epsilon = {epsilon}, which rows are in B?": 2 + np.flatnonzero(B),
            "What are S3VM-us's labels?": signs(
                s3vm_us(y_svm, y_s3vm, y, distances(X, X), epsilon)
            ),
        },
        {
            "Row": range(2, M),
            "SVM": signs(y_svm),
            "S3VM": signs(y_s3vm),
            "Cluster": clusters[2:],
            "Positive score": tenths / 10,
            "t": t,
        },
    )


def safety(random: Random) -> HandProblem | None:
    """Compare S3VM-us's vote with the gain that the hidden labels would give."""
    X = random_line(random, M)
    epsilon = random.choice([0.1, 0.2, 0.3])  # B needs |t| of at least 1, 2 or 3.
    y_svm, y_s3vm, hidden = (_random_labels(random) for _ in range(3))
    t = tree_t(X, y)
    B = (y_svm != y_s3vm) & (abs(t) >= epsilon * M)
    if np.sum(B) < 3:  # Fewer rows leave the vote and the gain little room to differ.
        return None
    labels = s3vm_us(y_svm, y_s3vm, y, distances(X, X), epsilon)
    return HandProblem(
        f"There are two labeled rows, and the unlabeled ones below. Take epsilon = {epsilon}.",
        {
            "What is the S3VM's vote?": y_s3vm[B] @ t[B],
            "What would the gain be, if the S3VM got B?": y_s3vm[B] @ hidden[B],
            "How many errors does the SVM make?": np.sum(y_svm != hidden),
            "How many does S3VM-us make?": np.sum(labels != hidden),
        },
        {
            "Row": range(2, M),
            "SVM": signs(y_svm),
            "S3VM": signs(y_s3vm),
            "t": t,
            "Hidden label": signs(hidden),
        },
    )


def whole(random: Random) -> HandProblem | None:
    """Go from rows on a line to S3VM-us's labels."""
    X = random_line(random, M)
    midway = X[1, 0] / 2  # the SVM's boundary. TSVM's has half of the unlabeled rows on each side.
    if np.sum(X[2:] < midway) == U / 2 or midway in X:  # No row is disputed, or one is a tie.
        return None
    steps = whole_s3vm_us(X[:2], y, X[2:], kernel="linear", width=1.0, C=C)  # The width is unused.
    return HandProblem(
        f"On a line there is a positive at 0, a negative at {X[1, 0]:g}, and unlabeled rows at "
        f"{in_words(X[2:, 0])}. Use the linear kernel, C = {C:g} and epsilon = 0.1.",
        {
            "What are the SVM's labels?": signs(steps["y_svm"]),
            "What are TSVM's?": signs(steps["y_s3vm"]),
            "What is t for each unlabeled row?": tree_t(X, y),
            "What are S3VM-us's labels?": signs(steps["labels"]),
        },
    )
