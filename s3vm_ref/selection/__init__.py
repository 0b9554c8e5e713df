"""The rules that choose between the SVM's and an S3VM's labels. They can guard any S3VM."""

from .by_clusters import s3vm_c
from .by_consensus import consensus, plausible_ratios
from .by_hierarchy import s3vm_us
from .by_propagation import s3vm_p
from .by_worst_case import s4vm

__all__ = ["consensus", "plausible_ratios", "s3vm_c", "s3vm_p", "s3vm_us", "s4vm"]
