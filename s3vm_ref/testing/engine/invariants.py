"""What a right answer must satisfy, and where each requirement comes from."""

from collections.abc import Sequence
from enum import Enum

import numpy as np

from ...base.arrays import Array, Mask


class Requirement(Enum):
    """Each value is a statement and its source. A new component may subclass it for its own."""

    def require(self, holds: object, expected: object, actual: object) -> None:
        if not holds:
            raise Violation(self, expected, actual)

    def require_each(self, holds: Mask, expected: Array, actual: Array, first: int = 0) -> None:
        """A requirement on each row from `first` on, which names those that fail it."""
        if not holds.all():
            rows = first + np.flatnonzero(~holds)
            raise Violation(self, expected[~holds], actual[~holds], rows.tolist())


class Invariant(Requirement):
    """What our own components require. Each value is a statement and its source."""

    ANSWERS = "Every input gets an answer, in time", "the check's protocol"
    SIGNATURE = "The candidate takes the documented arguments", "the check's protocol"
    WELL_FORMED = "The answer is finite and has the documented shape", "the check's protocol"
    FEASIBLE = "0 <= alpha <= C and y'alpha = 0", "the SVM dual"
    NO_GAP = "No row adds to the duality gap of alpha and the bias", "the SVM dual"
    CLASS_COUNT = "The assigned labels have the given number of positives", "TSVM, step 2"
    NO_SWITCH = (
        "No assigned positive and negative have positive slacks that sum to over 2",
        "TSVM, step 4",
    )
    AT_MOST_K = "Clusters are numbered from 0 to k - 1", "Algorithm 1, step 1"
    FIXED_POINT = "Every row is nearest to its own cluster's mean", "Algorithm 1, step 1"
    DESCENT = "The objective is no higher than at the starting centres", "Algorithm 1, step 1"
    LLOYD = (
        "Without a tie or an empty cluster, the clusters are those of Lloyd's steps",
        "Algorithm 1, step 1",
    )
    TREE = "The merges form one tree, with ascending heights and true sizes", "Algorithm 3, step 2"
    COPHENETIC = (
        "Two rows join at the least longest hop of any chain between them",
        "Algorithm 3, step 2",
    )
    PATH_LENGTH = (
        "p and n are the merge steps at which a row meets each class",
        "Algorithm 3, step 3",
    )
    HARMONIC = "A reached row's scores are those of the harmonic solution", "equation 1"
    UNREACHED = "A row that no label reaches scores 0", "equation 1, where it is singular"
    AGREEMENT = "Each label is the SVM's or the S3VM's", "Algorithms 1 to 3, last step"
    CLUSTER_RULE = (
        "The S3VM labels just the clusters with equal lb and greater cf",
        "Algorithm 1, step 3",
    )
    SUPPORTED = "A row is taken only if it is reached and h >= 0", "Algorithm 2, step 2"
    MOST_CONFIDENT = (
        "The rows taken are the top min(eta u, c), ties in any order",
        "Algorithm 2, step 3",
    )
    ONLY_B = (
        "A row outside B, where |t| < epsilon m, keeps the SVM's label",
        "Algorithm 3, steps 4 and 6",
    )
    ONE_VOTE = (
        "All of B, where |t| >= epsilon m, goes to the winner of one vote",
        "Algorithm 3, steps 4 and 5",
    )
    SVM_STAGE = "The SVM's labels are the signs of an optimal SVM's scores", "the SVM dual"
    TSVM_STAGE = "TSVM's labels are the signs of f at some local optimum", "TSVM, steps 2 to 6"
    SIGN_OF_F = "TSVM's labels are the signs of f at the final costs", "TSVM, steps 3 and 6"
    K_CLUSTERS = "There are 50 clusters, or one for each distinct row", "Algorithm 1, step 1"
    GRAPH_STAGE = "h is from the harmonic solution at width delta / 4", "Algorithm 2, steps 1 and 2"
    TREE_STAGE = "t is n - p in the tree of single linkage", "Algorithm 3, steps 2 and 3"
    SOME_OPTIMUM = (
        "The labels are the rule's for some local optimum of TSVM",
        "TSVM, and Algorithms 1 to 3",
    )


class Violation(AssertionError):
    def __init__(
        self,
        invariant: Requirement,
        expected: object,
        actual: object,
        rows: Sequence[int] = (),
        symptom: str = "",
    ) -> None:
        super().__init__(invariant.name)
        self.invariant, self.expected, self.actual = invariant, expected, actual
        self.rows = list(rows)  # that are wrong, counted from 0 among all m
        self.symptom = symptom  # tells one way of not answering from another


class Hang(Violation):
    """No answer in time. Shrinking that would mean waiting again at every step."""
