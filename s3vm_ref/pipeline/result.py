"""What every method returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import numpy as np

from ..base.arrays import Array, Floats, Ints, Mask
from ..selection.by_evidence import Weighing
from ..selection.choice import Choice
from ..structure.propagation import Propagation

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
    or None. The fields `choices`, `propagation` and `weighing` are other ways to read it.
    """

    labels: Array
    svm_labels: Array
    s3vm_labels: Array | None  # the S3VM's proposal, for the methods that train one
    selected: Mask  # True where the method chose that proposal, or propagation's label
    choices: Mapping[Any, Choice] = field(default_factory=dict, repr=False)
    propagation: Propagation | None = field(default=None, repr=False)
    classes: Array = field(default_factory=lambda: np.empty(0))  # sorted
    # A column for each of the classes. A row's label is the class with the highest score.
    scores: Floats = field(default_factory=lambda: np.empty((0, 0)))
    # From 0 to 1, and higher where the label is more often right. It is no probability.
    confidence: Floats = field(default_factory=lambda: np.empty(0))
    weighing: Weighing | None = field(default=None, repr=False)
    details: Details = None  # type: ignore[assignment]

    def __post_init__(self) -> None:
        """Whichever way the details were given, let them be read in both."""
        fields = vars(self)  # A frozen record is filled through its dictionary.
        if self.details is None:
            guarding = Guarding(self.choices) if self.choices else None
            fields["details"] = guarding or self.propagation or self.weighing
        elif isinstance(self.details, Guarding):
            fields["choices"] = self.details.choices
        elif isinstance(self.details, Propagation):
            fields["propagation"] = self.details
        elif isinstance(self.details, Weighing):
            fields["weighing"] = self.details

    def __setstate__(self, state: dict[str, Any]) -> None:
        """An older pickle lacks some fields, and gets their defaults."""
        vars(self).update(vars(Transduction(**state)))


def lead(scores: Floats, classes: Ints) -> Floats:
    """By how much each row's class in `classes` outscores the best of the others."""
    own = classes[:, None] == np.arange(scores.shape[1])
    return np.asarray(scores[own] - np.where(own, -np.inf, scores).max(axis=1))


def confidence_of(leads: Floats) -> Floats:
    """1/2 for a tie. It nears 0 and 1 slowly, so that large leads stay apart when rounded."""
    return np.asarray((1 + leads / (1 + abs(leads))) / 2)
