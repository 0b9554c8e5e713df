"""The rules that choose, row by row, between the SVM's label and a semi-supervised SVM's (S3VM).

They read only labels, so they can guard any S3VM. Of the m rows, the first l have the labels y and
the other u are unlabeled. The paper's three are written plainly in textbook/rules.py.
"""

from .by_clusters import s3vm_c
from .by_consensus import consensus, plausible_ratios
from .by_hierarchy import s3vm_us
from .by_propagation import s3vm_p
from .by_worst_case import s4vm

__all__ = ["consensus", "plausible_ratios", "s3vm_c", "s3vm_p", "s3vm_us", "s4vm"]
