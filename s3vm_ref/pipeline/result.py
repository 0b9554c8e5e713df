"""What every method returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from ..base.arrays import Array, Floats, Ints, Mask
from ..selection.choice import Choice

Details = TypeVar("Details")
RuleChoice = TypeVar("RuleChoice", bound=Choice)


@dataclass(frozen=True)
class Guarding(Generic[RuleChoice]):
    """The details of a method in which a two-class rule guards an S3VM."""

    choices: Mapping[Any, RuleChoice]  # by the class that was +1; two classes make one entry


@dataclass(frozen=True)
class Transduction(Generic[Details]):
    """Every array but `classes` has an entry for each unlabeled row, in the caller's own labels.

    `details` holds what is particular to the method: a `Guarding`, a `Propagation`, a `Weighing`,
    or None.
    """

    labels: Array
    svm_labels: Array
    s3vm_labels: Array | None  # the S3VM's proposal, for the methods that train one
    selected: Mask  # True where the method chose that proposal, or propagation's label
    classes: Array  # sorted
    scores: Floats  # a column for each of the classes; a row's label is the one that scores highest
    # From 0 to 1, and higher where the label is more often right. It is no probability.
    confidence: Floats
    details: Details


def score_difference(scores: Floats, classes: Ints) -> Floats:
    """By how much each row's class in `classes` outscores the best of the others."""
    own = classes[:, None] == np.arange(scores.shape[1])
    return np.asarray(scores[own] - np.where(own, -np.inf, scores).max(axis=1))


def confidence_of(differences: Floats) -> Floats:
    """1/2 for a tie. It nears 0 and 1 slowly, so that large differences stay apart."""
    return np.asarray((1 + differences / (1 + abs(differences))) / 2)
