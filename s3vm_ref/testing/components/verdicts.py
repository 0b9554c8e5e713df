"""What a rule's labels show of its choices. The judges of the three rules start here."""

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Array, Floats, Ints, Mask
from ..engine.invariants import Invariant, Violation

# In place of a machine's label, where either could be right: the score is 0 within its error.
EITHER = 0


@dataclass(frozen=True)
class Verdicts:
    """A rule's choice shows only on a disputed row. Each mask is over the unlabeled rows."""

    taken: Mask  # disputed, and given the S3VM's label
    declined: Mask  # disputed, and given the SVM's label
    # These also hold the rows that would be so for some reading of EITHER.
    perhaps_taken: Mask
    perhaps_declined: Mask


def verdicts(y_svm: Ints, y_s3vm: Ints, labels: Floats, l: int) -> Verdicts:
    """The rule's choices. Raises a Violation for a label that neither machine can have given."""
    # A row whose label is surely not one machine's has taken the other's. EITHER is never sure.
    taken, declined = y_svm == -labels, y_s3vm == -labels
    from_a_machine = (abs(labels) == 1) & ~(taken & declined)
    Invariant.AGREEMENT.require_each(from_a_machine, y_svm, labels, first=l)
    return Verdicts(taken, declined, (y_svm != labels) & ~declined, (y_s3vm != labels) & ~taken)


def refuse_labels(
    invariant: Invariant, wrong: Mask, labels: Floats, l: int, expected: str, **evidence: Array
) -> None:
    """Raise if any row is wrong. The judge's own values for those rows go with what it expected."""
    if wrong.any():
        reasons = {"labels": expected} | {name: value[wrong] for name, value in evidence.items()}
        rows = (l + np.flatnonzero(wrong)).tolist()
        raise Violation(invariant, reasons, {"labels": labels[wrong]}, rows)
